"""Matching a system's file with the gold file, word by word."""

from itertools import zip_longest
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from dcrfae.core.arrays import Flags, Ints
from dcrfae.core.errors import InputError
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.heads import UNKNOWN, read_heads
from dcrfae.corpus.words import visible


class DifferentWords(InputError):
    """The two files differ first at these words, which are indices into their corpora."""

    gold_word = system_word = 0


class _Difference(NamedTuple):
    sentence: int
    word: int
    message: str
    gold_word: int
    system_word: int

    def error(self) -> DifferentWords:
        error = DifferentWords(self.message)
        error.gold_word, error.system_word = self.gold_word, self.system_word
        return error


def check_aligned(gold: Corpus, system: Corpus) -> None:
    """Refuse two corpora that do not hold the same words, naming the first difference."""
    if difference := _first_difference(gold, np.ones(len(gold.forms), dtype=bool), system):
        raise difference.error()


def matching_words(gold: Corpus, system: Corpus, punctuation: Flags, wanted: Ints) -> Ints:
    """Return the index of each of the system's words among the gold words.

    The system may lack all `punctuation`, all sentences but those `wanted`, or both.
    """
    everything = np.ones(len(gold.forms), dtype=bool)
    in_wanted = np.zeros(len(gold.forms), dtype=bool)
    in_wanted[gold.word_indices(wanted)] = True
    differences = []
    for kept in (everything, ~punctuation, in_wanted, in_wanted & ~punctuation):
        if not kept.any() and len(gold):
            continue
        difference = _first_difference(gold, kept, system)
        if difference is None:
            return np.flatnonzero(kept)
        differences.append(difference)
    # The reading that fits for longest is most likely the one that was meant.
    raise max(differences, key=lambda d: (d.sentence, d.word)).error()


def placed_heads(gold: Corpus, system: Corpus, words: Ints) -> Ints:
    """Place the system's heads on the gold words, by `matching_words`. The others get UNKNOWN."""
    own = read_heads(system)
    positions = (np.arange(len(gold.forms)) - gold.per_word(gold.offsets[:-1]) + 1)[words]
    governors = system.per_word(system.offsets[:-1]) + np.maximum(own - 1, 0)
    heads = np.full(len(gold.forms), UNKNOWN)
    heads[words] = np.where(own > 0, positions[governors], own)
    return heads


def _first_difference(gold: Corpus, kept: Flags, system: Corpus) -> _Difference | None:
    """Between the system's words and the `kept` ones. A sentence with none of those is left out."""
    each = (span.start + np.flatnonzero(kept[span]) for span in gold.spans())
    sentences = (words.tolist() for words in each if len(words))
    for number, (ours, theirs) in enumerate(zip_longest(sentences, system.spans()), 1):
        if ours is None or theirs is None:
            place = system.place(theirs.start) if ours is None else gold.place(ours[0])
            other = "gold" if ours is None else "system"
            message = f"sentence {number} ({place}) is missing from the {other} file"
            return _Difference(number, 0, message, len(gold.forms), len(system.forms))
        expected, found = [gold.forms[word] for word in ours], system.forms[theirs]
        if expected != found:  # they may differ in how accents are encoded, or invisibly
            expected, found = _composed(expected), _composed(found)
        for word, (left, right) in enumerate(zip_longest(expected, found), 1):
            if left != right:
                message = (
                    f"sentence {number} differs at word {word}: {gold.place(ours[0])} has "
                    f"{_quoted(left)}, but {system.place(theirs.start)} has {_quoted(right)}"
                )
                gold_word = ours[word - 1] if left is not None else ours[-1] + 1
                return _Difference(number, word, message, gold_word, theirs.start + word - 1)
    return None


def _composed(forms: list[str]) -> list[str]:
    return [normalize("NFC", visible(form)) for form in forms]


def _quoted(form: str | None) -> str:
    return "no more words" if form is None else f"'{form}'"
