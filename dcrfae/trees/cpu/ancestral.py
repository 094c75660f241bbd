"""Exact samples of projective trees: each node's term is drawn in proportion to its weight."""

from math import exp

import numpy as np

from dcrfae.core.arrays import Array
from dcrfae.core.compiling import kernel
from dcrfae.trees.cpu import circuits
from dcrfae.trees.cpu.circuit import CircuitOf, evaluate, gather, groups
from dcrfae.trees.cpu.derivations import new_walk, read_terms, take
from dcrfae.trees.cpu.lanes import LANES


def sample(
    scores: Array,
    lengths: Array,
    count: int,
    random: np.random.Generator,
    circuit_of: CircuitOf = circuits.projective,
) -> Array:
    """`[batch, count, n + 1]`. Every sentence must have a tree."""
    heads = np.zeros((len(scores), count, scores.shape[1]), np.int64)
    for rows, n in groups(lengths):
        _run(*circuit_of(n), scores, lengths, rows, random, heads)
    return heads


@kernel(inline="always")
def _draw(terms: Array, count: int, log_total: float, uniform: float) -> int:
    """An i below `count`, with probability exp(terms[i] − log_total)."""
    chosen = 0
    for i in range(count):
        probability = exp(terms[i] - log_total)
        if probability > 0:
            chosen, uniform = i, uniform - probability
            if uniform < 0:
                break
    return chosen


@kernel(nogil=True)
def _run(
    nodes: Array,
    cells: int,
    scores: Array,
    lengths: Array,
    rows: Array,
    random: np.random.Generator,
    heads: Array,
) -> None:
    values, walk = np.zeros((1, cells, LANES)), new_walk(nodes, cells, lengths[rows[0]] + 1)
    gather(scores, lengths, rows, values, -np.inf)
    evaluate(nodes, values, np.bool_(False))
    for lane, row in enumerate(rows):
        for tree in heads[row]:
            walk.stack[0], depth = len(nodes) - 1, 1
            while depth:
                node, choice = walk.stack[depth - 1], 0
                target, count = nodes[node, 0], nodes[node, 3]
                if count > 1:
                    read_terms(walk, nodes, node, values, lane)
                    choice = _draw(walk.terms, count, values[0, target, lane], random.random())
                depth = take(walk, depth - 1, nodes, node, choice, lengths[row], tree)
