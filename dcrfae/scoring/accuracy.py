"""Directed accuracy over words, for short sentences and for all."""

from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from dcrfae.core.arrays import Flags, Ints, Ragged, offsets_of
from dcrfae.core.errors import InputError
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.heads import UNKNOWN, prune, read_heads

Accuracies = dict[str, float | None]  # in percent; None where there is no word to score

LENGTH_LIMITS = {"le10": 10, "le15": 15, "all": np.inf}


class Gold:
    """Gold trees, and which of their words are scored. Lengths count only those.

    Heads may be missing, and then only the others count.
    """

    def __init__(self, corpus: Corpus, scored: Flags) -> None:
        self.corpus, self.scored = corpus, scored
        self.sentences = Ragged(offsets_of(corpus.count(scored)))
        self.heads = self.prune(read_heads(corpus))
        self.known = self.heads != UNKNOWN

    def correct(self, heads: Ints) -> Flags:
        """Which scored words have a known head, and that one in `heads`."""
        return np.asarray((self.prune(heads) == self.heads) & self.known)

    def prune(self, heads: Ints) -> Ints:
        return prune(heads, self.corpus, self.scored)

    def accuracies(self, heads: Ints) -> Accuracies:
        """Score `heads`, which has an entry for every word of the corpus."""
        correct = self.correct(heads)[self.known]
        lengths = self.sentences.per_word(self.sentences.lengths)[self.known]
        return {name: percent(correct[lengths <= most]) for name, most in LENGTH_LIMITS.items()}


def percent(correct: Flags) -> float | None:
    return 100 * int(correct.sum()) / len(correct) if len(correct) else None


def agreement(heads: Ints) -> NDArray[np.float64]:
    """For each of `[runs, words]`, the percentage of its arcs that another run has, on average."""
    shared = np.array([(heads == run).mean(1).sum() - 1 for run in heads])
    return np.asarray(100 * shared / (len(heads) - 1))


def check_aligned(gold: Corpus, system: Corpus) -> None:
    """Refuse two corpora that do not hold the same words, naming the first difference."""
    for number, (ours, theirs) in enumerate(zip(gold.spans(), system.spans(), strict=False), 1):
        expected, found = gold.forms[ours], system.forms[theirs]
        if expected != found:  # an accent may be a character of its own in only one of them
            expected, found = _composed(expected), _composed(found)
        if expected != found:
            pairs = zip([*expected, None], [*found, None], strict=False)
            word, (left, right) = next((i, p) for i, p in enumerate(pairs, 1) if p[0] != p[1])
            raise InputError(
                f"sentence {number} differs at word {word}: {gold.place(ours.start)} has "
                f"{_quoted(left)}, but {system.place(theirs.start)} has {_quoted(right)}"
            )
    if len(gold) != len(system):
        common = min(len(gold), len(system))
        longer, other = (gold, "system") if len(gold) > common else (system, "gold")
        place = longer.place(int(longer.offsets[common]))
        raise InputError(f"sentence {common + 1} ({place}) is missing from the {other} file")


def _composed(forms: list[str]) -> list[str]:
    return [normalize("NFC", form) for form in forms]


def _quoted(form: str | None) -> str:
    return "no more words" if form is None else f"'{form}'"
