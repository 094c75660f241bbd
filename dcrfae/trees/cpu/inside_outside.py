"""log Z and arc marginals over projective trees with one root, a sentence to a lane.

The chart is that of `eisner.py`, with sums of products of weights, and no logarithms. No arc weighs
more than 1, and n words have fewer than 6.75ⁿ trees. So up to _LONGEST words nothing overflows, and
what underflows adds under 6.75ⁿ·1e-308 to Z. The kernel gives up on a longer sentence, and where Z
is not far above that. Valence may weigh more than 1, and raises the bar by as much.
"""

import numpy as np

from dcrfae.core.arrays import Array
from dcrfae.core.compiling import inner, kernel
from dcrfae.core.threads import Thread, forked
from dcrfae.trees.cpu.groups import clear, exponentiate, gather, gather_sides, scatter, side_of
from dcrfae.trees.cpu.lanes import (
    LANES,
    Lanes,
    add_product,
    charts,
    lane_of,
    load,
    multiply_add,
    splat,
    store,
)

_LONGEST = 300
_LOG_LEAST, _LOG_GROWTH = np.log(1e-290), np.log(6.75)


@inner
def _with_valence(head: int, child: int, weight: Array, complete: Array) -> Lanes:
    """Return the weight of what lies between an arc's ends, with the bonus for a side's first
    child.
    """
    left, right, total = min(head, child), max(head, child), splat(0.0)
    column, opening = side_of(head, child)
    for k in range(left, right):
        both = load(complete, left, k) * load(complete, right, k + 1)
        total = total + (both * load(weight, head, column) if k == opening else both)
    return total


@inner
def _back_through_valence(
    head: int, child: int, outer: Lanes, weight: Array, complete: Array, arcs: Array, spans: Array
) -> None:
    left, right = min(head, child), max(head, child)
    column, opening = side_of(head, child)
    for k in range(left, right):
        ours, theirs, share = load(complete, left, k), load(complete, right, k + 1), outer
        if k == opening:
            share = outer * load(weight, head, column)
            add_product(arcs, head, column, share, ours * theirs)
        add_product(spans, left, k, share, theirs)
        add_product(spans, right, k + 1, share, ours)


@inner
def _inside(n: int, weight: Array, incomplete: Array, complete: Array, valence: bool) -> None:
    for left in range(n, 0, -1):
        store(complete, left, left, splat(1.0))
        for right in range(left + 1, n + 1):
            between = load(complete, right, left + 1)
            rightward = leftward = splat(0.0)
            for k in range(left + 1, right):
                between = multiply_add(
                    load(complete, left, k), load(complete, right, k + 1), between
                )
                rightward = multiply_add(
                    load(incomplete, left, k), load(complete, k, right), rightward
                )
                leftward = multiply_add(
                    load(incomplete, right, k), load(complete, k, left), leftward
                )
            for head, end, rest in ((left, right, rightward), (right, left, leftward)):
                if valence:
                    between = _with_valence(head, end, weight, complete)
                arc = between * load(weight, head, end)
                store(incomplete, head, end, arc)
                store(complete, head, end, arc + rest)


@inner
def _outside(
    n: int,
    weight: Array,
    incomplete: Array,
    complete: Array,
    arcs: Array,
    spans: Array,
    valence: bool,
) -> None:
    """`spans` is ∂ log Z / ∂ complete. `arcs` is that of `incomplete`, and then the marginals."""
    for left in range(1, n):
        for right in range(n, left, -1):
            between = splat(0.0)
            for head, end in ((left, right), (right, left)):
                outer = load(spans, head, end)
                for k in range(left + 1, right):
                    add_product(arcs, head, k, outer, load(complete, k, end))
                    add_product(spans, k, end, outer, load(incomplete, head, k))
                outer = outer + load(arcs, head, end)
                between = multiply_add(outer, load(weight, head, end), between)
                store(arcs, head, end, outer * load(incomplete, head, end))
                if valence:
                    outer = outer * load(weight, head, end)
                    _back_through_valence(head, end, outer, weight, complete, arcs, spans)
            if not valence:
                for k in range(left, right):
                    add_product(spans, left, k, between, load(complete, right, k + 1))
                    add_product(spans, right, k + 1, between, load(complete, left, k))


@kernel(nogil=True, error_model="numpy")
def run(
    scores: Array,
    lengths: Array,
    order: Array,
    log_z: Array,
    marginals: Array,
    valence: bool,
    thread: Thread,
) -> None:
    if forked(thread):
        return
    first, step, _ = thread
    if first * LANES >= len(order):
        return
    memory = charts(np.int64(5), min(lengths[order[0]], _LONGEST) + 1)
    weight, incomplete, complete = memory[0], memory[1], memory[2]
    arcs, spans = memory[3], memory[4]
    for start in range(first * LANES, len(order), step * LANES):
        rows = order[start : start + LANES]
        while len(rows) and lengths[rows[0]] > _LONGEST:
            log_z[rows[0]], rows = np.nan, rows[1:]
        if not len(rows):
            continue
        longest = lengths[rows[0]]
        gather(scores, lengths, rows, weight)
        shift = exponentiate(weight, longest)
        if valence:
            gather_sides(scores, lengths, rows, weight, np.bool_(True))
        _inside(longest, weight, incomplete, complete, valence)
        clear(arcs, longest, 0.0)
        clear(spans, longest, 0.0)
        for lane in range(len(rows)):
            n, z = lengths[rows[lane]], 0.0
            for root in range(1, n + 1):
                z += weight[0, root, lane] * complete[root, 1, lane] * complete[root, n, lane]
            total, least = np.log(z), _LOG_LEAST + n * _LOG_GROWTH
            if valence:
                sides = scores[rows[lane]]
                for word in range(1, n + 1):
                    least += max(sides[word, 0], 0) + max(sides[word, word], 0)
            is_safe = least < total < np.inf
            log_z[rows[lane]] = total + lane_of(shift, lane) if is_safe else np.nan
            for root in range(1, n + 1):
                outer = weight[0, root, lane] * (1 / z)
                spans[root, 1, lane] = outer * complete[root, n, lane]
                spans[root, n, lane] = outer * complete[root, 1, lane]
                arcs[0, root, lane] = outer * complete[root, 1, lane] * complete[root, n, lane]
        if len(marginals):
            _outside(longest, weight, incomplete, complete, arcs, spans, valence)
            scatter(arcs, lengths, rows, marginals)
            if valence:
                for lane in range(len(rows)):
                    for word in range(1, lengths[rows[lane]] + 1):
                        marginals[rows[lane], word, 0] = arcs[word, 0, lane]
