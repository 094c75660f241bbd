"""What a model needs of an encoder."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, Protocol

from torch import Tensor, nn

from dcrfae import config
from dcrfae.core.tensors import Tensors
from dcrfae.parts.batch import Batch
from dcrfae.word_classes.text import Inventory, Text


@dataclass
class EncoderSettings:
    """The keys of conf/encoder.yaml."""

    encoder_options: dict[str, Any]
    templates: list[list[str]]
    distance_bins: list[int]
    hash_bits: int | None

    def __post_init__(self) -> None:
        config.require(bool(self.templates), "model.templates", self.templates, "one or more")
        bits, bins = self.hash_bits, self.distance_bins
        config.require(bits is None or 1 <= bits <= 30, "model.hash_bits", bits, "from 1 to 30")
        config.require(bins == sorted(bins), "model.distance_bins", bins, "in rising order")


class Optimizer(Protocol):
    def step(self, loss: Tensor) -> None:
        """Descend on the sum of `loss`."""


class Encoder(nn.Module, ABC):
    """It has a set of weights for each run, and scores a row of a batch with those of its run."""

    @abstractmethod
    def forward(self, batch: Batch) -> Tensor:
        """φ as `[batch, head, child]`, with 0 where no arc is. It obeys `batch.dropout`."""

    def clean_and_noisy(self, clean: Batch, noisy: Batch) -> tuple[Tensor, Tensor]:
        """φ(x, ·) and φ(x̃, ·)."""
        return self.forward(clean), self.forward(noisy)

    def prepare(self, text: Text) -> None:
        """Get ready to train on this text."""

    def reserve(self, corrupted: Batch) -> None:
        """Get ready to train on this corruption of it."""

    @abstractmethod
    def optimizer(self, lr: float, l1: float, centres: list[Tensors] | None = None) -> Optimizer:
        """Make an epoch's optimiser.

        L1 pulls each run to its `state` in `centres`, or else to 0.
        """

    @abstractmethod
    def state(self, run: int) -> Tensors:
        """Return a run's weights, on the host."""

    @abstractmethod
    def assign(self, run: int, tensors: Tensors) -> None:
        """Load a `state`. Other parts' tensors may be among them."""

    def sparse_weights(self) -> Tensor | None:
        """Return the weights that L1 acts on as `[runs, weights]`, if there are any."""
        return None

    def strongest(self, run: int, inventory: Inventory) -> list[tuple[str, float]]:
        """Return the largest weights by name, if they have names."""
        return []
