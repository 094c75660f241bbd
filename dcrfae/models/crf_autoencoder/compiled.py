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
    start, end, adjacent = classes, classes + 1, classes + 2
    templates, arc = len(digits), 0
    for b in range(len(lengths)):
        n, row, first_arc = lengths[b], tags[b], arc
        for head in range(n + 1):
            for child in range(1, n + 1):
                if head == child:
                    continue
                left, right = min(head, child), max(head, child)
                shape = 2 * bins[min(right - left, len(bins) - 1)] + (head > child)
                values = (  # in the order of PLACES
                    row[left],
                    row[right],
                    row[left - 1] if left else start,
                    row[left + 1] if right - left > 1 else adjacent,
                    row[right - 1] if right - left > 1 else adjacent,
                    row[right + 1] if right < n else end,
                )
                for template in range(templates):
                    key = shape * templates + template
                    for place in range(6):
                        key += digits[template, place] * values[place]
                    key *= GOLDEN
                    result[arc, template] = _high_bits((key ^ (key >> 32)) * GOLDEN, bits)
                arc += 1
        entries = result[first_arc:arc].reshape(-1)  # apart, so that the cache misses overlap
        for entry in range(len(entries)):
            entries[entry] = columns[entries[entry]] + firsts[b]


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
