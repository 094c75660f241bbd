"""Eisner's algorithm for the best projective tree with one root, compiled for the CPU.

Over words 1..n, `complete[h, e]` scores head h with all its dependents on one side as far as word
e, and `incomplete[h, c]` scores the arc h → c with everything between the two.
"""

from typing import Any

import numpy as np
from numba import njit, prange
from numpy.typing import NDArray

Array = NDArray[Any]


@njit(cache=True, inline="always")
def _best_split(complete: Array, left: int, right: int) -> tuple[float, int]:
    """max over k of complete[left, k] + complete[right, k + 1]"""
    best, split = -np.inf, left
    for k in range(left, right):
        score = complete[left, k] + complete[right, k + 1]
        if score > best:
            best, split = score, k
    return best, split


@njit(cache=True, inline="always")
def _best_child(complete: Array, incomplete: Array, head: int, end: int) -> tuple[float, int]:
    """max over c of incomplete[head, c] + complete[c, end]"""
    first, stop = (head + 1, end + 1) if head < end else (end, head)
    best, child = -np.inf, end
    for c in range(first, stop):
        score = incomplete[head, c] + complete[c, end]
        if score > best:
            best, child = score, c
    return best, child


@njit(cache=True)
def _fill_chart(scores: Array, n: int, complete: Array, incomplete: Array) -> None:
    for width in range(1, n):
        for left in range(1, n - width + 1):
            right = left + width
            between = _best_split(complete, left, right)[0]
            incomplete[left, right] = between + scores[left, right]
            incomplete[right, left] = between + scores[right, left]
            complete[left, right] = _best_child(complete, incomplete, left, right)[0]
            complete[right, left] = _best_child(complete, incomplete, right, left)[0]


@njit(cache=True)
def _read_tree(
    scores: Array, n: int, complete: Array, incomplete: Array, stack: Array, heads: Array
) -> None:
    """Walk down the chart. Finding its few choices again costs less than storing them all."""
    best, root = -np.inf, 1
    for word in range(1, n + 1):
        score = scores[0, word] + complete[word, 1] + complete[word, n]
        if score > best:
            best, root = score, word
    stack[0, 0], stack[0, 1] = root, 1  # complete spans still to open, as (head, end)
    stack[1, 0], stack[1, 1] = root, n
    size = 2
    while size:
        size -= 1
        head, end = stack[size, 0], stack[size, 1]
        if head == end:
            continue
        child = _best_child(complete, incomplete, head, end)[1]
        heads[child] = head
        left, right = min(head, child), max(head, child)
        split = _best_split(complete, left, right)[1]
        stack[size, 0], stack[size, 1] = child, end
        stack[size + 1, 0], stack[size + 1, 1] = left, split
        stack[size + 2, 0], stack[size + 2, 1] = right, split + 1
        size += 3


@njit(cache=True, nogil=True)
def decode(scores: Array, lengths: Array, heads: Array, first: int, step: int) -> None:
    """Write the best trees of sentences `first`, `first + step`, ... into the zeroed `heads`."""
    size = scores.shape[1]
    complete, incomplete = np.zeros((size, size)), np.zeros((size, size))
    stack = np.zeros((2 * size, 2), np.int64)
    for b in range(first, len(lengths), step):
        _fill_chart(scores[b], lengths[b], complete, incomplete)
        _read_tree(scores[b], lengths[b], complete, incomplete, stack, heads[b])


@njit(cache=True, nogil=True, parallel=True)
def decode_threaded(scores: Array, lengths: Array, heads: Array, threads: int) -> None:
    for thread in prange(threads):
        decode(scores, lengths, heads, np.int64(thread), threads)
