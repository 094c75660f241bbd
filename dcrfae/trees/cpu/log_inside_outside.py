"""Inside-outside in log space: slower than `inside_outside.py`, but for any scores and length.

The chart is that of `eisner.py`, with log-sum-exp for max. The outside pass hands each span's
probability of being in the tree down to its parts, in proportion to their inside scores.
"""

from math import exp, log

import numpy as np
from numba import prange

from dcrfae.compiling import kernel
from dcrfae.trees.cpu.groups import side_of
from dcrfae.trees.cpu.lanes import Array


@kernel(inline="always")
def _log_sum(terms: Array, first: int, stop: int) -> float:
    best = -np.inf
    for k in range(first, stop):
        best = max(best, terms[k])
    if best == -np.inf or stop == first + 1:
        return best
    total = 0.0
    for k in range(first, stop):
        total += exp(terms[k] - best)
    return best + log(total)


@kernel()
def _inside(
    scores: Array, n: int, complete: Array, between: Array, terms: Array, valence: bool
) -> float:
    """Fill the chart and return log Z. incomplete[h, c] is between[h, c] + scores[h, c]."""
    for width in range(1, n):
        for left in range(1, n - width + 1):
            right = left + width
            for head, end in ((left, right), (right, left)):
                for k in range(left, right):
                    terms[k] = complete[left, k] + complete[right, k + 1]
                if valence:
                    column, opening = side_of(head, end)
                    terms[opening] += scores[head, column]
                between[head, end] = _log_sum(terms, left, right)
            for head, end, first in ((left, right, left + 1), (right, left, left)):
                for c in range(first, first + width):
                    terms[c] = between[head, c] + scores[head, c] + complete[c, end]
                complete[head, end] = _log_sum(terms, first, first + width)
    for root in range(1, n + 1):
        terms[root] = scores[0, root] + complete[root, 1] + complete[root, n]
    return float(_log_sum(terms, 1, n + 1))


@kernel()
def _outside(
    scores: Array,
    n: int,
    complete: Array,
    between: Array,
    log_z: float,
    spans: Array,
    arcs: Array,
    valence: bool,
) -> None:
    """Add the probabilities of complete spans to `spans`, and those of arcs to `arcs`."""
    for root in range(1, n + 1):
        arcs[0, root] = exp(scores[0, root] + complete[root, 1] + complete[root, n] - log_z)
        spans[root, 1] += arcs[0, root]
        spans[root, n] += arcs[0, root]
    for width in range(n - 1, 0, -1):
        for left in range(1, n - width + 1):
            right = left + width
            for head, end, first in ((left, right, left + 1), (right, left, left)):
                if spans[head, end] > 0:
                    for c in range(first, first + width):
                        term = between[head, c] + scores[head, c] + complete[c, end]
                        share = spans[head, end] * exp(term - complete[head, end])
                        arcs[head, c] += share
                        spans[c, end] += share
                column, opening = side_of(head, end)
                for k in range(left, right if arcs[head, end] > 0 else left):
                    term = complete[left, k] + complete[right, k + 1] - between[head, end]
                    opens = valence and k == opening
                    share = arcs[head, end] * exp(term + scores[head, column] if opens else term)
                    arcs[head, column] += share * opens
                    spans[left, k] += share
                    spans[right, k + 1] += share


@kernel(nogil=True, error_model="numpy")
def run(
    scores: Array,
    lengths: Array,
    order: Array,
    log_z: Array,
    marginals: Array,
    valence: bool,
    first: int,
    step: int,
) -> None:
    size = lengths[order[0]] + 1
    complete, between = np.zeros((size, size)), np.zeros((size, size))
    spans, arcs = np.zeros((size, size)), np.zeros((size, size))
    terms = np.zeros(size)
    for b in order[first::step]:
        n = lengths[b]
        total = _inside(scores[b], n, complete, between, terms, valence)
        log_z[b] = total
        if len(marginals) == 0 or total == -np.inf:
            continue
        _outside(scores[b], n, complete, between, total, spans, arcs, valence)
        for head in range(n + 1):
            for child in range(n + 1):
                marginals[b, head, child] = arcs[head, child]
                spans[head, child] = arcs[head, child] = 0.0


@kernel(nogil=True, parallel=True)
def run_threaded(
    scores: Array,
    lengths: Array,
    order: Array,
    log_z: Array,
    marginals: Array,
    valence: bool,
    threads: int,
) -> None:
    for thread in prange(threads):
        run(scores, lengths, order, log_z, marginals, valence, np.int64(thread), threads)
