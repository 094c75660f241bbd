"""Feature-level corruption (eqs. 21-22): each feature of each arc is dropped on its own."""

from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from dcrfae.core.arrays import Array
from dcrfae.core.compiling import kernel
from dcrfae.parts import randomness
from dcrfae.parts.batch import Batch, Dropout, send
from dcrfae.parts.corruption.noise import Random
from dcrfae.parts.randomness import scramble_number
from dcrfae.word_classes.text import Inventory


class FeatureCorruption:
    """Only an encoder knows its features, so this tells it to drop them."""

    def __init__(self, rate: float, inventory: Inventory) -> None:
        self.threshold = randomness.threshold(rate)

    def __call__(self, batch: Batch, random: Random) -> Batch:
        keys = send(torch.from_numpy(random.keys), batch.device)
        return replace(batch, dropout=Dropout(keys, self.threshold))


def feature_mask(batch: Batch, width: int) -> Tensor | None:
    """Eq. 22's I, as `[arcs, width]`: whether each feature stays. None if all do."""
    if batch.dropout is None:
        return None
    keys, threshold = batch.dropout
    if not keys.is_cpu:
        return randomness.draws(keys[batch.arcs.row], batch.ranks, width) >= threshold
    return torch.from_numpy(kept_features(batch, width).view(np.bool_))[:, :width]


def kept_features(batch: Batch, width: int) -> Array:
    """Draw the mask on the CPU as 0 and 1, with some spare columns. It has no rows if all stay."""
    if batch.dropout is None:
        return np.empty((0, width), np.uint8)
    words = -(-width // 4)  # of 64 bits, each of which gives four draws
    counts = words * batch.lengths.numpy() ** 2
    kept, bits = np.empty((batch.arc_count, 4 * words), np.uint8), np.empty(counts.max(), np.int64)
    keys, least = batch.dropout.keys.numpy(), np.int16(batch.dropout.threshold)
    _fill(keys, counts, least, bits, bits.view(np.int16), kept.reshape(-1))
    return kept


@kernel(nogil=True)
def _fill(keys: Array, counts: Array, least: int, bits: Array, draws: Array, kept: Array) -> None:
    """`draws` is a view of `bits`, which has room for any one sentence."""
    start = np.uint64(0)
    for b in range(len(counts)):
        key = keys[b]
        for counter in range(counts[b]):
            bits[counter] = scramble_number(key + counter)
        for k in range(np.uint64(4 * counts[b])):
            kept[start + k] = draws[k] >= least
        start += np.uint64(4 * counts[b])
