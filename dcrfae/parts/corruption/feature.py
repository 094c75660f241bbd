"""Feature-level corruption (eqs. 21-22): each feature of each arc is dropped on its own."""

from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from dcrfae.classes.text import Inventory
from dcrfae.core.arrays import Array
from dcrfae.core.compiling import kernel
from dcrfae.parts import randomness
from dcrfae.parts.batch import Batch, Dropout
from dcrfae.parts.corruption.noise import Random
from dcrfae.parts.randomness import GOLDEN, MULTIPLIERS


class FeatureCorruption:
    """Only an encoder knows its features, so this tells it to drop them."""

    def __init__(self, rate: float, inventory: Inventory) -> None:
        self.threshold = randomness.threshold(rate)

    def __call__(self, batch: Batch, random: Random) -> Batch:
        return replace(batch, dropout=Dropout(random.keys, self.threshold))


def feature_mask(batch: Batch, width: int) -> Tensor | None:
    """Eq. 22's I, as `[arcs, width]`: whether each feature stays. None if all do."""
    if batch.dropout is None:
        return None
    keys, threshold = batch.dropout
    if not keys.is_cpu:
        return randomness.draws(keys[batch.arcs.row], batch.arcs.rank, width) >= threshold
    words = -(-width // 4)  # of 64 bits, each of which gives four draws
    kept = np.empty((batch.arc_count, 4 * words), np.bool_)
    _fill(keys.numpy(), words * batch.lengths.numpy() ** 2, threshold, kept.reshape(-1))
    return torch.from_numpy(kept)[:, :width]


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
