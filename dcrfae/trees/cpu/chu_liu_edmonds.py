"""The Chu-Liu-Edmonds algorithm for the best tree with one root, in Tarjan's quadratic form.

Root arcs are left aside until all words have been contracted into one node, and only then is one
chosen. That is what the plain algorithm would do if root arcs had a huge penalty, so the tree is
the best of those with one root. Nodes 1..n are the words, and later ones are cycles.
"""

import numpy as np

from dcrfae.core.arrays import Array
from dcrfae.core.compiling import kernel
from dcrfae.core.threads import Thread, forked


@kernel()
def _copy_scores(scores: Array, n: int, incoming: Array, entry: Array) -> None:
    """A forbidden arc gets a finite score, so low that a tree avoids it if it can."""
    is_whole = True
    for child in range(1, n + 1):
        for head in range(n + 1):
            score = incoming[child, head] = scores[head, child]
            entry[child, head] = child
            is_whole &= (score > -np.inf) | (head == child)
    if is_whole:
        return
    least, most = 0.0, 0.0
    for child in range(1, n + 1):
        for head in range(n + 1):
            if head != child and incoming[child, head] > -np.inf:
                least, most = min(least, incoming[child, head]), max(most, incoming[child, head])
    floor = least - n * (most - least) - 1
    for child in range(1, n + 1):
        for head in range(n + 1):
            if not incoming[child, head] > floor:
                incoming[child, head] = floor


@kernel(inline="always")
def _best_head(n: int, node: int, incoming: Array, owner: Array) -> int:
    """Return the first of the best words outside the node, or 0 if it holds them all."""
    row, best = np.uint64(node), -np.inf
    for word in range(n):  # this loop has no branch, and the next only one that is hard to predict
        gain = incoming[row, word + 1]
        best = max(best, gain if owner[word + 1] != node else -np.inf)
    for word in range(n):
        if (owner[word + 1] != node) & (not incoming[row, word + 1] < best):
            return word + 1
    return 0


@kernel()
def _contract(n: int, incoming: Array, entry: Array, tables: Array) -> int:
    """Follow best heads, merging each cycle that closes. Returns the node that holds all words.

    `incoming[node, h]` is the gain of heading the node by word h, which would enter it at word
    `entry[node, h]`.
    """
    owner, chosen, parent, path = tables[0], tables[1], tables[2], tables[3]
    for word in range(1, n + 1):
        owner[word], chosen[word], parent[word] = word, 0, 0
    node, last, depth = 1, n, 0
    while True:
        head = _best_head(n, node, incoming, owner)
        if not head:
            return node
        chosen[node], path[depth] = head, node
        depth += 1
        node = owner[head]
        if not chosen[node]:
            continue
        last += 1
        chosen[last] = parent[last] = member = 0
        while member != node:
            is_first, depth = member == 0, depth - 1
            member = path[depth]
            parent[member], lost = last, incoming[member, chosen[member]]
            ours, theirs = np.uint64(last), np.uint64(member)
            for word in range(n + 1):
                gain, before = incoming[theirs, word] - lost, incoming[ours, word]
                is_better = is_first | (gain > before)
                new, old = entry[theirs, word], entry[ours, word]
                incoming[ours, word] = gain if is_better else before
                entry[ours, word] = new if is_better else old
        for word in range(n):
            own = owner[word + 1]
            owner[word + 1] = own + (last - own) * (parent[np.uint64(own)] == last)
        node = last


@kernel()
def _expand(top: int, entry: Array, tables: Array, heads: Array) -> None:
    """Expand cycles from the outside in.

    An entering arc replaces the arcs of the nodes it enters.
    """
    chosen, parent = tables[1], tables[2]
    for node in range(top, 0, -1):
        if chosen[node] >= 0:
            inner = entry[node, chosen[node]]
            heads[inner] = chosen[node]
            while inner != node:
                chosen[inner], inner = -1, parent[inner]


@kernel(inline="always")
def workspace(size: int) -> tuple[Array, Array, Array]:
    """Allocate the arrays for sentences of fewer than `size` words."""
    incoming, entry = np.zeros((2 * size, size)), np.zeros((2 * size, size), np.int64)
    return incoming, entry, np.zeros((4, 2 * size), np.int64)


@kernel(inline="always")
def best_tree(scores: Array, n: int, space: tuple[Array, Array, Array], heads: Array) -> None:
    incoming, entry, tables = space
    _copy_scores(scores, n, incoming, entry)
    _expand(_contract(n, incoming, entry, tables), entry, tables, heads)


@kernel(nogil=True)
def run(scores: Array, lengths: Array, order: Array, heads: Array, thread: Thread) -> None:
    if forked(thread):
        return
    first, step, _ = thread
    space = workspace(scores.shape[1])
    for row in order[first::step]:
        best_tree(scores[row], lengths[row], space, heads[row])
