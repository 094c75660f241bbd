"""Moves a group of up to LANES sentences into the lanes of a chart, and out again.

`rows` are the group's places in the batch, longest sentence first. A batch is sorted by length
before it is cut into groups, so that a group's sentences are nearly always of one length.
"""

import numpy as np

from dcrfae.core.arrays import Array
from dcrfae.core.compiling import inner, kernel
from dcrfae.trees.cpu.lanes import Lanes, exp, if_greater, load, maximum, splat, store


@inner
def clear(chart: Array, n: int, value: float) -> None:
    for head in range(n + 1):
        for child in range(n + 1):
            store(chart, head, child, splat(value))


@inner
def gather(scores: Array, lengths: Array, rows: Array, chart: Array) -> None:
    """Copy the arcs' scores, with -inf wherever a sentence has no arc."""
    n = lengths[rows[0]]
    clear(chart, n, -np.inf)
    for lane in range(len(rows)):
        row = np.uint64(rows[lane])
        for head in range(lengths[row] + 1):
            for child in range(1, lengths[row] + 1):
                chart[head, child, lane] = scores[row, head, child]
    for word in range(n + 1):
        store(chart, word, word, splat(-np.inf))


@inner
def gather_sides(scores: Array, lengths: Array, rows: Array, chart: Array, weights: bool) -> None:
    """Copy the scores of valence, which `trees/valence.py` lays out, or their exponentials."""
    for lane in range(len(rows)):
        for word in range(1, lengths[rows[0]] + 1):
            for cell in (0, word):
                is_word = word <= lengths[rows[lane]]
                score = np.float64(scores[rows[lane], word, cell]) if is_word else 0.0
                chart[word, cell, lane] = np.exp(score) if weights else score


@kernel(inline="always")
def side_of(head: int, child: int) -> tuple[int, int]:
    """Return the column of the head's valence, and the split at which this child is its first."""
    return (head, head) if child > head else (0, head - 1)


@inner
def scatter(chart: Array, lengths: Array, rows: Array, results: Array) -> None:
    for lane in range(len(rows)):
        row = np.uint64(rows[lane])
        for head in range(lengths[row] + 1):
            for child in range(1, lengths[row] + 1):
                results[row, head, child] = chart[head, child, lane]


@kernel(inline="always")
def exponentiate(chart: Array, n: int) -> Lanes:
    """Turn scores into weights, each child's best arc weighing 1. Returns what log Z loses."""
    shift = splat(0.0)
    for child in range(1, n + 1):
        best = splat(-np.inf)
        for head in range(n + 1):
            best = maximum(load(chart, head, child), best)
        best = if_greater(best, splat(-np.inf), best, splat(0.0))
        shift = shift + best
        for head in range(n + 1):
            store(chart, head, child, exp(load(chart, head, child) - best))
    return shift
