"""A model of your own, whose loss asks for trees that it is sure of (Tu and Honavar 2012).

python examples/entropy_regulariser.py train.conllu dev.conllu
dcrfae train imports=[examples/entropy_regulariser.py] model=sure +model.options.weight=0.5
"""

import sys
from statistics import mean

import torch
from torch import nn

import dcrfae


class Sure(nn.Module):
    """Each word's class is drawn given its head's class and its side."""

    def __init__(self, inventory, weight=1.0):
        super().__init__()
        self.weight = weight
        self.logits = nn.Parameter(torch.zeros(len(inventory), 2, len(inventory)))

    def forward(self, batch):
        position = torch.arange(batch.classes.shape[1], device=batch.classes.device)
        is_left = (position < position[:, None]).long()
        heads, children = batch.classes[:, :, None], batch.classes[:, None]
        return self.logits.log_softmax(-1)[heads, is_left, children]

    def loss(self, batch, trees):
        """`trees` is the `TreeDistribution` of those scores, with the prior's bonus."""
        return -trees.log_partition() + self.weight * trees.entropy()


dcrfae.register("model", "sure", Sure)

if __name__ == "__main__":
    train, dev = dcrfae.read(sys.argv[1]), dcrfae.read(sys.argv[2])
    for weight in (0, 1):
        model = {"name": "sure", "options": {"weight": weight}}
        parser = dcrfae.fit(train, model=model, prior="ud", lr=0.05, epochs=5)
        accuracy = dcrfae.score(dev, parser.parse_corpus(dev))["all"]
        entropy = mean(parser.distribution(s.words, s.tags).entropy().item() for s in dev[:100])
        print(f"weight {weight}: accuracy {accuracy:.1f}, entropy {entropy:.2f}")
