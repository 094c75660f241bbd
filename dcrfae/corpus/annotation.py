"""What is known of sentences' trees, for a model to learn from."""

from collections import Counter
from dataclasses import dataclass
from itertools import compress
from typing import Self

import numpy as np

from dcrfae.core.arrays import Array, Flags, Ints
from dcrfae.core.errors import InputError
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.heads import UNKNOWN, prune, read_heads
from dcrfae.corpus.sentences import BLANK


@dataclass(frozen=True, eq=False)
class Annotation:
    """An entry for each word that is parsed. Any may be unknown: UNKNOWN, or `_`.

    A model sees heads through this alone, so one that is given none cannot have read them.
    """

    heads: Ints  # numbered among those words
    relations: Array
    tags: Array  # universal
    of_marks: str | None = None  # the commonest relation of the words that are not parsed

    @classmethod
    def of(cls, corpus: Corpus, kept: Flags, universal: list[str] | None = None) -> Self:
        """Take the `kept` words. One whose head is not kept takes its nearest kept ancestor.

        `universal` has each word's tag, if UPOS needs mapping.
        """
        columns = corpus.relations, universal or corpus.upos
        relations, tags = (np.array(column, dtype=object)[kept] for column in columns)
        of_marks = Counter(r for r in compress(corpus.relations, ~kept) if r != BLANK)
        commonest = max(of_marks, key=of_marks.__getitem__, default=None)
        return cls(prune(read_heads(corpus), corpus, kept), relations, tags, commonest)

    @classmethod
    def of_whole_trees(cls, corpus: Corpus, kept: Flags) -> Self:
        annotation = cls.of(corpus, kept)
        if len(unknown := np.flatnonzero(kept)[annotation.heads == UNKNOWN]):
            raise InputError(
                f"{corpus.place(unknown[0])}: the word has no head, and supervised training needs "
                "whole trees; train on a file of the sentences that have them"
            )
        return annotation

    @classmethod
    def unknown(cls, words: int) -> Self:
        blanks = np.full(words, BLANK, dtype=object)
        return cls(np.full(words, UNKNOWN), blanks, blanks)

    @property
    def is_known(self) -> Flags:
        """Flag the words that have a head or a relation."""
        return np.asarray((self.heads != UNKNOWN) | (self.relations != BLANK))

    def select(self, words: Ints) -> Self:
        return type(self)(self.heads[words], self.relations[words], self.tags[words], self.of_marks)
