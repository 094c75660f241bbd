"""A dynamic program written down as a table, and its values in log space, a sentence to a lane.

All its numbers lie in one row of cells, which begins with the scores. A node of the table is

    cells[target] = log Σ_i exp(cells[first + i·first_step] + sign·cells[second + i·second_step])

for i below `count`. Nodes come in the order of evaluation, and the last is log Z. A cell that no
node writes holds 0. So one kernel serves both kinds of tree, whatever the size of the scores.
"""

from collections.abc import Callable, Iterable, Iterator
from math import log
from typing import NamedTuple

import numpy as np

from dcrfae.core.arrays import Array
from dcrfae.core.compiling import kernel
from dcrfae.trees.cpu.lanes import LANES, Lanes, exp, if_greater, load, maximum, splat, store


class Node(NamedTuple):
    target: int
    first: int
    second: int
    count: int = 1  # type: ignore[assignment]
    first_step: int = 0
    second_step: int = 0
    sign: int = 1


class Circuit(NamedTuple):
    nodes: Array  # [nodes, the fields of Node]
    cells: int  # how many there are


CircuitOf = Callable[[int], Circuit]  # for this many words


def tabulate(nodes: Iterable[Node], cells: int) -> Circuit:
    return Circuit(np.fromiter(nodes, np.dtype((np.int32, len(Node._fields)))), cells)


def groups(lengths: Array) -> Iterator[tuple[Array, int]]:
    """Return the rows of up to LANES sentences of similar lengths, and the greatest of those."""
    order = (-lengths).argsort(kind="stable")
    for start in range(0, len(order), LANES):
        yield order[start : start + LANES], int(lengths[order[start]])


@kernel()
def gather(grids: Array, lengths: Array, rows: Array, chart: Array, absent: float) -> None:
    """Start `chart[0]` with the sentences' `[head, child]` grids, each as long as the first.

    A shorter sentence goes on as a chain of words with one arc each, scored 0, which leaves its
    distribution as it was. Their other arcs are given the value `absent`.
    """
    size = lengths[rows[0]] + 1
    for lane, row in enumerate(rows):
        n = lengths[row]
        for head in range(size):
            for child in range(size):
                is_arc = head <= n and child <= n
                chart[0, head * size + child, lane] = grids[row, head, child] if is_arc else absent
        for head in range(n, size - 1):
            chart[0, head * size + head + 1, lane] = 0.0
            chart[0, head * size + head, lane] = 0.0  # the valence of its right side


@kernel(inline="always")
def operands(nodes: Array, node: int, i: int) -> tuple[int, int]:
    """Return the two cells of a node's term i."""
    return nodes[node, 1] + i * nodes[node, 4], nodes[node, 2] + i * nodes[node, 5]


@kernel()
def term(chart: Array, nodes: Array, node: int, i: int) -> Lanes:
    first, second = operands(nodes, node, i)
    return load(chart, 0, first) + splat(nodes[node, 6]) * load(chart, 0, second)


@kernel()
def finite(value: Lanes) -> Lanes:
    """0 for -inf, which can then be subtracted."""
    return if_greater(value, splat(-np.inf), value, splat(0.0))


@kernel()
def evaluate(nodes: Array, values: Array, best: bool) -> None:
    """Fill `values[0]`; with `best`, by the largest term of each node rather than their sum."""
    for node in range(len(nodes)):
        target, count = nodes[node, 0], nodes[node, 3]
        top = term(values, nodes, node, 0)
        for i in range(1, count):
            top = maximum(term(values, nodes, node, i), top)
        if best or count == 1:
            store(values, 0, target, top)
            continue
        top, total = finite(top), splat(0.0)
        for i in range(count):
            total = total + exp(term(values, nodes, node, i) - top)
        store(values, 0, target, total)
        for lane in range(LANES):
            values[0, target, lane] = log(values[0, target, lane])
        store(values, 0, target, top + load(values, 0, target))
