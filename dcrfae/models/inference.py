"""The kind of tree that a model reasons over, and the back end that does it."""

from dataclasses import dataclass

from torch import Tensor

from dcrfae import trees
from dcrfae.models.batch import Batch


@dataclass(frozen=True)
class Inference:
    backend: str = "auto"
    projective: bool = True

    def argmax(self, batch: Batch, scores: Tensor) -> Tensor:
        return trees.argmax(scores, batch.lengths, **vars(self))

    def log_partition(self, batch: Batch, scores: Tensor) -> Tensor:
        return trees.log_partition(scores, batch.lengths, **vars(self))

    def marginals(self, batch: Batch, scores: Tensor) -> Tensor:
        return trees.marginals(scores, batch.lengths, **vars(self))
