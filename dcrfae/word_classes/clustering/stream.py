"""A text as one sequence of word types, and their bigrams."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from dcrfae.core.arrays import Ints
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.universal_tags import only_marks

BREAK = 0  # the type of a sentence's edges and of punctuation; in a clustering, also their class


@dataclass(frozen=True, eq=False)
class Stream:
    words: list[str]  # the types, from the commonest down, after "" for BREAK
    tokens: Ints  # starts and ends with BREAK, and never has two in a row

    @classmethod
    def of(cls, *corpora: Corpus) -> Self:
        running = [word for corpus in corpora for word in _running(corpus)]
        counts = Counter(filter(None, running))
        words = ["", *sorted(counts, key=lambda word: (-counts[word], word))]
        index = {word: number for number, word in enumerate(words)}
        tokens = np.array([BREAK, *(index[word] for word in running)], dtype=np.int64)
        return cls(words, tokens[np.append(True, (tokens[1:] != BREAK) | (tokens[:-1] != BREAK))])

    @cached_property
    def counts(self) -> Ints:
        """Count each type. It is the first of a bigram as often as the second."""
        return np.bincount(self.tokens[1:], minlength=len(self.words))

    @cached_property
    def bigrams(self) -> sparse.csr_array:
        return pair_counts(self.tokens[:-1], self.tokens[1:], len(self.words))

    @cached_property
    def neighbours(self) -> tuple[Ints, ...]:
        """Starts, types and counts of what follows each type, then of what precedes it."""
        return tuple(
            array.astype(np.int64)
            for table in (self.bigrams, self.bigrams.T.tocsr())
            for array in (table.indptr, table.indices, table.data)
        )

    def class_bigrams(self, classes: Ints, size: int) -> Ints:
        tagged = classes[self.tokens]
        return np.asarray(pair_counts(tagged[:-1], tagged[1:], size).toarray())

    def mutual_information(self, classes: Ints) -> float:
        """Between the classes of neighbours, in bits."""
        joint = self.class_bigrams(classes, classes.max() + 1) / (len(self.tokens) - 1)
        chance = np.outer(joint.sum(1), joint.sum(0))[joint > 0]
        return float(joint[joint > 0] @ np.log2(joint[joint > 0] / chance))


def pair_counts(first: Ints, second: Ints, size: int) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(first), np.int64), (first, second)), (size, size))


def _running(corpus: Corpus) -> Iterator[str]:
    words = corpus.types()
    marks = set(filter(only_marks, set(words)))
    for span in corpus.spans():
        yield from ("" if word in marks else word for word in words[span])
        yield ""
