"""Inside-outside in log space: slower than `inside_outside.py`, but for any scores and length.

The chart is that of `eisner.py`, with log-sum-exp for max. The outside pass hands each span's
probability of being in the tree down to its parts, in proportion to their inside scores.
"""

from math import exp, log

import numpy as np

from dcrfae.core.arrays import Array
from dcrfae.core.compiling import kernel
from dcrfae.core.threads import Thread, forked
from dcrfae.trees.cpu.groups import side_of
from dcrfae.trees.cpu.lanes import LANES, load, store
from dcrfae.trees.cpu.lanes import exp as exp_of_lanes

_LONG = 300  # longer sentences use vector instructions for exp, whose last bits differ


@kernel()
def _exponentiate(terms: Array, first: int, stop: int, n: int) -> None:
    """Exponentiate the terms in place. Those beside them may change too."""
    if n > _LONG:
        blocks = terms.reshape(-1, 1, LANES)
        for block in range(first // LANES, (stop - 1) // LANES + 1):
            store(blocks, block, 0, exp_of_lanes(load(blocks, block, 0)))
    else:
        for k in range(first, stop):
            terms[k] = exp(terms[k])


@kernel(inline="always")
def _log_sum(terms: Array, first: int, stop: int, n: int) -> float:
    best = -np.inf
    for k in range(first, stop):
        best = max(best, terms[k])
    if best == -np.inf or stop == first + 1:
        return best
    for k in range(first, stop):
        terms[k] -= best
    _exponentiate(terms, first, stop, n)
    total = 0.0
    for k in range(first, stop):
        total += terms[k]
    return best + log(total)


@kernel()
def _inside(scores: Array, n: int, chart: Array, terms: Array, valence: bool) -> float:
    """Fill the chart and return log Z. incomplete[h, c] is between[h, c] + scores[h, c]."""
    complete, by_end, between = chart[0], chart[1], chart[2]
    for left in range(n - 1, 0, -1):
        for right in range(left + 1, n + 1):
            for head, end in ((left, right), (right, left)):
                for k in range(left, right):
                    terms[k] = complete[left, k] + complete[right, k + 1]
                if valence:
                    column, opening = side_of(head, end)
                    terms[opening] += scores[head, column]
                between[head, end] = _log_sum(terms, left, right, n)
            for head, end, first in ((left, right, left + 1), (right, left, left)):
                stop = first + right - left
                for c in range(first, stop):
                    terms[c] = between[head, c] + scores[head, c] + by_end[end, c]
                complete[head, end] = by_end[end, head] = _log_sum(terms, first, stop, n)
    for root in range(1, n + 1):
        terms[root] = scores[0, root] + complete[root, 1] + complete[root, n]
    return float(_log_sum(terms, 1, n + 1, n))


@kernel()
def _outside(
    scores: Array,
    n: int,
    chart: Array,
    terms: Array,
    log_z: float,
    spans: Array,
    arcs: Array,
    valence: bool,
) -> None:
    """Add the probabilities of complete spans to `spans`, and those of arcs to `arcs`."""
    complete, by_end, between = chart[0], chart[1], chart[2]
    for root in range(1, n + 1):
        arcs[0, root] = exp(scores[0, root] + complete[root, 1] + complete[root, n] - log_z)
        spans[root, 1] += arcs[0, root]
        spans[root, n] += arcs[0, root]
    for width in range(n - 1, 0, -1):
        for left in range(1, n - width + 1):
            right = left + width
            for head, end, first in ((left, right, left + 1), (right, left, left)):
                span, whole = spans[head, end], complete[head, end]
                if span > 0:
                    for c in range(first, first + width):
                        terms[c] = between[head, c] + scores[head, c] + by_end[end, c] - whole
                    _exponentiate(terms, first, first + width, n)
                    for c in range(first, first + width):
                        arcs[head, c] += span * terms[c]
                        spans[c, end] += span * terms[c]
                arc, whole = arcs[head, end], between[head, end]
                if arc > 0:
                    column, opening = side_of(head, end)
                    for k in range(left, right):
                        terms[k] = complete[left, k] + complete[right, k + 1] - whole
                    if valence:
                        terms[opening] += scores[head, column]
                    _exponentiate(terms, left, right, n)
                    if valence:
                        arcs[head, column] += arc * terms[opening]
                    for k in range(left, right):
                        spans[left, k] += arc * terms[k]
                        spans[right, k + 1] += arc * terms[k]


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
    size = lengths[order[0]] + 1
    chart = np.zeros((3, size, size))
    spans, arcs = np.zeros((size, size)), np.zeros((size, size))
    terms = np.zeros((size // LANES + 1) * LANES)
    for b in order[first::step]:
        n = lengths[b]
        total = _inside(scores[b], n, chart, terms, valence)
        log_z[b] = total
        if len(marginals) == 0 or total == -np.inf:
            continue
        _outside(scores[b], n, chart, terms, total, spans, arcs, valence)
        for head in range(n + 1):
            for child in range(n + 1):
                marginals[b, head, child] = arcs[head, child]
                spans[head, child] = arcs[head, child] = 0.0
