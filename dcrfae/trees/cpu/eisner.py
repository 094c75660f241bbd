"""Eisner's algorithm for the best projective tree with one root, a sentence to a lane.

Over words 1..n, `complete[h, e]` scores head h with all its dependents on one side as far as word
e, and `incomplete[h, c]` scores the arc h → c with everything between the two. `by_end` is
`complete` transposed, so that every inner loop reads along rows.
"""

import numpy as np

from dcrfae.core.arrays import Array
from dcrfae.core.compiling import inner, kernel
from dcrfae.core.threads import Thread, forked
from dcrfae.trees.cpu.groups import gather, gather_sides, side_of
from dcrfae.trees.cpu.lanes import LANES, Lanes, charts, load, maximum, splat, store


@inner
def _with_valence(head: int, child: int, incomplete: Array, complete: Array) -> Lanes:
    """Maximise what lies between an arc's ends, with the bonus for a side's first child."""
    left, right, best = min(head, child), max(head, child), splat(-np.inf)
    column, opening = side_of(head, child)
    for k in range(left, right):
        both = load(complete, left, k) + load(complete, right, k + 1)
        best = maximum(both + load(incomplete, head, column) if k == opening else both, best)
    return best


@inner
def _fill_chart(n: int, incomplete: Array, complete: Array, by_end: Array, valence: bool) -> None:
    """`incomplete` comes holding the arcs' own scores."""
    for left in range(n - 1, 0, -1):
        for right in range(left + 1, n + 1):
            between = load(complete, right, left + 1)
            rightward = leftward = splat(-np.inf)
            for k in range(left + 1, right):
                between = maximum(load(complete, left, k) + load(complete, right, k + 1), between)
                rightward = maximum(load(incomplete, left, k) + load(by_end, right, k), rightward)
                leftward = maximum(load(incomplete, right, k) + load(by_end, left, k), leftward)
            for head, end, best in ((left, right, rightward), (right, left, leftward)):
                if valence:
                    between = _with_valence(head, end, incomplete, complete)
                arc = between + load(incomplete, head, end)
                store(incomplete, head, end, arc)
                store(complete, head, end, maximum(arc, best))
                store(by_end, end, head, maximum(arc, best))


@inner
def _read_tree(
    n: int, lane: int, incomplete: Array, complete: Array, stack: Array, heads: Array, valence: bool
) -> None:
    """Walk down the chart. Finding its few choices again costs less than storing them all."""
    best, root = -np.inf, 1
    for word in range(1, n + 1):
        score = incomplete[0, word, lane] + complete[word, 1, lane] + complete[word, n, lane]
        if score > best:
            best, root = score, word
    stack[0, 0], stack[0, 1] = root, 1  # complete spans still to open, as (head, end)
    size = int(root != 1)
    stack[size, 0], stack[size, 1] = root, n
    size += root != n
    while size:
        size -= 1
        head, end = stack[size, 0], stack[size, 1]
        best, child = -np.inf, end
        for c in range(min(head + 1, end), max(head, end + 1)):
            score = incomplete[head, c, lane] + complete[c, end, lane]
            if score > best:
                best, child = score, c
        heads[child] = head
        left, right = min(head, child), max(head, child)
        best, split = -np.inf, left
        column, opening = side_of(head, child)
        for k in range(left, right):
            score = complete[left, k, lane] + complete[right, k + 1, lane]
            if valence and k == opening:
                score += incomplete[head, column, lane]
            if score > best:
                best, split = score, k
        for top, far in ((child, end), (left, split), (right, split + 1)):
            stack[size, 0], stack[size, 1] = top, far
            size += top != far


@kernel(nogil=True)
def run(
    scores: Array, lengths: Array, order: Array, heads: Array, valence: bool, thread: Thread
) -> None:
    if forked(thread):
        return
    first, step, _ = thread
    if first * LANES >= len(order):
        return
    size = lengths[order[first * LANES]] + 1
    memory, stack = charts(np.int64(3), size), np.zeros((size + 1, 2), np.int64)
    incomplete, complete, by_end = memory[0], memory[1], memory[2]
    for start in range(first * LANES, len(order), step * LANES):
        rows = order[start : start + LANES]
        gather(scores, lengths, rows, incomplete)
        if valence:
            gather_sides(scores, lengths, rows, incomplete, np.bool_(False))
        _fill_chart(lengths[rows[0]], incomplete, complete, by_end, valence)
        for lane, row in enumerate(rows):
            _read_tree(lengths[row], lane, incomplete, complete, stack, heads[row], valence)
