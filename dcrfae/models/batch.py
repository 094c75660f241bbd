"""Sentences as padded tensors, and their arcs."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from dcrfae.corpus.sentences import Ints, ranges
from dcrfae.tags.text import ROOT, Text

# The [head, child] cells in one batch of a sweep over a text. They bound its memory: a CPU's batch
# stays in the cache, and a GPU's is worth the launches.
_CPU_CELLS, _GPU_CELLS = 1 << 17, 1 << 23


class Arcs(NamedTuple):
    """The n² possible arcs of each sentence, flat and without padding. All are `[arcs]`."""

    row: Tensor  # the sentence, in the batch
    rank: Tensor  # the arc's number in its sentence
    head: Tensor
    child: Tensor


@dataclass(frozen=True, eq=False)
class Batch:
    """Each row is a sentence, and belongs to one of the runs that train together."""

    text: Text
    chosen: Ints  # [runs, count], on the host: the sentences of each run, as indices of the text
    tags: Tensor  # [batch, n + 1], with ROOT at index 0 and as padding
    lengths: Tensor  # [batch], kept on the host: shapes follow from it with no synchronisation
    runs: Tensor  # [batch]
    sentences: Tensor  # [batch], `chosen` flattened

    @classmethod
    def of(cls, text: Text, chosen: Ints, device: torch.device) -> Self:
        runs = np.repeat(np.arange(len(chosen)), chosen.shape[1])
        flat = chosen.flatten()
        lengths = text.offsets[flat + 1] - text.offsets[flat]
        word = np.arange(-1, lengths.max())
        classes = text.classes.take(text.offsets[flat, None] + word, mode="clip")
        tags = np.where((word >= 0) & (word < lengths[:, None]), classes, ROOT)
        tags_, runs_, flat_ = (send(torch.from_numpy(a), device) for a in (tags, runs, flat))
        return cls(text, chosen, tags_, torch.from_numpy(lengths), runs_, flat_)

    @property
    def grid(self) -> tuple[int, int, int]:
        """The shape of its scores."""
        return len(self.tags), self.tags.shape[1], self.tags.shape[1]

    @cached_property
    def device_lengths(self) -> Tensor:
        return send(self.lengths, self.tags.device)

    @cached_property
    def pauses(self) -> Tensor:
        return self._of_words(self.text.pauses)

    @cached_property
    def endings(self) -> Tensor:
        return self._of_words(self.text.endings)

    def _of_words(self, column: Ints) -> Tensor:
        return self.from_words(column[self.text.word_indices(self.chosen.reshape(-1))])

    @cached_property
    def arc_count(self) -> int:
        return int(self.lengths.square().sum())

    @cached_property
    def cells(self) -> Tensor:
        """Each arc's place in the flattened `[batch, head, child]` grid, in rising order."""
        position = torch.arange(self.tags.shape[1], device=self.tags.device)
        head, child = position[:, None], position
        reach = torch.maximum(head, child)
        reach.masked_fill_((head == child) | (child == 0), len(position))
        is_arc = reach <= self.device_lengths[:, None, None]
        return is_arc.view(-1).nonzero_static(size=self.arc_count).view(-1)

    @cached_property
    def arcs(self) -> Arcs:
        size, counts = self.tags.shape[1], self.device_lengths.square()
        row = self.cells // size**2
        rank = torch.arange(len(row), device=row.device) - (counts.cumsum(0) - counts)[row]
        return Arcs(row, rank, self.cells // size % size, self.cells % size)

    def to_grid(self, values: Tensor) -> Tensor:
        """`[arcs]` to `[batch, head, child]`, with 0 where there is no arc."""
        return values.new_zeros(self.grid).view(-1).scatter(0, self.cells, values).view(self.grid)

    def to_words(self, values: Tensor) -> np.ndarray:
        """`[batch, n + 1]` to `[runs, words]`, on the host; for runs that share sentences."""
        places = _word_places(self.lengths.numpy(), values.shape[1])
        return values.cpu().numpy().reshape(-1)[places].reshape(len(self.chosen), -1)

    def from_words(self, values: Ints) -> Tensor:
        """The reverse of `to_words`, with 0 at the root and as padding."""
        padded = np.zeros(self.tags.shape, dtype=np.int64)
        padded.reshape(-1)[_word_places(self.lengths.numpy(), padded.shape[1])] = values.reshape(-1)
        return send(torch.from_numpy(padded), self.tags.device)

    def one_hot(self, heads: Tensor) -> Tensor:
        """Trees as `[batch, head, child]`, with 1 for each of their arcs."""
        is_word = (self.tags != ROOT).float()
        return is_word.new_zeros(self.grid).scatter_(1, heads[:, None], is_word[:, None])

    def sum_by_run(self, values: Tensor) -> Tensor:
        """`[batch]` to `[runs]`."""
        return values.view(len(self.chosen), -1).sum(1, dtype=torch.float64)


def send(tensor: Tensor, device: torch.device) -> Tensor:
    """Copy from the host without waiting for the device's queue."""
    return tensor.to(device, non_blocking=True)


def _word_places(lengths: Ints, size: int) -> Ints:
    return ranges(np.arange(len(lengths)) * size + 1, lengths)


def sweep(text: Text, runs: int, device: torch.device) -> Iterator[Batch]:
    """All sentences that have words, for each run, in batches that need little padding."""
    lengths, cells = text.lengths, _CPU_CELLS if device.type == "cpu" else _GPU_CELLS
    order = np.argsort(-lengths, kind="stable")[: np.count_nonzero(lengths)]
    while len(order):
        count = max(1, cells // (runs * (int(lengths[order[0]]) + 1) ** 2))
        yield Batch.of(text, np.tile(order[:count], (runs, 1)), device)
        order = order[count:]


def tree_score(scores: Tensor, tree: Tensor) -> Tensor:
    """Σ of a tree's scores, given its heads or its arcs' weights. The padding must score 0.

    In float64, so that the amount of padding cannot round it.
    """
    if tree.is_floating_point():
        return (scores * tree).sum((1, 2), dtype=torch.float64)
    return scores.gather(1, tree[:, None]).sum((1, 2), dtype=torch.float64)
