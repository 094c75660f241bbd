"""The k best trees whose arcs may cross, by Lawler's (1972) partition around Chu-Liu-Edmonds.

Once the best tree of a set is found, the rest of the set falls into n parts: part c keeps that
tree's heads for the words before c, and changes the head of c. The next tree is the best of all
parts so far. That takes O(k·n³).
"""

import numpy as np

from dcrfae.core.arrays import Array
from dcrfae.core.compiling import kernel
from dcrfae.trees.cpu.best_derivations import best_candidate
from dcrfae.trees.cpu.chu_liu_edmonds import best_tree, workspace


def top_k(scores: Array, lengths: Array, k: int) -> Array:
    """Return `[batch, k, n + 1]`, with -1 once the trees run out.

    Every sentence must have a tree.
    """
    heads = np.full((len(scores), k, scores.shape[1]), -1, np.int64)
    for row, n in enumerate(lengths):
        _search(scores[row], n, heads[row])
    return heads


@kernel()
def _keep_only(scores: Array, head: int, child: int) -> None:
    for other in range(len(scores)):
        if other != head:
            scores[other, child] = -np.inf


@kernel(nogil=True)
def _search(scores: Array, n: int, heads: Array) -> None:
    """`candidates[rank, c]` is the best score in part c of the set that gave the tree `rank`."""
    k, space, trial = len(heads), workspace(n + 1), np.zeros(n + 1, np.int64)
    candidates, leaders = np.full((k, n + 1), -np.inf), np.zeros(k, np.int64)
    parents, turns = np.zeros(k, np.int64), np.ones(k, np.int64)
    for rank in range(k):
        if rank:
            parent, turn = best_candidate(candidates, leaders, rank)
            if candidates[parent, turn] == -np.inf:
                return
            parents[rank], turns[rank], candidates[parent, turn] = parent, turn, -np.inf
            leaders[parent] = candidates[parent].argmax()
        part, descendant = scores.copy(), rank
        while descendant:
            parent, turn = parents[descendant], turns[descendant]
            part[heads[parent, turn], turn], descendant = -np.inf, parent
        for word in range(1, turns[rank]):
            _keep_only(part, heads[parents[rank], word], word)
        heads[rank] = 0
        best_tree(part, n, space, heads[rank])
        if rank == k - 1:
            return
        for word in range(turns[rank], n + 1):
            head = heads[rank, word]
            part[head, word] = -np.inf
            best_tree(part, n, space, trial)
            candidates[rank, word] = 0.0
            for child in range(1, n + 1):
                candidates[rank, word] += part[trial[child], child]
            part[head, word] = scores[head, word]
            _keep_only(part, head, word)
        leaders[rank] = candidates[rank].argmax()
