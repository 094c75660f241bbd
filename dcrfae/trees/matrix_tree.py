"""log Z and marginals over all trees with one root, by the matrix-tree theorem, on any device.

The determinant is taken by the elimination of Grassmann, Taksar and Heyman (1985), which never
subtracts and so can run in log space. Taking out word k multiplies Z by its pivot d = Σ_h w[h, k],
over the words h that are left, and adds the paths through it: w[h, c] += w[h, k]·w[k, c] / d.
The root is left out of every pivot but the last word's, which keeps just the trees with one root.
"""

import torch
from torch import Tensor

from dcrfae.trees import cells

_NONE = -torch.inf


def sums(scores: Tensor, lengths: Tensor, with_arcs: bool) -> tuple[Tensor, Tensor]:
    return cells.with_nan(*_sums(scores, lengths, with_arcs), cells.undefined(scores, lengths))


def _sums(scores: Tensor, lengths: Tensor, with_arcs: bool) -> tuple[Tensor, Tensor]:
    device = scores.device
    position = torch.arange(scores.shape[1], device=device)
    counts = lengths.to(device, non_blocking=True)
    left = (position > 0) & (position <= counts[:, None])  # the words not yet taken out
    given = reduced = scores.double().masked_fill(~cells.arcs_among(left), _NONE)
    log_z, steps = reduced.new_zeros(len(scores)), []
    for step in range(1, max(lengths.tolist(), default=0)):
        pivots = reduced.masked_fill(~left[:, :, None], _NONE).logsumexp(1)
        pivot, word = pivots.masked_fill(~left, _NONE).max(1)  # so that -inf is taken last
        is_active = step < counts
        log_z = log_z + pivot.where(is_active, 0)
        is_pivot = (position == word[:, None]) & is_active[:, None]
        left, pivot = left & ~is_pivot, pivot.nan_to_num(neginf=0)
        reduced = reduced.logaddexp(_paths_through(reduced, is_pivot, pivot, left))
        steps.append((is_pivot, pivot, left))
    log_z = log_z + reduced[:, 0].masked_fill(~left, _NONE).amax(1)
    if not with_arcs:
        return log_z.to(scores.dtype), scores.new_zeros(0, 0, 0)

    use = torch.zeros_like(reduced)  # ∂ log Z / ∂ reduced, whose cells stay as they were last read
    use[:, 0] = left
    for is_pivot, pivot, left in reversed(steps):
        through = use * _share(_paths_through(reduced, is_pivot, pivot, left), reduced)
        into = _share(_column(reduced, is_pivot).masked_fill(~left, _NONE), pivot[:, None])
        into = through.sum(2) + into * (1 - through.sum((1, 2)))[:, None]
        use += into[:, :, None] * is_pivot[:, None] + through.sum(1)[:, None] * is_pivot[:, :, None]
    marginals = (use * _share(given, reduced)).clamp(min=0)
    marginals = marginals.masked_fill(log_z.isneginf()[:, None, None], 0)
    return log_z.to(scores.dtype), marginals.to(scores.dtype)


def _column(matrix: Tensor, is_chosen: Tensor) -> Tensor:
    return matrix.masked_fill(~is_chosen[:, None], _NONE).amax(2)


def _paths_through(reduced: Tensor, is_pivot: Tensor, pivot: Tensor, left: Tensor) -> Tensor:
    into, out_of = _column(reduced, is_pivot) - pivot[:, None], _column(reduced.mT, is_pivot)
    return (into[:, :, None] + out_of[:, None]).masked_fill(~cells.arcs_among(left), _NONE)


def _share(part: Tensor, whole: Tensor) -> Tensor:
    return (part - whole).exp().masked_fill(part.isneginf(), 0)
