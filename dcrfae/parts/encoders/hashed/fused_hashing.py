"""From a batch's classes to its features' columns of weights."""

from typing import Any, NamedTuple

import numpy as np
import torch
from numba import prange
from torch import Tensor

from dcrfae.core.arrays import Array, Ints, offsets_of
from dcrfae.core.compiling import kernel
from dcrfae.parts.batch import Batch
from dcrfae.parts.encoders.hashed.features import Features
from dcrfae.parts.encoders.hashed.table import Table
from dcrfae.parts.randomness import GOLDEN
from dcrfae.trees.cpu.launch import launch


class Columns(NamedTuple):
    entries: Array  # [arcs, templates]
    starts: Ints  # the first arc of each sentence


def columns(features: Features, table: Table, batch: Batch) -> Columns:
    return _hash(features, table, batch, np.empty(0, np.int64))


def unreserved(features: Features, table: Table, batch: Batch) -> Tensor:
    """The keys of the features that have no weights yet."""
    keys = np.empty(batch.arc_count * features.width, np.int64)
    entries = _hash(features, table, batch, keys).entries
    return torch.from_numpy(keys[entries.reshape(-1) == 0])


def _hash(features: Features, table: Table, batch: Batch, keys: Ints) -> Columns:
    offsets = offsets_of(batch.lengths.numpy() ** 2)
    entries = np.empty((offsets[-1], features.width), np.int32)
    tensors = batch.classes, batch.lengths, features.digits, features.bins, table.columns
    arrays = *(tensor.numpy() for tensor in tensors), offsets, entries.reshape(-1), keys
    launch(_fill, _fill_threaded, (features.classes, table.bits, *arrays))
    return Columns(entries, offsets[:-1])


@kernel(inline="always")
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


@kernel(nogil=True)
def _fill(arguments: tuple[Any, ...], first: int, step: int) -> None:
    classes, bits, tags, lengths, digits, bins, table, offsets, entries, all_keys = arguments
    templates, size = len(digits), tags.shape[1]
    as_left = np.empty((2, size, templates), np.int64)
    as_right = np.empty((2, size, templates), np.int64)
    keys = np.empty(size * size * templates, np.int64)
    for b in range(first, len(lengths), step):
        n, count, start = lengths[b], 0, offsets[b] * templates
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
        if len(all_keys):
            for k in range(count):
                all_keys[start + k] = keys[k]
        for k in range(count):  # a loop of its own, so that it is vectorised
            mixed = keys[k] * GOLDEN
            keys[k] = ((mixed ^ (mixed >> 32)) * GOLDEN >> (64 - bits)) & ((1 << bits) - 1)
        own = entries[start:]
        for k in range(count):
            own[k] = table[np.uint64(keys[k])]


@kernel(nogil=True, parallel=True)
def _fill_threaded(arguments: tuple[Any, ...], threads: int) -> None:
    for thread in prange(threads):
        _fill(arguments, np.int64(thread), threads)
