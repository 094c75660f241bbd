"""The Hessian of log Z times a direction v: each arc's covariance with the tree's total of v.

The forward and backward passes over a circuit are differentiated along v, as by Li and Eisner
(2009). They need only each term's share of its node, which comes from plain weights where float64
can hold them, and else from their logarithms.
"""

from itertools import groupby
from operator import itemgetter

import numpy as np

from dcrfae.core.arrays import Array
from dcrfae.core.compiling import kernel
from dcrfae.core.threads import Thread, available, forked, launch
from dcrfae.trees.cpu.circuit import CircuitOf, evaluate, finite, gather, groups, operands, term
from dcrfae.trees.cpu.lanes import LANES, Lanes, add_product, exp, load, maximum, splat, store

_MOST = 1e150  # the product of two weights between this and its inverse is a normal number
_LOG_MOST = np.log(_MOST)


def covariance(circuit_of: CircuitOf, scores: Array, lengths: Array, direction: Array) -> Array:
    """Shaped as `scores`. `direction` is finite."""
    result = np.zeros(scores.shape)
    for n, alike in groupby(groups(lengths), key=itemgetter(1)):
        each = [rows for rows, _ in alike]
        arrays = scores, lengths, np.concatenate(each), direction, result
        nodes, cells = circuit_of(n)
        # Made here, since each thread's own heap would give it back to the system after each call.
        memory = np.empty((min(len(each), available()), 4, cells, LANES))
        launch(_run, nodes, memory, *arrays, most=len(memory))
    return result


@kernel(forceinline=True)
def _product(weights: Array, nodes: Array, node: int, i: int) -> Lanes:
    first, second = operands(nodes, node, i)
    if nodes[node, 6] < 0:
        return load(weights, 0, first) / load(weights, 0, second)
    return load(weights, 0, first) * load(weights, 0, second)


@kernel()
def _evaluate_weights(nodes: Array, size: int, values: Array) -> bool:
    """Do `evaluate` without logarithms, and say whether all stayed well within float64."""
    for child in range(1, size):  # each child's best arc gets 0, which moves no probability
        best = splat(-np.inf)
        for head in range(size):
            if head != child:
                best = maximum(load(values, 0, head * size + child), best)
        for head in range(size):
            if head != child:
                cell = head * size + child
                store(values, 0, cell, load(values, 0, cell) - finite(best))
    for score in values[0, : size * size].ravel():
        if _LOG_MOST < abs(score) < np.inf:
            return False
    for cell in range(size * size):
        store(values, 0, cell, exp(load(values, 0, cell)))
    values[0, size * size :] = 1.0
    for node in range(len(nodes)):
        total = splat(0.0)
        for i in range(nodes[node, 3]):
            total = total + _product(values, nodes, node, i)
        store(values, 0, nodes[node, 0], total)
    outliers = 0
    for weight in values.ravel():
        outliers += (0 < weight < 1 / _MOST) | (weight > _MOST)
    return outliers == 0


@kernel(forceinline=True)
def _share(values: Array, in_logs: bool, nodes: Array, node: int, i: int) -> Lanes:
    """p_i, the part that term i has in its node's sum."""
    if nodes[node, 3] == 1:
        return splat(1.0)
    whole = load(values, 0, nodes[node, 0])
    if in_logs:
        return exp(term(values, nodes, node, i) - finite(whole))
    return _product(values, nodes, node, i) / maximum(whole, splat(1 / _MOST))


@kernel()
def _forward(nodes: Array, values: Array, in_logs: bool, means: Array) -> None:
    """`means` is the derivative of `values` along v: r = Σ_i p_i · r_i."""
    for node in range(len(nodes)):
        mean = splat(0.0)
        for i in range(nodes[node, 3]):
            mean = mean + _share(values, in_logs, nodes, node, i) * term(means, nodes, node, i)
        store(means, 0, nodes[node, 0], mean)


@kernel()
def _backward(nodes: Array, values: Array, in_logs: bool, means: Array, uses: Array) -> None:
    """`uses[0]` is μ = ∂ log Z / ∂ values, and `uses[1]` its derivative μ′ along v."""
    store(uses, 0, nodes[-1, 0], splat(1.0))
    for node in range(len(nodes) - 1, -1, -1):
        target, sign = nodes[node, 0], splat(nodes[node, 6])
        use, slope, mean = load(uses, 0, target), load(uses, 1, target), load(means, 0, target)
        for i in range(nodes[node, 3]):
            share = _share(values, in_logs, nodes, node, i)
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
    memory: Array,
    scores: Array,
    lengths: Array,
    order: Array,
    direction: Array,
    result: Array,
    thread: Thread,
) -> None:
    if forked(thread):
        return
    first, step, _ = thread
    own = memory[first]
    values, means, uses = own[:1], own[1:2], own[2:]
    for start in range(first * LANES, len(order), step * LANES):
        rows = order[start : start + LANES]
        own.fill(0.0)
        gather(scores, lengths, rows, values, -np.inf)
        gather(direction, lengths, rows, means, 0.0)
        size = lengths[rows[0]] + 1
        in_logs = not _evaluate_weights(nodes, size, values)
        if in_logs:
            values[:] = 0.0
            gather(scores, lengths, rows, values, -np.inf)
            evaluate(nodes, values, np.bool_(False))
        _forward(nodes, values, in_logs, means)
        _backward(nodes, values, in_logs, means, uses)
        for lane, row in enumerate(rows):
            for head in range(lengths[row] + 1):
                for child in range(lengths[row] + 1):
                    result[row, head, child] = uses[1, head * size + child, lane]
