"""The Hessian of log Z times a direction v: each arc's covariance with the tree's total of v.

The forward and backward passes over a circuit are differentiated along v, as by Li and Eisner
(2009). A term's share of its node is at most 1, so no size of the scores overflows.
"""

from collections.abc import Callable

import numpy as np

from dcrfae.compiling import kernel
from dcrfae.trees.cpu.circuit import Circuit, evaluate, finite, gather, groups, operands, term
from dcrfae.trees.cpu.lanes import LANES, Array, Lanes, add_product, exp, load, splat, store


def covariance(
    circuit_of: Callable[[int], Circuit], scores: Array, lengths: Array, direction: Array
) -> Array:
    """Shaped as `scores`. `direction` is finite."""
    result = np.zeros(scores.shape)
    for rows, n in groups(lengths):
        _run(*circuit_of(n), scores, lengths, rows, direction, result)
    return result


@kernel()
def _share(values: Array, nodes: Array, node: int, i: int) -> Lanes:
    """p_i = exp(term i − the node's value)"""
    if nodes[node, 3] == 1:
        return splat(1.0)
    return exp(term(values, nodes, node, i) - finite(load(values, 0, nodes[node, 0])))


@kernel()
def _forward(nodes: Array, values: Array, means: Array) -> None:
    """`means` is the derivative of `values` along v: r = Σ_i p_i · r_i."""
    for node in range(len(nodes)):
        mean = splat(0.0)
        for i in range(nodes[node, 3]):
            mean = mean + _share(values, nodes, node, i) * term(means, nodes, node, i)
        store(means, 0, nodes[node, 0], mean)


@kernel()
def _backward(nodes: Array, values: Array, means: Array, uses: Array) -> None:
    """`uses[0]` is μ = ∂ log Z / ∂ values, and `uses[1]` its derivative μ′ along v."""
    store(uses, 0, nodes[-1, 0], splat(1.0))
    for node in range(len(nodes) - 1, -1, -1):
        target, sign = nodes[node, 0], splat(nodes[node, 6])
        use, slope, mean = load(uses, 0, target), load(uses, 1, target), load(means, 0, target)
        for i in range(nodes[node, 3]):
            share = _share(values, nodes, node, i)
            # (μ · p_i)′ = p_i · (μ′ + μ · (r_i − r))
            change = slope + use * (term(means, nodes, node, i) - mean)
            first, second = operands(nodes, node, i)
            add_product(uses, 0, first, share, use)
            add_product(uses, 1, first, share, change)
            add_product(uses, 0, second, share * sign, use)
            add_product(uses, 1, second, share * sign, change)


@kernel(nogil=True)
def _run(
    nodes: Array,
    cells: int,
    scores: Array,
    lengths: Array,
    rows: Array,
    direction: Array,
    result: Array,
) -> None:
    values, means = np.zeros((1, cells, LANES)), np.zeros((1, cells, LANES))
    uses = np.zeros((2, cells, LANES))
    gather(scores, lengths, rows, values, -np.inf)
    gather(direction, lengths, rows, means, 0.0)
    evaluate(nodes, values, np.bool_(False))
    _forward(nodes, values, means)
    _backward(nodes, values, means, uses)
    size = lengths[rows[0]] + 1
    for lane, row in enumerate(rows):
        for head in range(lengths[row] + 1):
            for child in range(lengths[row] + 1):
                result[row, head, child] = uses[1, head * size + child, lane]
