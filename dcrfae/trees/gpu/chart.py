# mypy: disable-error-code="no-untyped-def"
"""The chart of `dcrfae/trees/cpu/eisner.py`, filled with maxima (BEST) or with log-sum-exp.

A sum in progress is a pair: its largest term, and then that term's place (BEST) or the sum of
exp(term − largest). A chart is PLANES matrices: complete spans, incomplete ones, what lies between
an arc's ends (BEST: its split), and a spare one (BEST: a complete span's last child). Row 0 of the
first holds each child's best score, which is taken out of its arcs to keep float32 precise.
"""

import triton
import triton.language as tl

PLANES = tl.constexpr(4)
NONE = tl.constexpr(float("-inf"))


@triton.jit
def planes(charts, size):
    area = size * size
    chart = charts + tl.program_id(0).to(tl.int64) * PLANES * area
    return chart, chart + area, chart + 2 * area, chart + 3 * area


@triton.jit
def _finite(top):
    return tl.where(top > NONE, top, 0.0)


@triton.jit
def _merge(top, rest, other_top, other_rest, BEST: tl.constexpr):
    larger = tl.maximum(top, other_top)
    if BEST:
        rest = tl.where(other_top > top, other_rest, rest)
    else:
        base = _finite(larger)
        rest = rest * tl.exp(top - base) + other_rest * tl.exp(other_top - base)
    return larger, rest


@triton.jit
def _fold(top, rest, terms, first, BEST: tl.constexpr):
    """Take in a row of terms for each sum; `first` is the place of a row's first."""
    if BEST:
        other_top, column = tl.max(terms, 1, return_indices=True)
        other_rest = (first + column).to(top.dtype)
    else:
        other_top = tl.max(terms, 1)
        other_rest = tl.sum(tl.exp(terms - _finite(other_top)[:, None]), 1)
    return _merge(top, rest, other_top, other_rest, BEST)


@triton.jit
def _single(place, like, BEST: tl.constexpr):
    """Return the second half of a sum of one term."""
    return place.to(like.dtype) if BEST else tl.zeros_like(like) + 1


@triton.jit
def _total(top, rest, BEST: tl.constexpr):
    return top if BEST else top + tl.log(rest)


@triton.jit
def pairs(first, second, mask):
    return tl.load(first, mask, NONE) + tl.load(second, mask, NONE)


@triton.jit
def _arc_score(scores, complete, size, head, child, mask):
    return tl.load(scores + head * size + child, mask, NONE) - tl.load(complete + child, mask, 0.0)


@triton.jit
def root_scores(scores, complete, size, n, root):
    """Return the scores of the whole sentence under each root word."""
    sides = pairs(complete + root * size + 1, complete + root * size + n, root <= n)
    return _arc_score(scores, complete, size, 0, root, root <= n) + sides


@triton.jit
def _start(scores, complete, size, n, TILE: tl.constexpr):
    """Find each child's best score, and return their sum: NaN if an arc is NaN or +inf."""
    steps = tl.arange(0, TILE)
    shift = tl.zeros([TILE], tl.float64)
    for first_child in range(1, n + 1, TILE):
        child = first_child + steps
        best = tl.full([TILE], NONE, scores.dtype.element_ty)
        for first_head in range(0, n + 1, TILE):
            head = (first_head + steps)[:, None]
            is_arc = (head <= n) & (child <= n) & (head != child)
            arcs = tl.load(scores + head * size + child, is_arc, NONE)
            best = tl.maximum(best, tl.max(arcs, 0))
            shift += tl.sum(tl.where(arcs < float("inf"), 0.0, float("nan")), 0).to(tl.float64)
        tl.store(complete + child, _finite(best), child <= n)
        tl.store(complete + child * size + child, 0.0, child <= n)
        shift += _finite(best).to(tl.float64)
    return tl.sum(shift)


@triton.jit
def _close(scores, charts, size, head, end, mask, between, top, rest, BEST: tl.constexpr):
    """Write the arc head → end, and the complete span that it is the last term of."""
    complete, incomplete, _, spare = planes(charts, size)
    arc = between + _arc_score(scores, complete, size, head, end, mask)
    top, rest = _merge(arc, _single(end, arc, BEST), top, rest, BEST)
    tl.store(incomplete + head * size + end, arc, mask)
    tl.store(complete + head * size + end, _total(top, rest, BEST), mask)
    if BEST:
        tl.store(spare + head * size + end, rest, mask)


@triton.jit
def fill(scores, charts, size, n, TILE: tl.constexpr, BEST: tl.constexpr):
    """Returns the best root word (BEST) or log Z, and what was taken out of log Z."""
    complete, incomplete, middle, _ = planes(charts, size)
    steps = tl.arange(0, TILE)
    shift = _start(scores, complete, size, n, TILE)
    tl.debug_barrier()
    for width in range(1, n):
        for first_left in range(1, n - width + 1, TILE):
            left = first_left + steps
            right, is_span = left + width, left + width <= n
            left_row, right_row = (left * size)[:, None], (right * size)[:, None]
            top = tl.load(complete + right * size + left + 1, is_span, NONE)
            rest = _single(left, top, BEST)
            right_top, right_rest = tl.zeros_like(top) + NONE, tl.zeros_like(top)
            left_top, left_rest = right_top, right_rest
            for offset in range(1, width, TILE):
                first = left + offset
                k = first[:, None] + steps
                inner = is_span[:, None] & (k < right[:, None])
                terms = pairs(complete + left_row + k, complete + right_row + k + 1, inner)
                top, rest = _fold(top, rest, terms, first, BEST)
                terms = pairs(
                    incomplete + left_row + k, complete + k * size + right[:, None], inner
                )
                right_top, right_rest = _fold(right_top, right_rest, terms, first, BEST)
                terms = pairs(
                    incomplete + right_row + k, complete + k * size + left[:, None], inner
                )
                left_top, left_rest = _fold(left_top, left_rest, terms, first, BEST)
            between = _total(top, rest, BEST)
            tl.store(middle + left * size + right, rest if BEST else between, is_span)
            _close(scores, charts, size, left, right, is_span, between, right_top, right_rest, BEST)
            _close(scores, charts, size, right, left, is_span, between, left_top, left_rest, BEST)
        tl.debug_barrier()

    whole = tl.full([1], NONE, charts.dtype.element_ty)
    whole_rest = tl.zeros_like(whole) + 1
    for first_root in range(1, n + 1, TILE):
        roots = root_scores(scores, complete, size, n, first_root + steps)
        whole, whole_rest = _fold(whole, whole_rest, roots[None, :], first_root, BEST)
    return tl.sum(whole_rest if BEST else _total(whole, whole_rest, BEST)), shift
