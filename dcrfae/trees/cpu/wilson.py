"""Exact samples of trees whose arcs may cross, by Wilson's (1996) loop-erased random walks.

The root word is drawn first, from its marginal, as Stanojević (2022) shows that it must be. Walks
from child to head then join the other words to it. A heavy cycle can hold a walk for an
exponential time. So after O(n³) steps all walks are dropped, the head of the word where the last
one stood is drawn from its exact marginal, and they start again. This adds no bias, because the
tree that the walks would give is independent of the number of their steps.
"""

import numpy as np

from dcrfae.core.arrays import Array
from dcrfae.core.compiling import kernel

_FREE = -1  # a word whose head is not yet drawn


def sample(
    scores: Array, lengths: Array, roots: Array, count: int, random: np.random.Generator
) -> Array:
    """`[batch, count, n + 1]`. `roots[b, word]` is the marginal of each arc from the root."""
    heads = np.zeros((len(scores), count, scores.shape[1]), np.int64)
    for row, n in enumerate(lengths):
        incoming = np.ascontiguousarray(scores[row, 1 : n + 1, 1 : n + 1].T)
        np.fill_diagonal(incoming, -np.inf)
        _run(incoming, roots[row, 1 : n + 1], random, heads[row])
    return heads


@kernel()
def _cumulative(log_weights: Array) -> Array:
    top, total, sums = log_weights.max(), 0.0, np.zeros(len(log_weights))
    for i in range(len(sums)):
        total = sums[i] = total + np.exp(log_weights[i] - top)
    return sums


@kernel(inline="always")
def _draw(sums: Array, uniform: float) -> int:
    """Draw an index in proportion to the weights whose running sums these are."""
    point, low, high = uniform * sums[-1], 0, len(sums) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if point < sums[middle] else (middle + 1, high)
    return low


@kernel()
def _walk(sums: Array, root: int, fixed: Array, random: np.random.Generator, heads: Array) -> int:
    """Write each word's head. Returns _FREE, or the last free word met if the steps run out."""
    n, last = len(sums), _FREE
    steps, in_tree = n * (n * n // 8 + 4), np.zeros(n, np.bool_)
    in_tree[root] = True
    for start in range(n):
        word = start
        while not in_tree[word]:
            if fixed[word] == _FREE:
                last, steps = word, steps - 1
                if not steps:
                    return last
                heads[word] = _draw(sums[word], random.random())
            else:
                heads[word] = fixed[word]
            word = heads[word]
        word = start
        while not in_tree[word]:
            in_tree[word], word = True, heads[word]
    return _FREE


@kernel()
def _head_weights(incoming: Array, root: int, fixed: Array, child: int) -> Array:
    """log of w[h → child] · P(a walk from h meets the root word before the child), for each h.

    The other words are taken out as in `trees/matrix_tree.py`, which never subtracts.
    """
    n = len(incoming)
    moves, left = incoming.copy(), np.ones(n, np.bool_)
    for word in range(n):
        if fixed[word] != _FREE:
            moves[word] = -np.inf
            moves[word, fixed[word]] = 0.0
    for k in range(n):
        if k in (root, child):
            continue
        left[k], pivot = False, -np.inf
        for head in range(n):
            moves[k, head] = moves[k, head] if left[head] else -np.inf
            pivot = np.logaddexp(pivot, moves[k, head])
        for head in range(n):
            moves[k, head] -= pivot
            if moves[k, head] > -np.inf:
                for word in range(k + 1, n):
                    through = moves[word, k] + moves[k, head]
                    moves[word, head] = np.logaddexp(moves[word, head], through)
    escape = np.full(n, -np.inf)
    escape[root] = 0.0
    for k in range(n - 1, -1, -1):
        if not left[k]:
            for head in range(n):
                escape[k] = np.logaddexp(escape[k], moves[k, head] + escape[head])
    for head in range(n):
        escape[head] += incoming[child, head]
    return escape


@kernel(nogil=True)
def _run(incoming: Array, roots: Array, random: np.random.Generator, trees: Array) -> None:
    """Here words count from 0, and `incoming[child, head]` has no root."""
    n = len(incoming)
    root_sums, sums = roots.cumsum(), np.zeros((n, n))
    fixed, heads = np.zeros(n, np.int64), np.zeros(n, np.int64)
    for word in range(n):
        for head, total in enumerate(_cumulative(incoming[word])):
            sums[word, head] = total
    for tree in trees:
        root, fixed[:] = _draw(root_sums, random.random()), _FREE
        stuck = _walk(sums, root, fixed, random, heads)
        while stuck != _FREE:
            weights = _head_weights(incoming, root, fixed, stuck)
            fixed[stuck] = _draw(_cumulative(weights), random.random())
            stuck = _walk(sums, root, fixed, random, heads)
        for word in range(n):
            tree[word + 1] = 0 if word == root else heads[word] + 1
