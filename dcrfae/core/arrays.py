"""Flat arrays with an entry for each word of many sentences."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Ragged:
    """Flat arrays with one entry a word: sentence i is `offsets[i] : offsets[i + 1]`."""

    offsets: Ints

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    def spans(self) -> Iterator[slice]:
        return map(slice, self.offsets[:-1].tolist(), self.offsets[1:].tolist())

    def per_word(self, values: Ints) -> Ints:
        """Repeat each sentence's value for its words."""
        return np.repeat(values, self.lengths)

    def count(self, words: Flags) -> Ints:
        """Count the flagged words of each sentence."""
        return np.diff(offsets_of(words)[self.offsets])

    def word_indices(self, sentences: Ints) -> Ints:
        """Return where the words of `sentences` stand in the flat arrays."""
        starts = self.offsets[sentences]
        return ranges(starts, self.offsets[sentences + 1] - starts)


def offsets_of(lengths: Ints | Flags | list[int]) -> Ints:
    return np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """range(start, start + length) for each pair, joined."""
    offsets = offsets_of(lengths)
    return np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], lengths)


def each_distinct(function: Callable[[Any], Any], values: Iterable[Any]) -> Ints:
    """Apply the function to each value, with one call for each distinct one."""
    numbers: dict[Any, int] = {}
    places = [numbers.setdefault(value, len(numbers)) for value in values]
    return np.array(list(map(function, numbers)), np.int64)[places]
