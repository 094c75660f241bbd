"""Many sentences, as flat columns."""

import operator
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any, Self, SupportsIndex, overload

import numpy as np

from dcrfae.core.arrays import Ints, Ragged, offsets_of
from dcrfae.core.errors import InputError
from dcrfae.corpus.orthography import PLAIN, Orthography
from dcrfae.corpus.sentences import BLANK, DEPREL, FEATS, FORM, HEAD, UPOS, XPOS, Notes, Sentence
from dcrfae.corpus.words import folded

_KEPT = (FORM, UPOS, XPOS, FEATS, HEAD, DEPREL)

Lists = Iterable[Sequence[Any]]


@dataclass(frozen=True, eq=False, repr=False)
class Corpus(Ragged):
    """Sentences, from `dcrfae.read` or `Corpus.from_lists`.

    `len()` counts them, an index gives one, and a slice or a list of indices gives a corpus.
    """

    forms: list[str]
    upos: list[str]
    xpos: list[str]
    feats: list[str]
    heads: list[str]  # as written: `read_heads` interprets and checks them
    relations: list[str]
    lines: Ints
    sources: list[str]  # one a sentence
    notes: list[Notes]  # one a sentence
    orthography: Orthography = PLAIN
    # If this is one part of a long input, these sources had tags in an earlier part.
    tagged_before: frozenset[str] = frozenset()

    @classmethod
    def from_lists(
        cls,
        words: Lists,
        tags: Lists | None = None,
        feats: Lists | None = None,
        heads: Lists | None = None,
        relations: Lists | None = None,
    ) -> Self:
        """Each argument has a list for each sentence, with an entry for each of its words."""
        columns = {"words": words, "tags": tags, "feats": feats, "heads": heads}
        columns["relations"] = relations
        given = {name: list(column) for name, column in columns.items() if column is not None}
        count = len(given["words"])
        for name, column in given.items():
            if len(column) != count:
                raise InputError(f"there are {count} lists of words but {len(column)} of {name}")
        sentences = []
        for number, lists in enumerate(zip(*given.values(), strict=True), 1):
            try:
                sentences.append(
                    Sentence.of("the lists", number, **dict(zip(given, lists, strict=True)))
                )
            except InputError as error:
                raise InputError(f"sentence {number}: {error}") from None
            if not sentences[-1].rows:
                raise InputError(f"sentence {number} has no words")
        return cls.of(sentences)

    @classmethod
    def of(cls, sentences: Iterable[Sentence]) -> Self:
        columns: dict[int, list[str]] = {index: [] for index in _KEPT}
        shared: dict[str, str] = {}  # one copy of each distinct string
        lines, lengths, sources, notes = [], [], [], []
        for sentence in sentences:
            if not sentence.rows:
                continue
            cells = list(zip(*sentence.rows, strict=True))
            for index, column in columns.items():
                column += map(shared.setdefault, cells[index], cells[index])
            lines += sentence.lines
            lengths.append(len(sentence.rows))
            sources.append(sentence.source)
            notes.append(sentence.notes())
        return cls._of_columns(lengths, columns.values(), np.array(lines, np.int64), sources, notes)

    def __repr__(self) -> str:
        return f"<Corpus of {len(self)} sentences, {len(self.forms)} words>"

    def __iter__(self) -> Iterator[Sentence]:
        return map(self._sentence, range(len(self)))

    @overload
    def __getitem__(self, which: SupportsIndex) -> Sentence: ...
    @overload
    def __getitem__(self, which: slice | Sequence[int]) -> Self: ...
    def __getitem__(self, which: Any) -> Sentence | Self:
        if isinstance(which, slice):
            return self.select(np.arange(*which.indices(len(self))))
        if np.ndim(which) == 0:
            return self._sentence(range(len(self))[operator.index(which)])
        return self.select(np.arange(len(self))[np.asarray(which) if len(which) else []])

    def __add__(self, other: Self) -> Self:
        columns = map(operator.add, self._columns, other._columns)
        lengths, lines = np.append(self.lengths, other.lengths), np.append(self.lines, other.lines)
        rest = self.sources + other.sources, self.notes + other.notes, self.orthography
        return self._of_columns(lengths, columns, lines, *rest)

    def written_in(self, orthography: Orthography) -> Self:
        return replace(self, orthography=orthography)

    def without_tags(self) -> Self:
        blanks = [BLANK] * len(self.forms)
        return replace(self, upos=blanks, xpos=blanks, feats=blanks)

    @property
    def untagged(self) -> list[str]:
        """The sources in which no word has a tag."""
        if BLANK not in self.upos:
            return []
        has_tag = (np.array([self.upos, self.xpos], object) != BLANK).any(0)
        tagged = self.tagged_before.union(compress(self.sources, self.count(has_tag)))
        return [source for source in dict.fromkeys(self.sources) if source not in tagged]

    def types(self) -> list[str]:
        """Each word, folded as its language asks."""
        return folded(self.forms, self.orthography.language)

    def place(self, word: int) -> str:
        """The file and line of a word, for a message."""
        sentence = np.searchsorted(self.offsets, word, side="right") - 1
        return f"{self.sources[sentence]}, line {self.lines[word]}"

    def select(self, sentences: Ints) -> Self:
        words = self.word_indices(sentences)
        columns = ([column[word] for word in words.tolist()] for column in self._columns)
        sources = [self.sources[sentence] for sentence in sentences]
        lengths, notes = self.lengths[sentences], [self.notes[sentence] for sentence in sentences]
        rest = self.lines[words], sources, notes, self.orthography, self.tagged_before
        return self._of_columns(lengths, columns, *rest)

    @property
    def _columns(self) -> tuple[list[str], ...]:
        return self.forms, self.upos, self.xpos, self.feats, self.heads, self.relations

    @classmethod
    def _of_columns(
        cls, lengths: Ints | list[int], columns: Iterable[list[str]], *rest: Any
    ) -> Self:
        forms, upos, xpos, feats, heads, relations = columns
        return cls(offsets_of(lengths), forms, upos, xpos, feats, heads, relations, *rest)

    def _sentence(self, number: int) -> Sentence:
        notes = self.notes[number]
        sentence = Sentence(self.sources[number], extras=notes.extras(), draft=notes.draft)
        for word in range(self.offsets[number], self.offsets[number + 1]):
            sentence.add(int(self.lines[word]), BLANK)
            for index, column in zip(_KEPT, self._columns, strict=True):
                sentence.rows[-1][index] = column[word]
        return sentence
