"""The embedding bag, summed straight into `[batch, head, child]` with and without its mask."""

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from dcrfae.core.arrays import Array, Ints
from dcrfae.core.compiling import kernel
from dcrfae.core.threads import Thread, forked, launch


class Bags(NamedTuple):
    """The features of a batch's arcs, which come in the order of `batch.arcs`."""

    columns: Array  # [arcs, templates], perhaps of more sentences than the batch has
    starts: Ints  # [batch]: each sentence's first arc in `columns`
    kept: Array  # [arcs, templates or more]: 1 for a feature that stays; no rows if all do
    offsets: Ints  # [batch]: each sentence's first arc in `kept`
    lengths: Ints
    runs: Ints
    templates: tuple[int, ...]  # only its length counts: numba knows that, and unrolls the loops

    def scores(self, weight: Array, grid: tuple[int, int, int]) -> tuple[Array, Array]:
        """φ of all features, and of those that stay."""
        whole = np.zeros(grid, np.float32)
        masked = np.zeros(grid, np.float32) if len(self.kept) else whole
        launch(_sum, tuple(self), weight, whole, masked)
        return whole, masked

    def gradient(self, shape: tuple[int, ...], of_whole: Array, of_masked: Array) -> Array:
        """Compute the gradient in the weights from the gradients in the two `scores`."""
        gradient = np.zeros(shape, np.float32)
        launch(_spread, tuple(self), gradient, of_whole, of_masked, most=len(gradient))
        return gradient


def recorded_scores(weight: Tensor, bags: Bags, grid: tuple[int, ...]) -> tuple[Tensor, Tensor]:
    """Compute `Bags.scores` so that autograd can follow."""
    whole, masked = _Scores.apply(weight, bags, grid)
    return whole, masked if len(bags.kept) else whole


class _Scores(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, weight: Tensor, bags: Bags, grid: Any) -> tuple[Tensor, ...]:
        ctx.bags, ctx.shape = bags, weight.shape
        return tuple(map(torch.from_numpy, bags.scores(weight.detach().numpy(), grid)))

    @staticmethod
    def backward(ctx: Any, *slopes: Tensor) -> tuple[Tensor, None, None]:
        gradient = ctx.bags.gradient(ctx.shape, *(own.contiguous().numpy() for own in slopes))
        return torch.from_numpy(gradient), None, None


# Indices are unsigned, so that numba does not check for negative ones. The flags are numbers and
# not booleans, of which LLVM would make branches that no processor can predict.


@kernel(inline="always")
def nth_child(head: int, number: int) -> Any:
    """Return the nth of the words other than the head, counted from 0."""
    return np.uint64(number + 1 + ((head > 0) & (head <= number + 1)))


@kernel(nogil=True)
def _sum(bags: Any, weights: Array, whole: Array, masked: Array, thread: Thread) -> None:
    if forked(thread):
        return
    first, step, _ = thread
    columns, starts, kept, offsets, lengths, runs, templates = bags
    for b in range(first * len(runs) // step, (first + 1) * len(runs) // step):
        run, arc, n = np.uint64(runs[b]), 0, lengths[b]
        for head in range(n + 1):
            for number in range(n - (head > 0)):
                own, flags = np.uint64(starts[b] + arc), np.uint64(offsets[b] + arc)
                total = some = np.float32(0)
                for t in range(len(templates)):
                    value = weights[run, np.uint32(columns[own, t])]
                    total += value
                    if len(kept):
                        some += value * np.float32(kept[flags, t])
                child, arc = nth_child(head, number), arc + 1
                masked[b, head, child] = some  # first, as with no mask the two are one array
                whole[b, head, child] = total


@kernel(nogil=True)
def _spread(bags: Any, gradients: Array, whole: Array, masked: Array, thread: Thread) -> None:
    """A run belongs to one thread, so its sums have one order."""
    if forked(thread):
        return
    first, step, _ = thread
    columns, starts, kept, offsets, lengths, runs, templates = bags
    for b in range(len(runs)):
        if runs[b] % step != first:
            continue
        run, arc, n = np.uint64(runs[b]), 0, lengths[b]
        for head in range(n + 1):
            for number in range(n - (head > 0)):
                own, flags = np.uint64(starts[b] + arc), np.uint64(offsets[b] + arc)
                child, arc = nth_child(head, number), arc + 1
                total, some = whole[b, head, child], masked[b, head, child]
                if total == 0 and some == 0:
                    continue
                for t in range(len(templates)):
                    more = some * np.float32(kept[flags, t]) if len(kept) else some
                    gradients[run, np.uint32(columns[own, t])] += total + more
