"""Hashes of strings, of their parts and of combinations of numbers, to serve as features.

Saved models depend on these: they must not change.
"""

from collections.abc import Iterable, Sequence
from zlib import crc32

import numpy as np

from dcrfae.core.arrays import Array, Ints, each_distinct, offsets_of

_MULTIPLIER = 0x2545F4914F6CDD1D


def hashed(strings: Iterable[str]) -> Ints:
    return each_distinct(lambda string: crc32(string.encode(errors="replace")), strings)


def codes_of(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


class Stretches:
    """It hashes any stretches of a sequence of numbers, all at once."""

    def __init__(self, values: Array) -> None:
        powers, self._inverses = (
            np.cumprod(np.full(len(values) + 1, base, np.uint64)).view(np.int64)
            for base in (_MULTIPLIER, pow(_MULTIPLIER, -1, 2**64))
        )
        self._sums = offsets_of(values * powers[:-1])

    def __call__(self, starts: Ints, ends: Ints) -> Ints:
        return np.asarray((self._sums[ends] - self._sums[starts]) * self._inverses[starts])


class Spellings:
    """It hashes parts of many words at once."""

    def __init__(self, words: Sequence[str]) -> None:
        self.lengths = np.fromiter(map(len, words), np.int64, len(words))
        self._starts, self._hash = (
            offsets_of(self.lengths)[:-1],
            Stretches(codes_of("".join(words))),
        )

    def part(self, start: Ints | int, end: Ints | int, words: Ints | slice = slice(None)) -> Ints:
        """Hash each of the `words` from `start` to `end`, as far as it has characters there."""
        first, lengths = self._starts[words], self.lengths[words]
        return self._hash(first + np.clip(start, 0, lengths), first + np.clip(end, 0, lengths))

    def whole(self) -> Ints:
        return self.part(0, self.lengths)

    def ending(self, length: int) -> Ints:
        return self.part(self.lengths - length, self.lengths)


def mixed(*columns: Array | int) -> Ints:
    """Hash whole numbers together, as the feature that stands for their combination."""
    result = np.zeros(np.broadcast_shapes((1,), *map(np.shape, columns)), np.int64)
    for column in columns:
        result += column
        result += 1
        result *= _MULTIPLIER
        result ^= result >> 29
    return result


def rows_of(*columns: Array) -> Ints:
    """Make rows of features. Equal values in two columns are different features."""
    return mixed(np.column_stack(columns), np.arange(len(columns)))
