"""The embedding bag, summed straight into `[batch, head, child]` with and without its mask."""

from typing import Any

import numpy as np
import torch
from numba import prange
from torch import Tensor

from dcrfae.core.arrays import offsets_of
from dcrfae.core.compiling import kernel
from dcrfae.parts.batch import Batch
from dcrfae.parts.encoders.hashed.fused_hashing import Columns
from dcrfae.trees.cpu.launch import launch


def scores(
    weight: Tensor, batch: Batch, columns: Columns, mask: Tensor | None
) -> tuple[Tensor, Tensor]:
    """φ of all features, and of those that `mask` keeps."""
    lengths = batch.lengths.numpy()
    kept = np.zeros((0, 2), np.bool_)[:, :1] if mask is None else mask.numpy()
    arcs = *columns, kept, offsets_of(lengths**2), lengths, batch.runs.numpy()
    whole, masked = _Scores.apply(weight, arcs, batch.grid)
    return whole, whole if mask is None else masked


class _Scores(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, weight: Tensor, arcs: Any, grid: Any) -> tuple[Tensor, Tensor]:
        ctx.arcs, ctx.shape = arcs, weight.shape
        whole, masked = (np.zeros(grid, np.float32) for _ in range(2))
        launch(_sum, _sum_threaded, (*arcs, weight.detach().numpy(), whole, masked))
        return torch.from_numpy(whole), torch.from_numpy(masked)

    @staticmethod
    def backward(ctx: Any, whole: Tensor, masked: Tensor) -> tuple[Tensor, None, None]:
        gradient = np.zeros(ctx.shape, np.float32)
        slopes = whole.contiguous().numpy(), masked.contiguous().numpy()
        launch(_spread, _spread_threaded, (*ctx.arcs, gradient, *slopes), most=len(gradient))
        return torch.from_numpy(gradient), None, None


@kernel(nogil=True)
def _sum(arguments: tuple[Any, ...], first: int, step: int) -> None:
    entries, starts, kept, offsets, lengths, runs, weights, whole, masked = arguments
    for b in range(first * len(runs) // step, (first + 1) * len(runs) // step):
        weight, own, flags, arc = weights[runs[b]], entries[starts[b] :], kept[offsets[b] :], 0
        for head in range(lengths[b] + 1):
            for child in range(1, lengths[b] + 1):
                if head != child:
                    total = some = np.float32(0)
                    for t in range(own.shape[1]):
                        value = weight[np.uint32(own[np.uint64(arc), t])]
                        total += value
                        if len(kept):
                            some += value * np.float32(flags[np.uint64(arc), t])
                    whole[b, head, child], masked[b, head, child] = total, some
                    arc += 1


@kernel(nogil=True)
def _spread(arguments: tuple[Any, ...], first: int, step: int) -> None:
    """A run belongs to one thread, so its sums have one order."""
    entries, starts, kept, offsets, lengths, runs, gradients, whole, masked = arguments
    for b in range(len(runs)):
        if runs[b] % step != first:
            continue
        gradient, own, flags, arc = gradients[runs[b]], entries[starts[b] :], kept[offsets[b] :], 0
        for head in range(lengths[b] + 1):
            for child in range(1, lengths[b] + 1):
                if head != child:
                    total, some = whole[b, head, child], masked[b, head, child]
                    for t in range(own.shape[1]):
                        more = some * np.float32(flags[np.uint64(arc), t]) if len(kept) else some
                        gradient[np.uint32(own[np.uint64(arc), t])] += total + more
                    arc += 1


@kernel(nogil=True, parallel=True)
def _sum_threaded(arguments: tuple[Any, ...], threads: int) -> None:
    for thread in prange(threads):
        _sum(arguments, np.int64(thread), threads)


@kernel(nogil=True, parallel=True)
def _spread_threaded(arguments: tuple[Any, ...], threads: int) -> None:
    for thread in prange(threads):
        _spread(arguments, np.int64(thread), threads)
