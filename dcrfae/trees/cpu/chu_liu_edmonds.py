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
        best, head = -np.inf, 0
        for word in range(1, n + 1):
            if owner[word] != node and (incoming[node, word] > best or not head):
                best, head = incoming[node, word], word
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
            for word in range(n + 1):
                gain = incoming[member, word] - lost
                if is_first or gain > incoming[last, word]:
                    incoming[last, word], entry[last, word] = gain, entry[member, word]
        for word in range(1, n + 1):
            if parent[owner[word]] == last:
                owner[word] = last
        node = last


@kernel()
def _expand(top: int, entry: Array, tables: Array, heads: Array) -> None:
    """From the outside in: an arc that enters a cycle replaces the arcs of the nodes it enters."""
    chosen, parent = tables[1], tables[2]
    for node in range(top, 0, -1):
        if chosen[node] >= 0:
            inner = entry[node, chosen[node]]
            heads[inner] = chosen[node]
            while inner != node:
                chosen[inner], inner = -1, parent[inner]


@kernel(inline="always")
def workspace(size: int) -> tuple[Array, Array, Array]:
    """For sentences of fewer than `size` words."""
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
