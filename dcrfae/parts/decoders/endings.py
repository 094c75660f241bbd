"""P(a word's ending | its class, its head's class, its side)."""

import torch
from torch import Tensor, nn

from dcrfae.core.errors import InputError
from dcrfae.parts.batch import Batch
from dcrfae.parts.decoders.attachment import DENSE_CLASSES
from dcrfae.parts.lookup import look_up, shapes_of
from dcrfae.word_classes.text import ROOT, Inventory

_BACK_OFF = 20  # each distribution starts from this many words of its class, under any head


class Endings(nn.Module):
    owners: Tensor  # [endings]: the class of each
    counts: Tensor  # [runs, head's class, side, ending]
    log_probabilities: Tensor

    def __init__(self, inventory: Inventory, runs: int) -> None:
        super().__init__()
        if len(inventory) > DENSE_CLASSES:
            raise InputError(f"tags.endings=true suits at most {DENSE_CLASSES - 2} classes")
        owners = [*range(len(inventory)), *(tag for tag, _ in inventory.endings)]
        self.register_buffer("owners", torch.tensor(owners))
        self.register_buffer("counts", None)
        self.register_buffer("log_probabilities", None)
        self.update(torch.zeros(runs, len(inventory), 2, len(owners), dtype=torch.float64))

    def forward(self, batch: Batch, head_classes: Tensor) -> Tensor:
        sides = shapes_of(head_classes.shape[1], [], head_classes.device)
        return look_up(self.log_probabilities, batch.runs, head_classes, sides, batch.endings)

    def count(self, counts: Tensor, batch: Batch, head_classes: Tensor, arcs: Tensor) -> None:
        rows = (batch.runs[:, None] * counts.shape[1] + head_classes)[:, :, None]
        contexts = 2 * rows + shapes_of(head_classes.shape[1], [], head_classes.device)
        places = contexts * len(self.owners) + batch.endings[:, None]
        counts.view(-1).index_add_(0, places.view(-1), arcs.double().view(-1))

    def update(self, counts: Tensor) -> None:
        anywhere = counts.sum((1, 2), keepdim=True) + 1e-3
        smoothed = counts + _BACK_OFF * self._within_class(anywhere)
        self.counts, self.log_probabilities = counts, self._within_class(smoothed).log().float()
        self.log_probabilities[..., ROOT] = 0

    def _within_class(self, counts: Tensor) -> Tensor:
        return (
            counts / torch.zeros_like(counts).index_add_(-1, self.owners, counts)[..., self.owners]
        )
