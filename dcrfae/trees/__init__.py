"""Inference over dependency trees with exactly one root.

`TreeDistribution` answers every question, and describes the arguments. The three functions are
short forms of its commonest methods.
"""

import warnings

from torch import Tensor

from dcrfae.trees import checks as _checks
from dcrfae.trees import gradients as _gradients
from dcrfae.trees.distribution import TreeDistribution

__all__ = ["TreeDistribution", "argmax", "log_partition", "marginals"]


def argmax(
    scores: Tensor, lengths: _checks.Lengths, *, projective: bool = True, backend: str = "auto"
) -> Tensor:
    """The best tree, as `heads[b, child]` of shape `[batch, n + 1]`; 0 at index 0 and in padding.

    The result is always a tree, even where every tree has a forbidden arc.
    """
    return TreeDistribution(scores, lengths, projective, backend=backend).argmax()


def log_partition(
    scores: Tensor, lengths: _checks.Lengths, *, projective: bool = True, backend: str = "auto"
) -> Tensor:
    """log Z = log Σ_y exp(score of y), of shape `[batch]`. Its gradient is the marginals."""
    _checks.tensor("scores", scores)
    if _gradients.is_recorded(scores):
        scores = scores.clone()  # the caller may change them in place before the backward pass
    return TreeDistribution(scores, lengths, projective, backend=backend).log_partition()


def marginals(
    scores: Tensor, lengths: _checks.Lengths, *, projective: bool = True, backend: str = "auto"
) -> Tensor:
    """Each arc's probability, shaped as `scores` and detached; 0 where every tree is forbidden."""
    _checks.tensor("scores", scores)
    if _gradients.is_recorded(scores):
        warnings.warn(
            "trees.marginals has no gradient: use TreeDistribution(scores, lengths).marginals() "
            "for one, or pass scores.detach()",
            stacklevel=2,
        )
    return TreeDistribution(scores.detach(), lengths, projective, backend=backend).marginals()
