"""Scores that depend on the classes of an arc's two ends."""

from functools import lru_cache

import numpy as np
import torch
from torch import Tensor

from dcrfae.core.arrays import Array
from dcrfae.core.compiling import kernel


def shapes_of(size: int, bins: list[int] | None, device: torch.device) -> Tensor:
    """Encode each `[head, child]` arc's direction and bin of distance as one number; the root's is
    0.

    `bins` are upper bounds. With None, all arcs have one shape.
    """
    return _shapes(size, None if bins is None else tuple(bins), device)


@lru_cache(maxsize=16)
def _shapes(size: int, bins: tuple[int, ...] | None, device: torch.device) -> Tensor:
    position = torch.arange(size, device=device)
    if bins is None:
        return position.new_zeros(size, size)
    offset = position[:, None] - position
    shapes = sum((2 * (offset.abs() > most) for most in bins), (offset > 0).long())
    return shapes * (position > 0)[:, None]


def look_up(
    tables: Tensor, runs: Tensor, head_classes: Tensor, shapes: Tensor, child_classes: Tensor
) -> Tensor:
    """Gather `tables[run, head's class, shape, child's class]` as `[batch, head, child]`,
    untracked.
    """
    if not tables.is_cpu:
        return tables[
            runs[:, None, None], head_classes[:, :, None], shapes, child_classes[:, None, :]
        ]
    result = np.empty((*head_classes.shape, child_classes.shape[1]), np.float32)
    _fill(
        tables.numpy(),
        runs.numpy(),
        head_classes.numpy(),
        shapes.numpy(),
        child_classes.numpy(),
        result,
    )
    return torch.from_numpy(result)


@kernel(nogil=True)
def _fill(
    tables: Array,
    runs: Array,
    head_classes: Array,
    shapes: Array,
    child_classes: Array,
    result: Array,
) -> None:
    for b in range(len(runs)):
        for head in range(head_classes.shape[1]):
            row = tables[runs[b], head_classes[b, head]]
            for child in range(child_classes.shape[1]):
                result[b, head, child] = row[
                    np.uint64(shapes[head, child]), np.uint64(child_classes[b, child])
                ]
