"""Arcs seldom cross punctuation, but for those into `prior.punctuation_free`."""

import torch
from torch import Tensor, nn

from dcrfae import config
from dcrfae.classes.text import Inventory
from dcrfae.parts.batch import Batch


class Punctuation(nn.Module):
    pays: Tensor  # [classes]

    def __init__(self, settings: config.Prior, inventory: Inventory) -> None:
        super().__init__()
        self.cost = settings.punctuation
        pays = [tag not in settings.punctuation_free for tag in inventory.universal]
        self.register_buffer("pays", torch.tensor(pays))

    def forward(self, batch: Batch) -> Tensor:
        marks = batch.marks_before
        crosses = (marks[:, :, None] != marks[:, None]) & (batch.offsets != 0)
        return -self.cost * (crosses & self.pays[batch.classes][:, None])
