"""On the CPU, compiled loops make the embedding bag's entries and mask.

As tensor operations those two take most of an epoch. The loops give the same integers as the
operations, which other devices use and which the tests compare them with.
"""

from typing import Any

import numpy as np
import torch
from numba import njit
from numpy.typing import NDArray
from torch import Tensor

from dcrfae.models.batch import Batch
from dcrfae.models.crf_autoencoder.encoder import Encoder
from dcrfae.models.crf_autoencoder.features import Features
from dcrfae.models.randomness import GOLDEN, MULTIPLIERS

Array = NDArray[Any]


def bags(features: Features, encoder: Encoder, batch: Batch, tags: Tensor) -> Tensor:
    """`encoder.bags` of `features(batch, tags)`."""
    result = torch.empty(batch.arc_count, len(features), dtype=torch.int32)
    firsts = batch.runs * len(encoder.keys)
    tensors = tags, batch.lengths, firsts, features.digits, features.bins, encoder.columns, result
    _fill_bags(features.classes, encoder.bits, *(tensor.numpy() for tensor in tensors))
    return result


def mask(batch: Batch, templates: int, keys: Tensor, threshold: int) -> Tensor:
    """1 where an entry's number from `randomness.draws` is at least `threshold`."""
    result = torch.empty(batch.arc_count, templates, dtype=torch.float32)
    _fill_mask(keys.numpy(), batch.lengths.numpy(), threshold, result.numpy())
    return result


@njit(cache=True, inline="always")
def _high_bits(value: int, count: int) -> int:
    return (value >> (64 - count)) & ((1 << count) - 1)


@njit(cache=True, nogil=True)
def _fill_bags(
    classes: int,
    bits: int,
    tags: Array,
    lengths: Array,
    firsts: Array,
    digits: Array,
    bins: Array,
    columns: Array,
    result: Array,
) -> None:
    templates, size = len(digits), tags.shape[1]
    as_left = np.empty((2, size, templates), np.int64)
    as_right = np.empty((2, size, templates), np.int64)
    keys = np.empty(size * size * templates, np.int64)
    entries = result.reshape(-1)
    for b in range(len(lengths)):
        n, count = lengths[b], 0
        _fill_ends(classes, tags[b], n, digits, as_left, as_right)
        for head in range(n + 1):
            for child in range(1, n + 1):
                if head != child:
                    left, right = min(head, child), max(head, child)
                    shape = 2 * bins[min(right - left, len(bins) - 1)] + (head > child)
                    near = int(right - left == 1)
                    ours, theirs, into = as_left[near, left], as_right[near, right], keys[count:]
                    for t in range(templates):
                        into[t] = ours[t] + theirs[t] + shape * templates
                    count += templates
        for k in range(count):  # a loop of its own, so that it is vectorised
            mixed = keys[k] * GOLDEN
            keys[k] = _high_bits((mixed ^ (mixed >> 32)) * GOLDEN, bits)
        first = firsts[b]
        for k in range(count):
            entries[k] = columns[np.uint64(keys[k])] + first
        entries = entries[count:]


@njit(cache=True, inline="always")
def _fill_ends(
    classes: int, tags: Array, n: int, digits: Array, as_left: Array, as_right: Array
) -> None:
    """What each position adds to a key as an end of the arc: `[ends adjacent, position, t]`."""
    start, end, adjacent = classes, classes + 1, classes + 2
    for position in range(n + 1):
        before = tags[position - 1] if position else start
        after = tags[position + 1] if position < n else end
        for t in range(len(digits)):
            digit = digits[t]  # in the order of PLACES
            left = t + digit[0] * tags[position] + digit[2] * before
            right = digit[1] * tags[position] + digit[5] * after
            as_left[0, position, t] = left + digit[3] * after
            as_left[1, position, t] = left + digit[3] * adjacent
            as_right[0, position, t] = right + digit[4] * before
            as_right[1, position, t] = right + digit[4] * adjacent


@njit(cache=True, nogil=True)
def _fill_mask(keys: Array, lengths: Array, threshold: int, result: Array) -> None:
    templates = result.shape[1]
    words, arc = (templates + 3) // 4, 0
    bits = np.empty(words * lengths.max() ** 2, np.int64)
    draws = bits.view(np.int16)
    for b in range(len(lengths)):
        for counter in range(words * lengths[b] ** 2):
            state = (keys[b] + counter) * GOLDEN
            state = (state ^ _high_bits(state, 64 - 30)) * MULTIPLIERS[0]
            state = (state ^ _high_bits(state, 64 - 27)) * MULTIPLIERS[1]
            bits[counter] = state ^ _high_bits(state, 64 - 31)
        for rank in range(lengths[b] ** 2):
            for template in range(templates):
                result[arc, template] = draws[4 * words * rank + template] >= threshold
            arc += 1
