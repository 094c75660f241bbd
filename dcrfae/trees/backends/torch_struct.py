"""The portable back end: torch-struct's Eisner algorithm, on any device.

torch-struct wants `[batch, head, child]` without a root row, the root's scores on the diagonal.
"""

from typing import Any

import torch
from torch import Tensor
from torch_struct import DepTree, LogSemiring, MaxSemiring

from dcrfae.trees import cells

ONLY_DEVICE = None

_FORBIDDEN = -1e18  # -inf would give NaN marginals
_CHUNK = 512  # torch-struct masks sentence by sentence, at a cost quadratic in the batch size


def argmax(scores: Tensor, lengths: Tensor) -> Tensor:
    return _run(MaxSemiring, scores, lengths, with_arcs=True)[1].argmax(1)


def sums(scores: Tensor, lengths: Tensor, with_arcs: bool) -> tuple[Tensor, Tensor]:
    log_z, marginals = _run(LogSemiring, scores, lengths, with_arcs)
    marginals = marginals.masked_fill(log_z.isneginf()[:, None, None], 0)
    return cells.with_nan(log_z, marginals, cells.undefined(scores, lengths))


def _run(semiring: Any, scores: Tensor, lengths: Tensor, with_arcs: bool) -> tuple[Tensor, Tensor]:
    """Compute the semiring's sum over trees and, if asked for, its gradient in our layout."""
    totals, arcs = scores.new_zeros(len(scores)), scores.new_zeros(scores.shape)
    for start in range(0, len(scores), _CHUNK):
        rows = slice(start, start + _CHUNK)
        size = int(lengths[rows].max()) + 1
        folded, shift = _fold(scores[rows, :size, :size], lengths[rows])
        total, gradient = _sum_over_trees(semiring, folded, lengths[rows], with_arcs)
        totals[rows] = (total + shift).masked_fill(total < _FORBIDDEN / 2, -torch.inf)
        if gradient is not None:
            arcs[rows, 0, 1:size] = gradient.diagonal(dim1=1, dim2=2)
            arcs[rows, 1:size, 1:size] = gradient
    arcs.diagonal(dim1=1, dim2=2).zero_()
    return totals, arcs


def _fold(scores: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
    """torch-struct's layout with each child's best score taken out, and the sum of those."""
    folded = scores[:, 1:, 1:].diagonal_scatter(scores[:, 0, 1:], dim1=1, dim2=2)
    counts = lengths.to(scores.device, non_blocking=True)
    padding = torch.arange(folded.shape[1], device=scores.device) >= counts[:, None]
    folded = folded.masked_fill(padding[:, :, None] | padding[:, None, :], -torch.inf)
    best = folded.amax(1, keepdim=True).nan_to_num(neginf=0)  # keeps float32 precise
    return (folded - best).clamp(min=_FORBIDDEN), best.sum((1, 2))


def _sum_over_trees(
    semiring: Any, folded: Tensor, lengths: Tensor, with_gradient: bool
) -> tuple[Tensor, Tensor | None]:
    struct = DepTree(semiring)
    struct.multiroot = False  # on the instance: DependencyCRF would set it for the whole process
    with torch.inference_mode(False), torch.enable_grad():
        leaf = folded.clone().requires_grad_()  # it fails on scores that need no gradient
        total = struct.sum(leaf, lengths.tolist())
        gradient = torch.autograd.grad(total.sum(), leaf)[0] if with_gradient else None
    return total.detach(), gradient
