"""A decoder that generates words, inside the denoising CRF autoencoder.

python examples/word_decoder.py train.conllu dev.conllu
dcrfae train imports=[examples/word_decoder.py] decoder=words prior=ud +lang=basque
"""

import sys

import torch
from torch import nn

import dcrfae


class Words(nn.Module):
    """P(class | the head's class) · P(word | its class, the head's class, its side)."""

    def __init__(self, inventory, buckets=1000, size=8):
        super().__init__()
        count = len(inventory)
        self.classes = nn.Parameter(torch.zeros(count, count))
        self.usual_words = nn.Parameter(torch.zeros(count, buckets))
        # A head and a side shift a class's words in few directions, so rare words are not learned
        # by heart.
        self.contexts = nn.Parameter(torch.zeros(count, 2, count, size))
        self.words = nn.Parameter(0.1 * torch.randn(size, buckets))

    def forward(self, batch):
        """Return log P(child | head), as `[batch, head, child]`."""
        position = torch.arange(batch.classes.shape[1], device=batch.classes.device)
        is_left = (position < position[:, None]).long()
        heads, children = batch.classes[:, :, None], batch.classes[:, None]
        words = batch.words[:, None] % self.words.shape[1]  # `batch.words` are hashes
        of_words = (self.usual_words + self.contexts @ self.words).log_softmax(-1)
        of_classes = self.classes.log_softmax(-1)
        return of_classes[heads, children] + of_words[heads, is_left, children, words]


dcrfae.register("decoder", "words", Words)

if __name__ == "__main__":
    train, dev = dcrfae.read(sys.argv[1]), dcrfae.read(sys.argv[2])
    parser = dcrfae.fit(train, decoder=Words, variant="fl", prior="ud", epochs=5)
    print(f"accuracy {dcrfae.score(dev, parser.parse_corpus(dev))['all']:.1f}")
