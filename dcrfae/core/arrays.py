"""Flat arrays with an entry for each word of many sentences."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

_REMEMBERED = 40_000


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

    def per_word(self, values: Array) -> Array:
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
    numbers = defaultdict[Any, int](count().__next__)
    places = np.fromiter(map(numbers.__getitem__, values), np.int64)
    return np.array(list(map(function, numbers)), np.int64)[places]


def looked_up(keys: Ints, known: Ints, values: Array) -> Array:
    """Return the value of each key among the `known` ones, which are in order, and else 0."""
    if not len(known):
        return np.zeros((len(keys), *values.shape[1:]), values.dtype)
    places = np.searchsorted(known, keys).clip(max=len(known) - 1)
    return np.asarray((values[places].T * (known[places] == keys)).T)


class Remembered(dict[Any, Any]):
    """A function's results by its argument, since a long text has the same words in every part."""

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self._function = function

    def __missing__(self, key: Any) -> Any:
        result = self._function(key)
        if len(self) < _REMEMBERED:
            self[key] = result
        return result
