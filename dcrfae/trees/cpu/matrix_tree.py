"""The elimination of `dcrfae/trees/matrix_tree.py` on plain weights, a sentence to a lane.

If every arc weighs at least _LEAST of its child's best, all numbers stay within the range of
float64 in any order of elimination. The kernel gives up on other sentences.
"""

import numpy as np

from dcrfae.core.arrays import Array
from dcrfae.core.compiling import kernel
from dcrfae.core.threads import Thread, forked
from dcrfae.trees.cpu.groups import clear, exponentiate, gather, scatter
from dcrfae.trees.cpu.lanes import (
    LANES,
    add_product,
    charts,
    if_greater,
    lane_of,
    load,
    multiply_add,
    splat,
    store,
)

_LEAST = np.exp(-201.0)


@kernel()
def _eliminate(n: int, weight: Array, reduced: Array) -> None:
    """Take out words n down to 2. Word k's pivot is left in `reduced[k, 0]`; 1 for padding."""
    for head in range(n + 1):
        for child in range(1, n + 1):
            store(reduced, head, child, load(weight, head, child))
    for k in range(n, 1, -1):
        pivot = splat(0.0)
        for head in range(1, k):
            pivot = pivot + load(reduced, head, k)
        pivot = if_greater(pivot, splat(0.0), pivot, splat(1.0))
        store(reduced, k, 0, pivot)
        for head in range(k):
            share = load(reduced, head, k) / pivot
            for child in range(1, k):
                add_product(reduced, head, child, share, load(reduced, k, child))


@kernel()
def _differentiate(n: int, weight: Array, reduced: Array, slope: Array) -> None:
    """`slope` is ∂ log Z / ∂ weight, and then the marginals."""
    clear(slope, n, 0.0)
    store(slope, 0, 1, splat(1.0) / load(reduced, 0, 1))
    for k in range(2, n + 1):
        inverse, used = splat(1.0) / load(reduced, k, 0), splat(0.0)
        for head in range(k):
            share, onward = load(reduced, head, k) * inverse, splat(0.0)
            for child in range(1, k):
                onward = multiply_add(load(slope, head, child), load(reduced, k, child), onward)
                add_product(slope, k, child, load(slope, head, child), share)
            store(slope, head, k, onward * inverse)
            used = multiply_add(onward, share, used)
        for head in range(1, k):
            add_product(slope, head, k, splat(1.0) - used, inverse)
    for head in range(n + 1):
        for child in range(1, n + 1):
            arc = load(slope, head, child) * load(weight, head, child)
            store(slope, head, child, if_greater(arc, splat(0.0), arc, splat(0.0)))


@kernel(nogil=True, error_model="numpy")
def run(
    scores: Array, lengths: Array, order: Array, log_z: Array, marginals: Array, thread: Thread
) -> None:
    if forked(thread):
        return
    first, step, _ = thread
    if first * LANES >= len(order):
        return
    memory = charts(np.int64(3), lengths[order[first * LANES]] + 1)
    weight, reduced, slope = memory[0], memory[1], memory[2]
    for start in range(first * LANES, len(order), step * LANES):
        rows = order[start : start + LANES]
        longest = lengths[rows[0]]
        gather(scores, lengths, rows, weight)
        shift = exponentiate(weight, longest)
        _eliminate(longest, weight, reduced)
        for lane in range(len(rows)):
            n, heavy = lengths[rows[lane]], 0
            total = lane_of(shift, lane) + np.log(reduced[0, 1, lane])
            for k in range(2, n + 1):
                total += np.log(reduced[k, 0, lane])
            for head in range(n + 1):
                for child in range(1, n + 1):
                    heavy += weight[head, child, lane] > _LEAST
            log_z[rows[lane]] = total if heavy == n * n else np.nan
        if len(marginals):
            _differentiate(longest, weight, reduced, slope)
            scatter(slope, lengths, rows, marginals)
