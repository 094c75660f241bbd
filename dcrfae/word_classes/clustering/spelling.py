"""What a word's spelling says of its class."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from dcrfae.core.arrays import Ints

_LETTERS = 3  # the longest ending that is read
_EVIDENCE = 3  # words that must share an ending for it to decide
_LONG = 5  # letters


def shape(word: str) -> str:
    if any(letter.isdigit() for letter in word):
        return "0"
    return "-" if "-" in word else "a" if word.isalpha() else "?"


def features(words: list[str]) -> Ints:
    """Encode shape, length and endings as `[words, features]`, each as a number from 0 up."""
    columns = [[f"{shape(word)}{min(len(word), _LONG)}" for word in words]]
    columns += [[word[-letters:] for word in words] for letters in range(1, _LETTERS + 1)]
    return np.stack([np.unique(column, return_inverse=True)[1] for column in columns], 1)


def learn_guesses(examples: Iterable[tuple[str, str]]) -> dict[str, str]:
    """From rare words and their classes, the class to give a new word by its spelling."""
    votes = defaultdict[str, Counter[str]](Counter)
    for word, name in examples:
        for key in _keys(word):
            votes[key][name] += 1
    return {
        key: names.most_common(1)[0][0]
        for key, names in votes.items()
        if names.total() >= _EVIDENCE or len(key) < 2
    }


def guess(word: str, guesses: dict[str, str]) -> str:
    return next(guesses[key] for key in _keys(word) if key in guesses)


def _keys(word: str) -> list[str]:
    """List a word's keys, from the most telling down to one that all words have."""
    endings = (word[-letters:] for letters in range(min(_LETTERS, len(word)), 0, -1))
    return [*(shape(word) + ending for ending in endings), shape(word), ""]
