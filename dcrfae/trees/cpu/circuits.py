"""The sums over trees of n words, as tables for `circuit.py`.

Their cells are planes of `[head, child]`, the first of which holds the scores.
"""

from collections.abc import Iterator
from functools import lru_cache

from dcrfae.core.arrays import Array
from dcrfae.trees.cpu.circuit import Circuit, CircuitOf, Node, tabulate
from dcrfae.trees.cpu.fragment_chart import last_children


@lru_cache(maxsize=128)
def projective(n: int) -> Circuit:
    """Eisner's (1996) algorithm, with valence in the scores as `trees/valence.py` lays it out."""
    return tabulate(_eisner(n), 5 * (n + 1) ** 2)


@lru_cache(maxsize=128)
def nonprojective(n: int) -> Circuit:
    """Build the circuit of `trees/matrix_tree.py`.

    Some allowed tree must have word 1 as its root.
    """
    return tabulate(_elimination(n), 5 * (n + 1) ** 2)


def within_fragments(fragments: Array, loose: bool) -> CircuitOf:
    """Build `projective` for one sentence, as `fragment_chart.py` limits it.

    Cell 0 must hold -inf.
    """
    return lambda n: tabulate(_eisner(n, fragments, loose), 5 * (n + 1) ** 2)


def _eisner(n: int, fragments: Array | None = None, loose: bool = False) -> Iterator[Node]:
    """`growing[h, e]` is h with its dependents as far as word e; `complete` adds its valence."""
    size = n + 1
    scores, between, incomplete, growing, complete = range(0, 5 * size**2, size**2)
    for left in range(n - 1, 0, -1):
        for right in range(left + 1, size):
            width = right - left
            for head, end, step, side in ((left, right, 1, left), (right, left, -1, 0)):
                row, span = head * size, head * size + end
                # between[h, e] = Σ_k growing[h, k] · complete[e, the word after k]
                inner = complete + end * size + head + step
                yield Node(between + span, growing + row + head, inner, width, step, step)
                yield Node(incomplete + span, scores + span, between + span)
                # growing[h, e] = Σ_c incomplete[h, c] · complete[c, e]
                count = width
                if fragments is not None:
                    count = len(range(*last_children(fragments, n, head, end, loose)))
                if count:
                    nearest = end - (count - 1) * step
                    arc, outer = incomplete + row + nearest, complete + nearest * size + end
                    yield Node(growing + span, arc, outer, count, step, step * size)
                else:
                    yield Node(growing + span, scores, scores)
                yield Node(complete + span, growing + span, scores + row + side)
    # Z = Σ_r scores[0, r] · complete[r, 1] · complete[r, n]
    for root in range(1, size):
        yield Node(incomplete + root, scores + root, complete + root * size + 1)
    yield Node(complete, incomplete + 1, complete + size + n, n, 1, size)


def _elimination(n: int) -> Iterator[Node]:
    """Words n down to 2 are taken out. `reduced[h, c]` is the arc once only h and c remain."""
    size = n + 1
    scores, paths, reduced, share, rest = range(0, 5 * size**2, size**2)
    pivot, product, zero = rest, rest + size, rest
    for k in range(n, 0, -1):
        into, out_of = [(h, k) for h in range(k)], [(k, c) for c in range(1, k)]
        for head, child in into + out_of:
            arc = head * size + child
            if k == n:
                yield Node(reduced + arc, scores + arc, zero)
                continue
            # reduced[h, c] = scores[h, c] + Σ_{j > k} share[h, j] · reduced[j, c]
            first, second = share + head * size + k + 1, reduced + (k + 1) * size + child
            yield Node(paths + arc, first, second, n - k, 1, size)
            yield Node(reduced + arc, scores + arc, zero, 2, paths - scores)
        if k > 1:
            # pivot[k] = Σ_{0 < h < k} reduced[h, k];  share[h, k] = reduced[h, k] / pivot[k]
            yield Node(pivot + k, reduced + size + k, zero, k - 1, size)
            for head in range(k):
                yield Node(share + head * size + k, reduced + head * size + k, pivot + k, sign=-1)
            yield Node(product + k - 1, product + k, pivot + k)
    yield Node(product, product + 1, reduced + 1)  # Z = Π_k pivot[k] · reduced[0, 1]
