"""Inference over dependency trees with exactly one root.

`TreeDistribution` answers every question, and describes the arguments. The three functions are
short forms of its commonest methods.
"""

from torch import Tensor

from dcrfae.trees import checks as _checks
from dcrfae.trees import gradients as _gradients
from dcrfae.trees.distribution import TreeDistribution

__all__ = ["TreeDistribution", "argmax", "log_partition", "marginals"]


def argmax(
    scores: Tensor, lengths: _checks.Lengths, *, projective: bool = True, backend: str = "auto"
) -> Tensor:
    """Return the best tree, as `heads[b, child]` of shape `[batch, n + 1]`; 0 at index 0 and in
    padding.

    The result is always a tree, even where every tree has a forbidden arc.
    """
    return TreeDistribution(scores, lengths, projective, backend=backend).argmax()


def log_partition(
    scores: Tensor, lengths: _checks.Lengths, *, projective: bool = True, backend: str = "auto"
) -> Tensor:
    """log Z = log Σ_y exp(score of y), of shape `[batch]`. Its gradient is the marginals."""
    return TreeDistribution(_own(scores), lengths, projective, backend=backend).log_partition()


def marginals(
    scores: Tensor, lengths: _checks.Lengths, *, projective: bool = True, backend: str = "auto"
) -> Tensor:
    """Return each arc's probability, shaped as `scores`; it is 0 where every tree is forbidden."""
    return TreeDistribution(_own(scores), lengths, projective, backend=backend).marginals()


def _own(scores: Tensor) -> Tensor:
    """The caller may change the scores in place before the backward pass."""
    _checks.tensor("scores", scores)
    return scores.clone() if _gradients.is_recorded(scores) else scores
