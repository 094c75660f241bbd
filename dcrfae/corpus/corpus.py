"""Many sentences as flat columns, with all that a CoNLL-U file holds."""

import operator
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import count
from typing import Any, NamedTuple, Self, SupportsIndex, overload

import numpy as np

from dcrfae.core.arrays import Array, Ints, Ragged, offsets_of
from dcrfae.core.errors import InputError, unknown
from dcrfae.core.files import PathLike
from dcrfae.corpus import drafts
from dcrfae.corpus.orthography import PLAIN, Orthography
from dcrfae.corpus.sentences import (
    BLANK,
    COLUMNS,
    NAMES,
    Notes,
    Origin,
    Sentence,
    attribute_of,
    row_order,
    with_attribute,
)
from dcrfae.corpus.words import folded

Lists = Iterable[Sequence[Any]]

# These columns are read all the time, and are lists. The others are stored as `_Coded`.
_FIELDS = {"form": "forms", "upos": "upos", "xpos": "xpos", "feats": "feats", "head": "heads"}
_FIELDS["deprel"] = "relations"


class _Coded(NamedTuple):
    """A column as small numbers, which takes a quarter of the room of a list or less."""

    codes: Array
    cells: Array  # the distinct ones

    @classmethod
    def of(cls, cells: Iterable[str]) -> Self:
        numbers = defaultdict[str, int](count().__next__)
        return cls.packed(array("I", map(numbers.__getitem__, cells)), numbers)

    @classmethod
    def packed(cls, codes: Sequence[int], cells: Mapping[str, int]) -> Self:
        return cls(np.array(codes, np.min_scalar_type(len(cells))), np.array(list(cells), object))


