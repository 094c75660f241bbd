"""A distribution over the projective trees that obey a constraint of `fragments.py`."""

import torch
from torch import Tensor

from dcrfae.trees import cells, checks
from dcrfae.trees.distribution import TreeDistribution
from dcrfae.trees.fragments import Fragments
from dcrfae.trees.gradients import Covariance, constant


class ConstrainedTrees(TreeDistribution):
    """All other trees have probability 0.

    `fragments`, `[batch, n + 1]`, numbers the fragments of each sentence in rising order. Index 0
    and the padding are not read. The constraint is loose if `is_loose`, and else sprawl.
    """

    def __init__(
        self,
        scores: Tensor,
        lengths: checks.Lengths,
        fragments: Tensor,
        is_loose: bool,
        allowed: Tensor | None = None,
        valence: Tensor | None = None,
    ) -> None:
        super().__init__(scores, lengths, True, allowed, valence)
        if fragments.shape != scores.shape[:2]:
            raise ValueError(
                f"fragments must be {list(scores.shape[:2])}, not {list(fragments.shape)}"
            )
        numbers = fragments.to("cpu", torch.int64).contiguous()
        self._engine = self._fragments = Fragments(numbers, is_loose, valence is not None)

    def _with(self, scores: Tensor, valence: Tensor | None) -> TreeDistribution:
        numbers, is_loose = self._fragments.numbers, self._fragments.is_loose
        return ConstrainedTrees(scores, self._lengths, numbers, is_loose, self._allowed, valence)

    def _has_shape(self, heads: Tensor, is_word: Tensor) -> Tensor:
        return super()._has_shape(heads, is_word) & self._fragments.obeyed_by(heads, is_word)

    def _constrains_no_more_than(self, other: TreeDistribution) -> bool:
        if not isinstance(other, ConstrainedTrees):
            return False
        ours, theirs = self._fragments, other._fragments
        differs = (ours.numbers.diff()[:, 1:] != 0) != (theirs.numbers.diff()[:, 1:] != 0)
        differs &= cells.words(ours.numbers, self._lengths)[:, 2:]
        return not differs.any() and (theirs.is_loose or not ours.is_loose)

    def _covariance(self) -> Covariance:
        return self._fragments.covariance

    def _sample(self, scores: Tensor, count: int, seed: int) -> Tensor:
        return constant(self._fragments.sample, scores, self._lengths, count, seed)

    def _top_k(self, scores: Tensor, k: int) -> Tensor:
        return constant(self._fragments.top_k, scores, self._lengths, k)
