"""The groups that a word belongs to, and what the other words of each group show of it.

Saved taggers depend on these groups: they must not change.
"""

import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from dcrfae.core.arrays import Ints, Remembered, each_distinct
from dcrfae.word_classes.text import Text

GROUPS = (
    *("word", "coarse class", "fine class", "last 1", "last 2", "last 3", "last 5"),
    *("first 2", "first 5", "shape", "word before", "word after"),
)
WORD, CLASSES = 0, slice(1, 3)
NONE = 0  # the key of a word that has no group of some kind

_BY_TYPE = 9  # so many of GROUPS depend on the word alone
_PSEUDOCOUNT = 0.5  # added to each group's weight, which shrinks a small group's means

Classes = Mapping[str, Sequence[int]]  # a word's coarse and fine class


class Members(NamedTuple):
    """Each word's groups, as `[words, GROUPS]`."""

    keys: Tensor
    weights: Tensor  # its own in each group; 0 if it is not of the training text

    def pool(self, values: Tensor, size: int) -> Tensor:
        """Sum the words' weighted values by key. A last column has the sum of the weights."""
        values = torch.cat([values, values.new_ones(len(values), 1)], 1)
        sums = values.new_zeros(size, values.shape[1])
        for keys, weights in zip(self.keys.T, self.weights.T, strict=True):
            sums.index_add_(0, keys.contiguous(), values * weights[:, None])
        sums[NONE] = 0
        return sums

    def means(self, sums: Tensor, own: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Return the groups' means as `[words, GROUPS, values]`, and the weight that they rest on.

        A word's `own` values are left out, so that it gets what it would in a new text.
        """
        found = sums.index_select(0, self.keys.flatten()).view(*self.keys.shape, -1)
        values, totals = found[..., :-1], found[..., -1]
        if own is not None:
            weights = self.weights * (self.keys != NONE)
            values = torch.addcmul(values, weights[..., None], own[:, None], value=-1)
            totals = (totals - weights).clamp(min=0)
        return values / (totals[..., None] + _PSEUDOCOUNT), totals

    def of(self, words: Tensor) -> "Members":
        return Members(self.keys[words], self.weights[words])


def names_in(text: Text, classes: Classes, extra: Sequence[str]) -> list[str]:
    """Name all groups of the text and of the `extra` words. The name of NONE comes first."""
    types = Counter(text.types())
    names = {name for word in {*types, *extra} for name in _of_type(word, classes)}
    names |= {f"{side}\t{word}" for word, n in types.items() if n > 2 for side in "<>"}
    return sorted(names | {""} | {f"shape\t{shape}" for shape in range(4)})


class TypeKeys(Remembered):
    """Gives the keys of the groups that a word is of, and of those of the words beside it."""

    def __init__(self, places: Mapping[str, int], classes: Classes) -> None:
        super().__init__(self._keys)
        self.places, self.classes = places, classes

    def _keys(self, word: str) -> list[int]:
        names = *_of_type(word, self.classes), "", f"<\t{word}", f">\t{word}"
        return list(map(self.places.get, names, repeat(NONE)))

    def of(self, types: Sequence[str]) -> Ints:
        return each_distinct(self.__getitem__, types).reshape(-1, len(GROUPS))


def keys_of_types(types: Sequence[str], known: TypeKeys) -> Ints:
    """Return the keys as `[words, GROUPS]`, with NONE for groups that depend on the sentence."""
    keys = known.of(types)
    keys[:, _BY_TYPE:] = NONE
    return keys


def keys_of(text: Text, known: TypeKeys) -> Ints:
    keys, places = known.of(text.types()), known.places
    keys[:, _BY_TYPE] = np.array([places[f"shape\t{s}"] for s in range(4)])[shapes(text)]
    keys[:, -2], keys[:, -1] = np.roll(keys[:, -2], 1), np.roll(keys[:, -1], -1)
    keys[:, -2:][breaks(text) > 0] = NONE
    return keys


def weighted(keys: Ints) -> Members:
    """A common word counts for little more than a rare one, except in its own group."""
    counts = np.bincount(keys[:, WORD])[keys[:, WORD]]
    powers = np.array([0, 0.5, 0.5] + [1] * (_BY_TYPE - 2) + [0.3, 0.3])
    return Members(torch.from_numpy(keys), torch.from_numpy(counts[:, None] ** -powers).float())


def shapes(text: Text) -> Ints:
    """Code a capital inside a sentence as 1, a digit as 2, and no letter or digit as 3."""
    found = each_distinct(_shape, text.forms)
    starts = text.offsets[:-1][text.lengths > 0]
    found[starts[found[starts] == 1]] = 0
    return found


def breaks(text: Text) -> Ints:
    """Code what stands before and after each word: 1 for a mark, and 2 for the sentence's edge."""
    found: Ints = (text.beside != "").astype(np.int64)
    found[text.offsets[:-1][text.lengths > 0], 0] = 2
    found[text.offsets[1:][text.lengths > 0] - 1, 1] = 2
    return found


def _shape(form: str) -> int:
    if any(map(str.isdigit, form)):
        return 2
    return int(form[:1].isupper()) if any(map(str.isalpha, form)) else 3


def _of_type(word: str, classes: Classes) -> list[str]:
    letters = unicodedata.normalize("NFD", word)  # which spells out a Hangul syllable
    own = [f"class {kind}\t{number}" for kind, number in enumerate(classes.get(word, ()))]
    return [
        f"word\t{word}",
        *(own or ["", ""]),
        *(f"last {size}\t{letters[-size:]}" for size in (1, 2, 3, 5)),
        *(f"first {size}\t{letters[:size]}" for size in (2, 5)),
    ]
