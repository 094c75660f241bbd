"""log Z and the marginals of the chart of `fragment_chart.py`.

The outside pass hands each span's probability of being in the tree down to its parts, in
proportion to their inside scores.
"""

from math import exp

import numpy as np

from dcrfae.core.arrays import Array
from dcrfae.core.compiling import kernel
from dcrfae.core.threads import Thread, forked
from dcrfae.trees.cpu.fragment_chart import fill, last_children, splits
from dcrfae.trees.cpu.groups import side_of


@kernel()
def _outside(
    scores: Array,
    n: int,
    fragments: Array,
    loose: bool,
    chart: Array,
    terms: Array,
    log_z: float,
    arcs: Array,
) -> None:
    """`spans` has the probabilities of complete spans, and `arcs` gets those of arcs."""
    complete, between, spans = chart[0], chart[1], np.zeros((n + 1, n + 1))
    for root in range(1, n + 1):
        arcs[0, root] = exp(terms[root] - log_z)
        spans[root, 1] += arcs[0, root]
        spans[root, n] += arcs[0, root]
    for width in range(n - 1, 0, -1):
        for left in range(1, n - width + 1):
            right = left + width
            for head, end in ((left, right), (right, left)):
                if spans[head, end] > 0:
                    first, stop = last_children(fragments, n, head, end, loose)
                    for c in range(first, stop):
                        term = between[head, c] + scores[head, c] + complete[c, end]
                        share = spans[head, end] * exp(term - complete[head, end])
                        arcs[head, c] += share
                        spans[c, end] += share
                if arcs[head, end] > 0:
                    splits(scores, complete, head, end, terms)
                    column, opening = side_of(head, end)
                    for k in range(left, right):
                        share = arcs[head, end] * exp(terms[k] - between[head, end])
                        spans[left, k] += share
                        spans[right, k + 1] += share
                        if k == opening:
                            arcs[head, column] += share


@kernel(nogil=True)
def run(
    scores: Array,
    lengths: Array,
    order: Array,
    log_z: Array,
    marginals: Array,
    fragments: Array,
    loose: bool,
    thread: Thread,
) -> None:
    if forked(thread):
        return
    first, step, _ = thread
    size = scores.shape[1]
    chart, terms = np.zeros((2, size, size)), np.zeros(size)
    for b in order[first::step]:
        n = lengths[b]
        log_z[b] = fill(scores[b], n, fragments[b], loose, np.bool_(False), chart, terms)
        if len(marginals) and log_z[b] > -np.inf:
            _outside(scores[b], n, fragments[b], loose, chart, terms, log_z[b], marginals[b])
