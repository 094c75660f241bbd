"""A model's scores of a batch, and the kind of tree that they are a distribution over."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from torch import Tensor

from dcrfae.parts.batch import Batch
from dcrfae.trees import TreeDistribution
from dcrfae.trees.constrained import ConstrainedTrees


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
    # The constraints on the fragments between punctuation: none, loose or sprawl.
    in_training: str = "none"
    in_parsing: str = "none"

    @property
    def is_constrained(self) -> bool:
        return self.in_training != "none" or self.in_parsing != "none"

    def on_host(self) -> Self:
        return replace(self, backend="numba")

    def trees(self, batch: Batch, scores: Scores, parsing: bool = False) -> TreeDistribution:
        if parsing and (allowed := batch.text.allowed) is not None:
            scores = scores.with_arcs(batch.allowing(scores.arcs, allowed))
            if batch.text.may_cross:
                return TreeDistribution(scores.arcs, batch.lengths, projective=False)
        constraint = self.in_parsing if parsing else self.in_training
        if constraint == "none":
            return TreeDistribution(
                scores.arcs, batch.lengths, self.projective, None, scores.valence, self.backend
            )
        fragments, is_loose = batch.marks_before, constraint == "loose"
        return ConstrainedTrees(
            scores.arcs, batch.lengths, fragments, is_loose, None, scores.valence
        )
