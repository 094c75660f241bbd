"""Scores that depend on the classes of an arc's two ends."""

import numpy as np
import torch
from numba import njit
from torch import Tensor

from dcrfae.trees.cpu.lanes import Array


def look_up(tables: Tensor, runs: Tensor, heads: Tensor, children: Tensor) -> Tensor:
    """`tables[run, head's class, child's class]`, as `[batch, head, child]`, with no gradient."""
    if not tables.is_cpu:
        return tables[runs[:, None, None], heads[:, :, None], children[:, None, :]]
    result = np.empty((*heads.shape, children.shape[1]), np.float32)
    _fill(tables.numpy(), runs.numpy(), heads.numpy(), children.numpy(), result)
    return torch.from_numpy(result)


@njit(cache=True, nogil=True)
def _fill(tables: Array, runs: Array, heads: Array, children: Array, result: Array) -> None:
    for b in range(len(runs)):
        for head in range(heads.shape[1]):
            row = tables[runs[b], heads[b, head]]
            for child in range(children.shape[1]):
                result[b, head, child] = row[np.uint64(children[b, child])]
