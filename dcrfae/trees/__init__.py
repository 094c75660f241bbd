"""Inference over projective dependency trees with exactly one root.

Every function takes

- `scores`, of shape `[batch, n + 1, n + 1]`: `scores[b, head, child]`, the root at index 0. An arc
  scored `-inf` is forbidden. Column 0, the diagonal and the padding are never read.
- `lengths`, of shape `[batch]`: the number of words, from 1 to n, not counting the root.
- `backend`: `"numba"`, `"torch_struct"`, or `"auto"` for the fastest on the device of `scores`.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from dcrfae.trees.backends import Backend, choose

__all__ = ["argmax", "log_partition", "marginals"]


def argmax(scores: Tensor, lengths: Tensor | Sequence[int], *, backend: str = "auto") -> Tensor:
    """The best tree, as `heads[b, child]` of shape `[batch, n + 1]`; 0 at index 0 and in padding.

    The result is always a tree, even where every tree has a forbidden arc.
    """
    engine, scores, lengths = _prepare(scores, lengths, backend)
    return engine.argmax(scores.detach(), lengths)


def log_partition(
    scores: Tensor, lengths: Tensor | Sequence[int], *, backend: str = "auto"
) -> Tensor:
    """log Z = log Σ_y exp(score of y), of shape `[batch]`. Its gradient is the marginals."""
    engine, scores, lengths = _prepare(scores, lengths, backend)
    if scores.requires_grad and torch.is_grad_enabled():
        log_z: Tensor = _LogPartition.apply(scores, lengths, engine)
        return log_z
    return engine.inside(scores.detach(), lengths)


def marginals(scores: Tensor, lengths: Tensor | Sequence[int], *, backend: str = "auto") -> Tensor:
    """Each arc's probability, shaped as `scores`; all 0 where every tree is forbidden."""
    engine, scores, lengths = _prepare(scores, lengths, backend)
    return engine.inside_outside(scores.detach(), lengths)[1]


class _LogPartition(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, scores: Tensor, lengths: Tensor, engine: Backend) -> Tensor:
        log_z, arc_marginals = engine.inside_outside(scores.detach(), lengths)
        ctx.save_for_backward(arc_marginals)
        return log_z

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return gradient[:, None, None] * ctx.saved_tensors[0], None, None


def _prepare(
    scores: Tensor, lengths: Tensor | Sequence[int], backend: str
) -> tuple[Backend, Tensor, Tensor]:
    if scores.dim() != 3 or scores.shape[1] != scores.shape[2]:
        raise ValueError(f"scores must be [batch, n + 1, n + 1], not {list(scores.shape)}")
    batch, words = len(scores), scores.shape[1] - 1
    lengths = torch.as_tensor(lengths, device="cpu").long()
    if lengths.shape != (batch,):
        raise ValueError(f"lengths must be [{batch}], not {list(lengths.shape)}")
    if batch and not 1 <= int(lengths.min()) <= int(lengths.max()) <= words:
        raise ValueError(f"lengths must be from 1 to {words}: they do not count the root")
    if scores.dtype != torch.float64:
        scores = scores.float()
    return choose(backend, scores.device), scores, lengths
