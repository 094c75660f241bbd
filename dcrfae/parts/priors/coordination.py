"""The words that a conjunction joins are of one class, and the first heads the second."""

import torch
from torch import Tensor, nn

from dcrfae import config
from dcrfae.classes.text import Inventory
from dcrfae.parts.batch import Batch


class Coordination(nn.Module):
    is_conjunction: Tensor  # [classes]

    def __init__(self, settings: config.Prior, inventory: Inventory) -> None:
        super().__init__()
        self.bonus, self.unlike = settings.coordination, settings.unlike_conjuncts
        is_conjunction = [tag in settings.conjunctions for tag in inventory.universal]
        self.register_buffer("is_conjunction", torch.tensor(is_conjunction))

    def forward(self, batch: Batch) -> Tensor:
        is_conjunction = self.is_conjunction[batch.classes]
        so_far = is_conjunction.cumsum(1)
        crosses = (so_far[:, :, None] != so_far[:, None]) & (batch.offsets != 0)
        crosses &= ~is_conjunction[:, None]
        are_unlike = batch.classes[:, :, None] != batch.classes[:, None]
        return self.bonus * crosses * torch.where(are_unlike, self.unlike, batch.offsets > 0)
