"""The k best projective trees, by Lawler's (1972) partition of the choices that make a tree.

Each tree but the first repeats a better tree's choices up to some step, takes the next best term
there, and the best from then on. Its score is known beforehand from the chart of maxima, so the
chart is filled once, and each further tree costs one walk.
"""

import numpy as np

from dcrfae.core.arrays import Array
from dcrfae.core.compiling import kernel
from dcrfae.trees.cpu import circuits
from dcrfae.trees.cpu.circuit import CircuitOf, evaluate, gather, groups
from dcrfae.trees.cpu.derivations import Walk, new_walk, read_terms, take
from dcrfae.trees.cpu.lanes import LANES


def top_k(
    scores: Array, lengths: Array, k: int, circuit_of: CircuitOf = circuits.projective
) -> Array:
    """Return `[batch, k, n + 1]`, with -1 once the trees run out.

    Every sentence must have a tree.
    """
    heads = np.full((len(scores), k, scores.shape[1]), -1, np.int64)
    for rows, n in groups(lengths):
        _run(*circuit_of(n), scores, lengths, rows, heads)
    return heads


@kernel()
def best_candidate(candidates: Array, leaders: Array, found: int) -> tuple[int, int]:
    """Find the largest of `candidates[:found]`. `leaders` keeps each row's column."""
    rank = 0
    for other in range(1, found):
        if candidates[other, leaders[other]] > candidates[rank, leaders[rank]]:
            rank = other
    return rank, leaders[rank]


@kernel(inline="always")
def _next_best(terms: Array, count: int, bound: float, after: int) -> tuple[int, float]:
    """Find the next largest term after term `after`, whose value is `bound`, and return its value
    too.
    """
    choice, best = 0, -np.inf
    for i in range(count):
        if terms[i] > best and (terms[i] < bound or (terms[i] == bound and i > after)):
            choice, best = i, terms[i]
    return choice, best


@kernel()
def _search(nodes: Array, values: Array, lane: int, walk: Walk, n: int, heads: Array) -> None:
    """`candidates[rank, step]` is the score, less the best, if that tree took `others` there."""
    shape = len(heads), 4 * walk.size
    choices, others = np.zeros(shape, np.int64), np.zeros(shape, np.int64)
    candidates, leaders = np.full(shape, -np.inf), np.zeros(len(heads), np.int64)
    parent, turn, score = 0, -1, 0.0
    for rank, tree in enumerate(heads):
        if rank:
            parent, turn = best_candidate(candidates, leaders, rank)
            score, candidates[parent, turn] = candidates[parent, turn], -np.inf
            if score == -np.inf:
                return
            leaders[parent] = candidates[parent].argmax()
        tree[:] = 0
        walk.stack[0], depth, step = len(nodes) - 1, 1, 0
        while depth:
            node = walk.stack[depth - 1]
            choice, count = choices[parent, step], nodes[node, 3]
            if step >= turn:
                read_terms(walk, nodes, node, values, lane)
                if step == turn:
                    choice = others[parent, step]
                else:
                    choice = _next_best(walk.terms, count, np.inf, 0)[0]
                others[rank, step], value = _next_best(
                    walk.terms, count, walk.terms[choice], choice
                )
                candidates[rank, step] = score + (value - walk.terms[choice])
            choices[rank, step], step = choice, step + 1
            depth = take(walk, depth - 1, nodes, node, choice, n, tree)
        leaders[rank] = candidates[rank].argmax()


@kernel(nogil=True)
def _run(
    nodes: Array, cells: int, scores: Array, lengths: Array, rows: Array, heads: Array
) -> None:
    values, walk = np.zeros((1, cells, LANES)), new_walk(nodes, cells, lengths[rows[0]] + 1)
    gather(scores, lengths, rows, values, -np.inf)
    evaluate(nodes, values, np.bool_(True))
    for lane, row in enumerate(rows):
        _search(nodes, values, lane, walk, lengths[row], heads[row])
