"""The mask of feature-level corruption."""

import numpy as np
import torch
from torch import Tensor

from dcrfae.compiling import kernel
from dcrfae.models.batch import Batch
from dcrfae.models.randomness import GOLDEN, MULTIPLIERS
from dcrfae.trees.cpu.lanes import Array


def mask(batch: Batch, templates: int, keys: Tensor, threshold: int) -> Tensor:
    """Whether each entry's number from `randomness.draws` is at least `threshold`."""
    words = -(-templates // 4)
    kept = np.empty((batch.arc_count, 4 * words), np.bool_)
    _fill(keys.numpy(), words * batch.lengths.numpy() ** 2, threshold, kept.reshape(-1))
    return torch.from_numpy(kept)[:, :templates]


@kernel(inline="always")
def _high_bits(value: int, count: int) -> int:
    return (value >> (64 - count)) & ((1 << count) - 1)


@kernel(nogil=True)
def _fill(keys: Array, counts: Array, threshold: int, kept: Array) -> None:
    bits = np.empty(counts.max(), np.int64)
    draws, least = bits.view(np.int16), np.int16(threshold)
    for b in range(len(counts)):
        key = keys[b]
        for counter in range(counts[b]):
            state = (key + counter) * GOLDEN
            state = (state ^ _high_bits(state, 64 - 30)) * MULTIPLIERS[0]
            state = (state ^ _high_bits(state, 64 - 27)) * MULTIPLIERS[1]
            bits[counter] = state ^ _high_bits(state, 64 - 31)
        for k in range(4 * counts[b]):
            kept[k] = draws[k] >= least
        kept = kept[4 * counts[b] :]
