"""Inference over dependency trees with exactly one root.

`TreeDistribution` answers every question, and describes the arguments. The three functions are
short forms of its commonest methods.
"""

import warnings

import torch
from torch import Tensor

from dcrfae.trees.checks import Lengths as _Lengths
from dcrfae.trees.distribution import TreeDistribution

__all__ = ["TreeDistribution", "argmax", "log_partition", "marginals"]


def argmax(
    scores: Tensor, lengths: _Lengths, *, projective: bool = True, backend: str = "auto"
) -> Tensor:
    """The best tree, as `heads[b, child]` of shape `[batch, n + 1]`; 0 at index 0 and in padding.

    The result is always a tree, even where every tree has a forbidden arc.
    """
    return TreeDistribution(scores, lengths, projective, backend=backend).argmax()


def log_partition(
    scores: Tensor, lengths: _Lengths, *, projective: bool = True, backend: str = "auto"
) -> Tensor:
    """log Z = log Σ_y exp(score of y), of shape `[batch]`. Its gradient is the marginals."""
    return TreeDistribution(scores, lengths, projective, backend=backend).log_partition()


def marginals(
    scores: Tensor, lengths: _Lengths, *, projective: bool = True, backend: str = "auto"
) -> Tensor:
    """Each arc's probability, shaped as `scores` and detached; 0 where every tree is forbidden."""
    trees = TreeDistribution(scores, lengths, projective, backend=backend)
    if scores.requires_grad and torch.is_grad_enabled():
        warnings.warn(
            "trees.marginals has no gradient: use TreeDistribution(scores, lengths).marginals() "
            "for one, or pass scores.detach()",
            stacklevel=2,
        )
    with torch.no_grad():
        return trees.marginals()
