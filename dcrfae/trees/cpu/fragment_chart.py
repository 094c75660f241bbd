"""Eisner's chart, over the trees that obey the sprawl or the loose constraint.

`fragments[word]` is equal for the words between two marks, and `C[h, e]` is head h with all its
dependents on one side as far as word e. `trees/fragments.py` defines the constraints.

Sprawl forbids C[h, e] where e is in another fragment than h, and is not that fragment's far end.
A path into a fragment enters at its one head, which has the whole fragment under it, so no tree
that obeys has such a span. And without such spans, a word whose head is outside its fragment has
the whole fragment under it, which is true of one word at most.

Loose also forbids the term I[h, c] + C[c, e] of C[h, e] where c is in the fragment of h and e is
not: there, a word that is not the fragment's head reaches out of it.
"""

from math import exp, log

import numpy as np

from dcrfae.core.arrays import Array
from dcrfae.core.compiling import kernel
from dcrfae.trees.cpu.groups import side_of


@kernel(inline="always")
def last_children(fragments: Array, n: int, head: int, end: int, loose: bool) -> tuple[int, int]:
    """The range of the c in C[head, end] = Σ_c I[head, c] · C[c, end]; empty if it is forbidden."""
    step = 1 if end > head else -1
    nearest = head + step
    if fragments[end] != fragments[head]:
        if 1 <= end + step <= n and fragments[end + step] == fragments[end]:
            return end, end
        while loose and fragments[nearest] == fragments[head]:
            nearest += step
    return min(nearest, end), max(nearest, end) + 1


@kernel(inline="always")
def splits(scores: Array, complete: Array, head: int, child: int, terms: Array) -> tuple[int, int]:
    """terms[k] = C[left, k] + C[right, k + 1], with valence where this child is a side's first."""
    left, right = min(head, child), max(head, child)
    for k in range(left, right):
        terms[k] = complete[left, k] + complete[right, k + 1]
    column, opening = side_of(head, child)
    terms[opening] += scores[head, column]
    return left, right


@kernel(inline="always")
def _total(terms: Array, first: int, stop: int, best: bool) -> float:
    top = -np.inf
    for k in range(first, stop):
        top = max(top, terms[k])
    if best or top == -np.inf:
        return top
    total = 0.0
    for k in range(first, stop):
        if terms[k] > -np.inf:
            total += exp(terms[k] - top)
    return top + log(total)


@kernel()
def fill(
    scores: Array, n: int, fragments: Array, loose: bool, best: bool, chart: Array, terms: Array
) -> float:
    """Returns log Z or, with `best`, the highest score; `terms` is left with each root's share.

    I[h, c] is between[h, c] + scores[h, c].
    """
    complete, between = chart[0], chart[1]
    for left in range(n - 1, 0, -1):
        for right in range(left + 1, n + 1):
            for head, end in ((left, right), (right, left)):
                first, stop = splits(scores, complete, head, end, terms)
                between[head, end] = _total(terms, first, stop, best)
                first, stop = last_children(fragments, n, head, end, loose)
                for c in range(first, stop):
                    terms[c] = between[head, c] + scores[head, c] + complete[c, end]
                complete[head, end] = _total(terms, first, stop, best)
    for root in range(1, n + 1):
        terms[root] = scores[0, root] + complete[root, 1] + complete[root, n]
    return float(_total(terms, 1, n + 1, best))
