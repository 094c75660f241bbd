"""A projective tree as a walk down Eisner's circuit that chooses one term of each node it meets."""

from typing import NamedTuple

import numpy as np

from dcrfae.core.arrays import Array
from dcrfae.core.compiling import kernel
from dcrfae.trees.cpu.circuit import operands


class Walk(NamedTuple):
    size: int  # of the circuit's scores: its words and the root
    node_of: Array  # by cell: the node that writes it, or -1
    stack: Array  # the nodes still to choose at; the caller keeps their number
    terms: Array  # those of the node in hand


@kernel()
def new_walk(nodes: Array, cells: int, size: int) -> Walk:
    node_of = np.full(cells, -1)
    for node in range(len(nodes)):
        node_of[nodes[node, 0]] = node
    return Walk(size, node_of, np.zeros(4 * size, np.int64), np.zeros(size))


@kernel(inline="always")
def read_terms(walk: Walk, nodes: Array, node: int, values: Array, lane: int) -> None:
    for i in range(nodes[node, 3]):
        first, second = operands(nodes, node, i)
        walk.terms[i] = values[0, first, lane] + values[0, second, lane]


@kernel(inline="always")
def take(walk: Walk, depth: int, nodes: Array, node: int, i: int, n: int, heads: Array) -> int:
    """Choose term i: note its arc, and put its nodes on the stack. Returns the new depth."""
    for cell in operands(nodes, node, i):
        if walk.node_of[cell] >= 0:
            walk.stack[depth] = walk.node_of[cell]
            depth += 1
        elif cell < walk.size**2:
            head, child = divmod(cell, walk.size)
            if 0 < child <= n and child != head:  # neither valence nor padding
                heads[child] = head
    return depth
