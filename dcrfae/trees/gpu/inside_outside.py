# mypy: disable-error-code="no-untyped-def"
"""log Z and arc marginals, as `dcrfae/trees/cpu/log_inside_outside.py` finds them.

Between two barriers no two spans add to the same cell, so the sums need no atomics and their order
is fixed.
"""

import triton
import triton.language as tl

from dcrfae.trees.gpu.chart import fill, pairs, planes, root_scores


@triton.jit(do_not_specialize=["size"])
def kernel(scores, lengths, charts, log_z, marginals, size, TILE: tl.constexpr, ARCS: tl.constexpr):
    sentence = tl.program_id(0).to(tl.int64)
    n = tl.load(lengths + sentence).to(tl.int32)
    scores += sentence * size * size
    total, shift = fill(scores, charts, size, n, TILE, False)
    tl.store(log_z + sentence, total + shift)
    if ARCS:
        arcs = marginals + sentence * size * size
        if shift == shift:
            _outside(scores, charts, arcs, size, n, total, TILE)
        else:
            _fill_with_nan(arcs, size, n, TILE)


@triton.jit
def _fill_with_nan(arcs, size, n, TILE: tl.constexpr):
    for first_cell in range(0, size * size, TILE * TILE):
        cell = first_cell + tl.arange(0, TILE * TILE)
        head, child = cell // size, cell % size
        is_arc = (head <= n) & (child > 0) & (child <= n) & (head != child)
        tl.store(arcs + cell, tl.where(is_arc, float("nan"), 0.0), cell < size * size)


@triton.jit
def _add(cells, values, mask):
    tl.store(cells, tl.load(cells, mask) + values, mask)


@triton.jit
def _share(probability, terms, whole):
    return tl.where(probability > 0, probability * tl.exp(terms - whole), 0.0)


@triton.jit
def _open_span(charts, arcs, size, head, end, child, is_span, mask):
    complete, incomplete, _, spans = planes(charts, size)
    span, arc, rest = head * size + end, head * size + child, child * size + end
    terms = pairs(incomplete + arc, complete + rest, mask)
    share = _share(tl.load(spans + span, is_span, 0.0), terms, tl.load(complete + span, is_span))
    _add(arcs + arc, share, mask)
    _add(spans + rest, share, mask & (child != end))


@triton.jit
def _open_arcs(charts, arcs, size, left, right, k, is_span, mask):
    complete, _, middle, spans = planes(charts, size)
    arc, first, second = left * size + right, left * size + k, right * size + k + 1
    linked = tl.load(arcs + arc, is_span, 0.0) + tl.load(arcs + right * size + left, is_span, 0.0)
    terms = pairs(complete + first, complete + second, mask)
    share = _share(linked, terms, tl.load(middle + arc, is_span))
    _add(spans + first, share, mask & (k != left))
    _add(spans + second, share, mask & (k + 1 != right))


@triton.jit
def _outside(scores, charts, arcs, size, n, total, TILE: tl.constexpr):
    complete, _, _, spans = planes(charts, size)
    steps = tl.arange(0, TILE)
    for first_cell in range(0, size * size, TILE * TILE):
        cell = first_cell + tl.arange(0, TILE * TILE)
        tl.store(arcs + cell, 0.0, cell < size * size)
        tl.store(spans + cell, 0.0, cell < size * size)
    tl.debug_barrier()
    for first_root in range(1, n + 1, TILE):
        root = first_root + steps
        share = tl.exp(root_scores(scores, complete, size, n, root) - total)
        is_root = share > 0  # and not NaN, as when every tree is forbidden
        tl.store(arcs + root, share, is_root)
        tl.store(spans + root * size + 1, share, is_root)
        tl.store(spans + root * size + n, share, is_root)
    for narrowing in range(1, n):
        width = n - narrowing
        for phase in tl.static_range(2):
            tl.debug_barrier()
            for first_left in range(1, narrowing + 1, TILE):
                left = (first_left + steps)[:, None]
                right, is_span = left + width, left <= narrowing
                for offset in range(0, width, TILE):
                    k = left + offset + steps
                    mask = is_span & (k < right)
                    if phase == 0:
                        _open_span(charts, arcs, size, left, right, k + 1, is_span, mask)
                        _open_span(charts, arcs, size, right, left, k, is_span, mask)
                    else:
                        _open_arcs(charts, arcs, size, left, right, k, is_span, mask)
