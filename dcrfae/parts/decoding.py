"""A model's scores of a batch, and the kind of tree that they are a distribution over."""

from dataclasses import dataclass
from typing import NamedTuple

from torch import Tensor

from dcrfae.parts.batch import Batch
from dcrfae.trees import TreeDistribution


class Scores(NamedTuple):
    arcs: Tensor  # [batch, head, child]; 0 from the root to the padding
    valence: Tensor | None = None  # [batch, word, left or right], for having any child there
    constant: Tensor | float = 0.0  # [batch]: what every tree of a sentence adds

    def with_arcs(self, arcs: Tensor) -> "Scores":
        return Scores(arcs, self.valence, self.constant)


@dataclass(frozen=True)
class Decoding:
    backend: str = "auto"
    projective: bool = True
    minimum_risk: bool = False  # whether parsing maximises the expected number of right arcs

    def trees(self, batch: Batch, scores: Scores) -> TreeDistribution:
        return TreeDistribution(
            scores.arcs, batch.lengths, self.projective, None, scores.valence, self.backend
        )
