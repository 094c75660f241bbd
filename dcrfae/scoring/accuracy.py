"""Directed accuracy over words, for short sentences and for all."""

import numpy as np
from numpy.typing import NDArray

from dcrfae.core.arrays import Flags, Ints, Ragged, offsets_of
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
        """Flag the scored words whose known head is the one in `heads`."""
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


def retrieval(correct: int, found: int, wanted: int) -> dict[str, float | None]:
    """Compute precision, recall and F1 in percent. The `correct` are both `found` and `wanted`."""
    return {
        "precision": 100 * correct / found if found else None,
        "recall": 100 * correct / wanted if wanted else None,
        "f1": 200 * correct / (found + wanted) if found or wanted else None,
    }


def agreement(heads: Ints) -> NDArray[np.float64]:
    """Return the mean percentage of each run's arcs that another has, given `[runs, words]`."""
    shared = np.array([(heads == run).mean(1).sum() - 1 for run in heads])
    return np.asarray(100 * shared / (len(heads) - 1))
