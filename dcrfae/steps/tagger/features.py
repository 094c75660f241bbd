"""How a word is used, in numbers that mean the same in any language.

Saved taggers depend on these numbers: they must not change.
"""

import unicodedata

import numpy as np
import torch
from torch import Tensor

from dcrfae.core.arrays import Array, Ints, each_distinct
from dcrfae.steps.tagger.groups import GROUPS, WORD, breaks, shapes
from dcrfae.word_classes.text import Text

SURFACE, DISTRIBUTIONAL = 14, 44
# These are the columns of `surface`.
_FREQUENCY, _IS_UNSEEN, _LENGTH, _HAS_CAPITAL, _POSITION = 0, 4, 5, 6, 13
_OF_WORD, _BREAK_BEFORE, _BREAK_AFTER = list(range(8)), [9, 10], [11, 12]
_NEARBY = 100  # words


def surface(text: Text, others: Array, scale: list[float]) -> Tensor:
    """Compute the `[words, SURFACE]` features that a word has in any text.

    `others` counts its other sightings in the training text, and `scale` is from `scale_of`.
    """
    words, length, spread, *bounds = scale
    lengths = each_distinct(_length, text.forms).clip(max=30)
    apart, shape = breaks(text), shapes(text)
    position = np.arange(len(lengths)) - text.per_word(text.offsets[:-1])
    columns = [
        np.log(others / words + 1e-4) / 2 + 3.5,
        *(others > bound for bound in bounds),
        others == 0,
        (np.log(lengths) - length) / spread,
        *(shape == kind for kind in (1, 2, 3)),
        *(side == kind for side in apart.T for kind in (1, 2)),
        (position + 0.5) / text.per_word(text.lengths) - 0.5,
    ]
    return torch.from_numpy(np.column_stack(columns)).float()


def scale_of(text: Text, counts: Ints) -> list[float]:
    """The text's size, the mean and spread of its words' log lengths, and the counts at 3 ranks."""
    lengths = np.log(each_distinct(_length, text.forms).clip(max=30))
    ranked = np.sort(counts)[::-1]
    bounds = [ranked[min(rank, len(ranked) - 1)] for rank in (5, 30, 200)]
    return list(map(float, [len(lengths), lengths.mean(), lengths.std() + 0.1, *bounds]))


def distributional(text: Text, keys: Ints, own: Tensor) -> Tensor:
    """Compute the training text's `[words, DISTRIBUTIONAL]` features, each with a mean of 0.

    `own` are its surface features.
    """
    seen, apart, word = own.numpy(), breaks(text) > 0, keys[:, WORD]
    last, first = keys[:, GROUPS.index("last 2")], keys[:, GROUPS.index("first 2")]
    kept = [_FREQUENCY, _IS_UNSEEN, _LENGTH, _HAS_CAPITAL, *_BREAK_BEFORE, *_BREAK_AFTER, _POSITION]
    columns = [seen[:, kept]]
    for step, is_apart in zip((1, -1), apart.T, strict=True):
        beside, others = np.roll(seen, step, 0), np.roll(word, step)
        next_but_one = np.roll(seen[:, _FREQUENCY] * ~np.roll(is_apart, -step), 2 * step)
        sides = [beside[:, _OF_WORD + (_BREAK_BEFORE if step == 1 else _BREAK_AFTER)], next_but_one]
        sides += [np.roll(group, step) == group for group in (last, first)]
        sides += [_chance(word, others), _chance(others, word), _chance(word, np.roll(last, step))]
        columns.append(np.column_stack(sides) * ~is_apart[:, None])
    sentence = text.per_word(np.arange(len(text)))
    columns += [_recurs(word, np.arange(len(word)) // _NEARBY), _recurs(word, sentence)]
    columns.append(_chance(keys[:, GROUPS.index("first 5")], word))
    values = np.column_stack(columns)
    values = (values - values.mean(0)) / (values.std(0) + 0.05)
    return torch.from_numpy(values).float()


def _length(form: str) -> int:
    return max(len(unicodedata.normalize("NFD", form)), 1)


def _repeats(first: Ints, second: Ints) -> Ints:
    """Count the other words that have the same pair of values."""
    _, places, counts = np.unique(
        first * (second.max() + 1) + second, return_inverse=True, return_counts=True
    )
    return np.asarray(counts[places] - 1)


def _chance(given: Ints, value: Ints) -> Array:
    """Return the square root of the chance that another word with this `given` has this `value`."""
    return np.sqrt(_repeats(given, value) / np.bincount(given)[given])


def _recurs(word: Ints, stretch: Ints) -> Array:
    """Measure how much more often than by chance the word recurs in its stretch of text."""
    expected = (np.bincount(word)[word] - 1) * np.bincount(stretch)[stretch] / len(word)
    return np.log((_repeats(word, stretch) + 0.5) / (expected + 0.5))
