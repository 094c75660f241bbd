"""From a batch's classes to its features' columns of weights."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from dcrfae.core.arrays import Array, Ints
from dcrfae.core.compiling import kernel
from dcrfae.core.threads import Thread, forked, launch
from dcrfae.parts.batch import Batch
from dcrfae.parts.encoders.hashed.features import Features
from dcrfae.parts.encoders.hashed.fused_scoring import nth_child
from dcrfae.parts.encoders.hashed.table import Table
from dcrfae.parts.randomness import GOLDEN


def columns(features: Features, table: Table, batch: Batch) -> Array:
    """Return the column of each feature's weight, as `[arcs, templates]`."""
    return _hash(features, table, batch, np.empty(0, np.int64))


def unreserved(features: Features, table: Table, batch: Batch) -> Tensor:
    """Return the keys of the features that have no weights yet."""
    keys = np.empty(batch.arc_count * features.width, np.int64)
    return torch.from_numpy(keys[_hash(features, table, batch, keys).reshape(-1) == 0])


def _hash(features: Features, table: Table, batch: Batch, missing: Ints) -> Array:
    found = np.empty((batch.arc_count, features.width), np.int32)
    sentences = batch.classes.numpy(), batch.lengths.numpy(), batch.first_arcs
    digits = np.column_stack([features.digits.numpy(), features.numbers.numpy()])
    templates = features.classes, digits, features.bins.numpy()
    unrolled = (0,) * features.width  # as `Bags.templates`
    tables = table.bits, table.columns.numpy(), table.by_key
    launch(_fill, sentences, templates, unrolled, tables, found.reshape(-1), missing)
    return found


@kernel(inline="always")
def _fill_ends(classes: int, tags: Array, n: int, digits: Array, ends: Array) -> None:
    """Fill in what each position adds to a key as an arc's end: `[right end, adjacent, position,
    t]`.
    """
    start, end, adjacent = classes, classes + 1, classes + 2
    for position in range(n + 1):
        before = tags[position - 1] if position else start
        after = tags[position + 1] if position < n else end
        for t in range(len(digits)):  # their columns are PLACES, and the template's number
            left = digits[t, 6] + digits[t, 0] * tags[position] + digits[t, 2] * before
            right = digits[t, 1] * tags[position] + digits[t, 5] * after
            ends[0, 0, position, t] = left + digits[t, 3] * after
            ends[0, 1, position, t] = left + digits[t, 3] * adjacent
            ends[1, 0, position, t] = right + digits[t, 4] * before
            ends[1, 1, position, t] = right + digits[t, 4] * adjacent


@kernel(nogil=True)
def _fill(
    sentences: Any,
    templates: Any,
    unrolled: Any,
    tables: Any,
    found: Array,
    missing: Ints,
    thread: Thread,
) -> None:
    """Unless `missing` is empty, it gets the key wherever `found` gets the column 0."""
    if forked(thread):
        return
    first, step, _ = thread
    tags, lengths, offsets = sentences
    classes, digits, bins = templates
    bits, by_slot, by_key = tables
    width = len(unrolled)
    ends = np.empty((2, 2, tags.shape[1], width), np.int64)
    for b in range(first * len(lengths) // step, (first + 1) * len(lengths) // step):
        n, place = lengths[b], np.uint64(offsets[b] * width)
        _fill_ends(classes, tags[b], n, digits, ends)
        for head in range(n + 1):
            for number in range(n - (head > 0)):
                own, child = np.uint64(head), nth_child(head, number)
                left, right = min(own, child), max(own, child)
                distance = bins[min(right - left, np.uint64(len(bins) - 1))]
                shape, near = (
                    (2 * distance + (own > child)) * width,
                    np.uint64(right - left == np.uint64(1)),
                )
                for t in range(width):
                    key = ends[0, near, left, t] + ends[1, near, right, t] + shape
                    column = by_key[np.uint64(key)] if len(by_key) else np.int32(0)
                    if column == 0:
                        mixed = key * GOLDEN
                        mixed = (mixed ^ (mixed >> 32)) * GOLDEN
                        column = by_slot[np.uint64(mixed) >> np.uint64(64 - bits)]
                        if len(by_key):
                            by_key[key] = column
                        if len(missing):
                            missing[place] = key
                    found[place] = column
                    place += np.uint64(1)
