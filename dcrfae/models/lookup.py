"""Scores that depend on the classes of an arc's two ends."""

import numpy as np
import torch
from torch import Tensor

from dcrfae.compiling import kernel
from dcrfae.trees.cpu.lanes import Array


def shapes_of(size: int, bins: list[int] | None, device: torch.device) -> Tensor:
    """Each arc's direction and bin of distance as one number, `[head, child]`; 0 for the root's.

    `bins` are upper bounds. With None, all arcs have one shape.
    """
    position = torch.arange(size, device=device)
    if bins is None:
        return position.new_zeros(size, size)
    offset = position[:, None] - position
    shapes = sum((2 * (offset.abs() > most) for most in bins), (offset > 0).long())
    return shapes * (position > 0)[:, None]


def look_up(
    tables: Tensor, runs: Tensor, heads: Tensor, shapes: Tensor, children: Tensor
) -> Tensor:
    """`tables[run, head's class, shape, child's class]` as `[batch, head, child]`; no gradient."""
    if not tables.is_cpu:
        return tables[runs[:, None, None], heads[:, :, None], shapes, children[:, None, :]]
    result = np.empty((*heads.shape, children.shape[1]), np.float32)
    _fill(tables.numpy(), runs.numpy(), heads.numpy(), shapes.numpy(), children.numpy(), result)
    return torch.from_numpy(result)


@kernel(nogil=True)
def _fill(
    tables: Array, runs: Array, heads: Array, shapes: Array, children: Array, result: Array
) -> None:
    for b in range(len(runs)):
        for head in range(heads.shape[1]):
            row = tables[runs[b], heads[b, head]]
            for child in range(children.shape[1]):
                result[b, head, child] = row[
                    np.uint64(shapes[head, child]), np.uint64(children[b, child])
                ]
