"""Inference over dependency trees with exactly one root.

Every function takes

- `scores`, of shape `[batch, n + 1, n + 1]`: `scores[b, head, child]`, the root at index 0. An arc
  scored `-inf` is forbidden. Column 0, the diagonal and the padding are never read.
- `lengths`, of shape `[batch]`: the number of words, from 1 to n, not counting the root.
- `projective`: false to let arcs cross.
- `backend`: `"numba"`, `"triton"`, `"torch_struct"`, or `"auto"`: numba on the CPU, and on CUDA
  Triton if its kernels run there.
"""

from collections.abc import Sequence

import torch
from torch import Tensor

from dcrfae.trees import backends as _backends
from dcrfae.trees import checks as _checks
from dcrfae.trees.backends import choose

__all__ = ["argmax", "log_partition", "marginals"]

_Lengths = Tensor | Sequence[int]


def argmax(
    scores: Tensor, lengths: _Lengths, *, projective: bool = True, backend: str = "auto"
) -> Tensor:
    """The best tree, as `heads[b, child]` of shape `[batch, n + 1]`; 0 at index 0 and in padding.

    The result is always a tree, even where every tree has a forbidden arc.
    """
    scores, lengths = _checked(scores, lengths)
    return choose(backend, scores.device, projective).argmax(scores.detach(), lengths)


def log_partition(
    scores: Tensor, lengths: _Lengths, *, projective: bool = True, backend: str = "auto"
) -> Tensor:
    """log Z = log Σ_y exp(score of y), of shape `[batch]`. Its gradient is the marginals."""
    scores, lengths = _checked(scores, lengths)
    engine = choose(backend, scores.device, projective)
    return _backends.log_partition(engine, scores, lengths)


def marginals(
    scores: Tensor, lengths: _Lengths, *, projective: bool = True, backend: str = "auto"
) -> Tensor:
    """Each arc's probability, shaped as `scores`; all 0 where every tree is forbidden."""
    scores, lengths = _checked(scores, lengths)
    return choose(backend, scores.device, projective).sums(scores.detach(), lengths, True)[1]


def _checked(scores: Tensor, lengths: _Lengths) -> tuple[Tensor, Tensor]:
    lengths = _checks.lengths_of(scores, lengths)
    if scores.dtype != torch.float64:
        scores = scores.float()
    return scores, lengths