@dataclass(frozen=True, eq=False, repr=False)
class Corpus(Ragged):
    """Sentences, from `dcrfae.read`, `Parser.process` or `Corpus.from_lists`.

    `len()` counts them, an index gives one, and a slice or a list of indices gives a corpus.
    """

    forms: list[str]
    upos: list[str]
    xpos: list[str]
    feats: list[str]
    heads: list[str]  # as written: `read_heads` interprets and checks them
    relations: list[str]
    _others: dict[str, _Coded]  # a column that is missing is blank
    lines: Array
    sources: list[str]  # one a sentence
    notes: list[Notes]  # one a sentence
    orthography: Orthography = PLAIN
    # What a step leaves for later ones, with a row for each word. It is never written.
    arrays: dict[str, Array] = field(default_factory=dict)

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
        lists: dict[str, list[str]] = {name: [] for name in _FIELDS}
        shared: dict[str, str] = {}  # one copy of each distinct string
        codes: dict[str, array[int]] = {}
        numbers: dict[str, defaultdict[str, int]] = {}
        lines, lengths, sources, notes = array("I"), [], [], []
        origins: dict[Origin, Origin] = {}
        for sentence in _with_words(sentences):
            origin = sentence.origin = origins.setdefault(sentence.origin, sentence.origin)
            columns = zip(*sentence.rows, strict=True)
            for name, cells in zip(_names_in(origin), columns, strict=True):
                if name in lists:
                    lists[name] += map(shared.setdefault, cells, cells)
                elif name != "id" and cells.count(BLANK) < len(cells):
                    if name not in codes:
                        codes[name] = array("I")
                        numbers[name] = defaultdict(count(1).__next__, {BLANK: 0})
                    codes[name].extend([0] * (len(lines) - len(codes[name])))
                    codes[name].extend(map(numbers[name].__getitem__, cells))
            lines.extend(sentence.lines)
            lengths.append(len(sentence.rows))
            sources.append(sentence.source)
            notes.append(sentence.notes())
        others = {}
        for name, own in codes.items():
            own.extend([0] * (len(lines) - len(own)))
            others[name] = _Coded.packed(own, numbers[name])
        by_field: dict[str, Any] = {_FIELDS[name]: cells for name, cells in lists.items()}
        rest: dict[str, Any] = {
            "_others": others,
            "lines": np.array(lines),
            "sources": sources,
            "notes": notes,
        }
        return cls(offsets_of(lengths), **by_field | rest)

    def column(self, name: str) -> list[str]:
        """Return each word's cell in a column, such as `lemma` or `misc.Gloss`. `_` is unknown."""
        if name in _FIELDS:
            return list(getattr(self, _FIELDS[name]))
        self._check_name(name)
        if name == "id":
            places = np.arange(len(self.forms)) - self.per_word(self.offsets[:-1])
            ids = np.arange(1, self.lengths.max(initial=0) + 1).astype(str).astype(object)
            return list(ids[places])
        is_attribute = name.startswith("misc.")
        if (coded := self._others.get("misc" if is_attribute else name)) is None:
            return [BLANK] * len(self.forms)
        cells = (
            [attribute_of(own, name[5:]) for own in coded.cells] if is_attribute else coded.cells
        )
        return list(np.asarray(cells, object)[coded.codes].tolist())

    def with_columns(self, columns: Mapping[str, Any] | None = None, /, **more: Any) -> Self:
        """Return the corpus with other cells in some columns, each a list over all words.

        An attribute of MISC goes in the dict, as in `with_columns({"misc.Gloss": glosses})`. As in
        an editor, a change to a draft makes the changed part yours.
        """
        corpus = self
        for name, cells in {**(columns or {}), **more}.items():
            self._check_name(name)
            cells = [BLANK if cell in (None, "") else str(cell) for cell in cells]
            if len(cells) != len(self.forms) or name == "id":
                need = f"needs {len(self.forms):,} cells, and not {len(cells):,}"
                raise InputError(f"the column {name} {'cannot change' if name == 'id' else need}")
            corpus = corpus.with_cells(name, cells)
        return replace(corpus, notes=drafts.read_again(corpus.notes, corpus.spans(), corpus.column))

    def with_cells(self, name: str, cells: list[str]) -> Self:
        """Replace one column without any check, and leave the drafts as they are."""
        if name in _FIELDS:
            return replace(self, **{_FIELDS[name]: cells})  # type: ignore[arg-type]
        if name.startswith("misc."):
            pairs = zip(self.column("misc"), cells, strict=True)
            name, cells = "misc", [with_attribute(misc, name[5:], cell) for misc, cell in pairs]
        return replace(self, _others=self._others | {name: _Coded.of(cells)})

    def to_conllu(self) -> str:
        """Return the sentences as the text of a CoNLL-U file."""
        from dcrfae.formats.writing import Writer

        return Writer().text(self)

    def write(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Write a CoNLL-U file. Only `overwrite` lets that lose annotation that the file has."""
        from dcrfae.formats.output import ConlluOutput

        with ConlluOutput(str(path), overwrite, key="overwrite=True").opened() as stream:
            stream.write(self.to_conllu().encode())

    def __repr__(self) -> str:
        return f"<Corpus of {len(self)} sentences, {len(self.forms)} words>"

    def __iter__(self) -> Iterator[Sentence]:
        for start in range(0, len(self), 1000):
            yield from self[start : start + 1000]._sentences()

    @overload
    def __getitem__(self, which: SupportsIndex) -> Sentence: ...
    @overload
    def __getitem__(self, which: slice | Sequence[int]) -> Self: ...
    def __getitem__(self, which: Any) -> Sentence | Self:
        if isinstance(which, slice):
            return self.select(np.arange(*which.indices(len(self))))
        if np.ndim(which) == 0:
            return next(self[[range(len(self))[operator.index(which)]]]._sentences())
        return self.select(np.arange(len(self))[np.asarray(which) if len(which) else []])

    def __add__(self, other: Self) -> Self:
        lists = {name: getattr(self, name) + getattr(other, name) for name in _FIELDS.values()}
        return replace(
            self,
            offsets=offsets_of(np.append(self.lengths, other.lengths)),
            **lists,
            _others={
                name: _Coded.of(self._cells(name) + other._cells(name))
                for name in self._others | other._others
            },
            lines=np.append(self.lines, other.lines),
            sources=self.sources + other.sources,
            notes=self.notes + other.notes,
            arrays={
                name: np.concatenate([rows, other.arrays[name]])
                for name, rows in self.arrays.items()
                if name in other.arrays
            },
        )

    def written_in(self, orthography: Orthography) -> Self:
        return replace(self, orthography=orthography)

    def without_tags(self) -> Self:
        blanks = [BLANK] * len(self.forms)
        return replace(self, upos=blanks, xpos=blanks, feats=blanks)

    def types(self) -> list[str]:
        """Return each word, folded as its language asks."""
        return folded(self.forms, self.orthography.language)

    def place(self, word: int) -> str:
        """Name the file and line of a word, for a message."""
        sentence = np.searchsorted(self.offsets, word, side="right") - 1
        return f"{self.sources[sentence]}, line {self.lines[word]}"

    def select(self, sentences: Ints) -> Self:
        words = self.word_indices(sentences)
        places, numbers = words.tolist(), np.asarray(sentences).tolist()
        lists: dict[str, Any] = {
            name: list(map(getattr(self, name).__getitem__, places)) for name in _FIELDS.values()
        }
        return replace(
            self,
            offsets=offsets_of(self.offsets[sentences + 1] - self.offsets[sentences]),
            **lists,
            _others={
                name: _Coded(own.codes[words], own.cells) for name, own in self._others.items()
            },
            lines=self.lines[words],
            sources=[self.sources[number] for number in numbers],
            notes=[self.notes[number] for number in numbers],
            arrays={name: rows[words] for name, rows in self.arrays.items()},
        )

    def _cells(self, name: str) -> list[str]:
        """Like `column`, but the own column of another CoNLL-U Plus file is blank here."""
        return self.column(name) if name in (*NAMES, *self._others) else [BLANK] * len(self.forms)

    def _check_name(self, name: str) -> None:
        if name in (*NAMES, *self._others) or (name.startswith("misc.") and name[5:].isalnum()):
            return
        known = {
            own for origin in {notes.origin for notes in self.notes} for own in _names_in(origin)
        }
        if name not in known:
            raise unknown("column", name, {*NAMES, *known})

    def _sentences(self) -> Iterator[Sentence]:
        column = cache(self.column)
        for span, source, notes in zip(self.spans(), self.sources, self.notes, strict=True):
            cells = (column(name)[span] for name in _names_in(notes.origin))
            rows, lines = list(map(list, zip(*cells, strict=True))), self.lines[span].tolist()
            origin, number, _, draft, untokenised = notes
            yield Sentence(source, rows, lines, notes.extras, origin, number, draft, untokenised)


def _names_in(origin: Origin) -> tuple[str, ...]:
    return NAMES + row_order(origin.columns)[len(COLUMNS) :]


def _with_words(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Comments that end a file go to its last sentence, after a blank line."""
    last = None
    for sentence in sentences:
        if sentence.rows:
            if last:
                yield last
            last = sentence
        elif last:
            closing = [(len(last.rows), line) for _, line in [(0, ""), *sentence.extras]]
            last = replace(last, extras=last.extras + closing)
    if last:
        yield last
