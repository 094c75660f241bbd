"""Arcs between words are short."""

from torch import Tensor, nn

from dcrfae import config
from dcrfae.parts.batch import Batch


class Length(nn.Module):
    def __init__(self, settings: config.Prior) -> None:
        super().__init__()
        self.linear, self.logarithmic = settings.length, settings.log_length

    def forward(self, batch: Batch) -> Tensor:
        distance = batch.offsets.abs()
        return -(self.linear * distance + self.logarithmic * distance.clamp(min=1).log())
