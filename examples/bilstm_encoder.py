"""A BiLSTM as the encoder of the denoising CRF autoencoder.

python examples/bilstm_encoder.py train.conllu dev.conllu
dcrfae train imports=[examples/bilstm_encoder.py] encoder=bilstm prior=ud +lang=basque
"""

import sys

import torch
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

import dcrfae


class BiLSTM(nn.Module):
    def __init__(self, inventory, size=32):
        super().__init__()
        self.classes = nn.Embedding(len(inventory), size)  # variant=fl drops its outputs
        self.lstm = nn.LSTM(size, size, batch_first=True, bidirectional=True)
        self.as_head, self.as_child = nn.Linear(2 * size, size), nn.Linear(2 * size, size)
        self.distances = nn.Parameter(torch.zeros(21))

    def forward(self, batch):
        """`batch.classes` is `[batch, n + 1]`, the root first. Returns `[batch, head, child]`."""
        vectors = self.classes(batch.classes)
        packed = pack_padded_sequence(vectors, batch.lengths + 1, True, enforce_sorted=False)
        states, _ = pad_packed_sequence(self.lstm(packed)[0], batch_first=True)
        position = torch.arange(states.shape[1], device=states.device)
        offset = (position - position[:, None]).clamp(-10, 10)
        return self.as_head(states) @ self.as_child(states).mT + self.distances[offset]


dcrfae.register("encoder", "bilstm", BiLSTM)

if __name__ == "__main__":
    train, dev = dcrfae.read(sys.argv[1]), dcrfae.read(sys.argv[2])
    parser = dcrfae.fit(train, encoder=BiLSTM, variant="fl", prior="ud", epochs=5)
    print(f"accuracy {dcrfae.score(dev, parser.parse_corpus(dev))['all']:.1f}")
