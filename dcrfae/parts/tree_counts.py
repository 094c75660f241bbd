"""What an E-step gives for each sentence: one tree, or the expectation over all of them.

Both have `arcs`, `[batch, head, child]`, and `has_children`, `[batch, word, left or right]`.
"""

from functools import cached_property
from typing import Self

import torch
from torch import Tensor

from dcrfae.parts.batch import Batch
from dcrfae.parts.decoding import Scores
from dcrfae.trees import TreeDistribution


class OneTree:
    def __init__(self, batch: Batch, heads: Tensor) -> None:
        self.batch, self.heads = batch, heads

    @property
    def is_word(self) -> Tensor:
        return self.batch.is_word

    @cached_property
    def arcs(self) -> Tensor:
        ones = self.is_word.float()
        return ones.new_zeros(self.batch.grid).scatter_(1, self.heads[:, None], ones[:, None])

    @cached_property
    def has_children(self) -> Tensor:
        return sum_by_side(self.arcs).clamp(max=1)

    def score(self, scores: Scores) -> Tensor:
        return _total(scores.arcs.gather(1, self.heads[:, None]), self, scores)


class ExpectedTree:
    def __init__(self, arcs: Tensor) -> None:
        self.arcs = arcs

    @classmethod
    def of(cls, trees: TreeDistribution) -> Self:
        tree = cls(trees.marginals())
        if trees.valence is not None:
            tree.has_children = trees.valence_marginals()
        return tree

    @cached_property
    def has_children(self) -> Tensor:
        """Where only the arcs are known, they are taken to be independent."""
        log_absent = (1 - self.arcs.double()).clamp(min=1e-300).log()
        return -sum_by_side(log_absent).expm1().to(self.arcs.dtype)

    def score(self, scores: Scores) -> Tensor:
        return _total(scores.arcs * self.arcs, self, scores)


Tree = OneTree | ExpectedTree


def sum_by_side(arcs: Tensor) -> Tensor:
    """Sum over each word's arcs to its left and to its right, as `[batch, word, 2]`."""
    sums = torch.stack([arcs[:, :, 1:].tril(-2).sum(2), arcs.triu(1).sum(2)], -1)
    sums[:, 0] = 0
    return sums


def _total(of_arcs: Tensor, tree: Tree, scores: Scores) -> Tensor:
    """Sum the scores without the constant, in float64 so that the amount of padding cannot round
    it.
    """
    total = of_arcs.sum((1, 2), dtype=torch.float64)
    if scores.valence is None:
        return total
    return total + (scores.valence * tree.has_children).sum((1, 2), dtype=torch.float64)
