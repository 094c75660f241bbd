"""The best tree of the chart of `fragment_chart.py`."""

import numpy as np

from dcrfae.core.arrays import Array
from dcrfae.core.compiling import kernel
from dcrfae.core.threads import Thread, forked
from dcrfae.trees.cpu.fragment_chart import fill, last_children, splits


@kernel()
def _largest(terms: Array, first: int, stop: int) -> int:
    """With no terms it returns `first`, so that a forbidden span still gives a tree."""
    chosen = first
    for k in range(first + 1, stop):
        if terms[k] > terms[chosen]:
            chosen = k
    return chosen


@kernel()
def _read_tree(
    scores: Array, n: int, fragments: Array, loose: bool, chart: Array, terms: Array, heads: Array
) -> None:
    complete, between = chart[0], chart[1]
    root = _largest(terms, 1, n + 1)
    spans = [(root, 1), (root, n)]  # those still to open, as (head, end)
    while spans:
        head, end = spans.pop()
        if head == end:
            continue
        first, stop = last_children(fragments, n, head, end, loose)
        for c in range(first, stop):
            terms[c] = between[head, c] + scores[head, c] + complete[c, end]
        child = _largest(terms, first, stop)
        heads[child] = head
        left, right = splits(scores, complete, head, child, terms)
        split = _largest(terms, left, right)
        spans.append((child, end))
        spans.append((left, split))
        spans.append((right, split + 1))


@kernel(nogil=True)
def run(
    scores: Array,
    lengths: Array,
    order: Array,
    heads: Array,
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
        fill(scores[b], lengths[b], fragments[b], loose, np.bool_(True), chart, terms)
        _read_tree(scores[b], lengths[b], fragments[b], loose, chart, terms, heads[b])
