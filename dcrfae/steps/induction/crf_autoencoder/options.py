"""The keys of `model=crf_autoencoder`."""

import math
from dataclasses import dataclass
from typing import Any

from dcrfae.config import at_least, one_of, require
from dcrfae.parts.encoders.base import EncoderSettings


@dataclass
class Options(EncoderSettings):
    batch_size: int
    shuffle: bool
    epsilon_in_root: bool
    encoder_passes: int
    decoder_passes: int
    smoothing: float
    decoder_head: str
    decoder_bins: list[int] | None
    decoder_options: dict[str, Any]
    decoder_steps: int
    decoder_lr: float
    valence: bool
    rules_scale: float
    scale_at_parse: bool
    average: int
    start: str
    start_passes: int
    start_lr: float
    start_l1: float

    def __post_init__(self) -> None:
        super().__post_init__()
        one_of("model.decoder_head", self.decoder_head, "clean", "corrupted")
        one_of("model.start", self.start, "counts", "uniform_root", "authors")
        at_least(1, "model.", self, "batch_size", "encoder_passes", "average")
        at_least(0, "model.", self, "decoder_passes", "start_passes", "start_lr", "start_l1")
        at_least(0, "model.", self, "decoder_steps", "decoder_lr", "rules_scale")
        require(0 < self.smoothing < math.inf, "model.smoothing", self.smoothing, "above 0")
