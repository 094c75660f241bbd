"""The last letter of a word, which often marks its case, and so what it can depend on."""

from collections import Counter

import numpy as np

from dcrfae.core.arrays import Ints
from dcrfae.word_classes.text import Inventory

_LEAST, _MOST = 20, 500  # sightings of an ending that is kept, and endings


def common(classes: Ints, words: list[str]) -> list[tuple[int, str]]:
    """`words` are folded, here and below."""
    counts = Counter(zip(classes.tolist(), _letters(words), strict=True))
    return sorted(ending for ending, count in counts.most_common(_MOST) if count >= _LEAST)


def number(classes: Ints, words: list[str], inventory: Inventory) -> Ints:
    ids = {(tag, letter): i for i, (tag, letter) in enumerate(inventory.endings, len(inventory))}
    endings = zip(classes.tolist(), _letters(words), strict=True)
    return np.array([ids.get(ending, ending[0]) for ending in endings], dtype=np.int64)


def _letters(words: list[str]) -> list[str]:
    return [word[-1:] for word in words]
