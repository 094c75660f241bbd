"""One sentence as it stands in a file, and many of them as flat arrays."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from dcrfae.errors import InputError

Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
BLANK = "_"
UNIVERSAL_TAGS = frozenset(
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()  # noqa: SIM905
)


def refusal(source: str, line: int, cause: str) -> InputError:
    return InputError(f"{source}, line {line}: {cause}")


@cache
def row_order(columns: tuple[str, ...]) -> tuple[str, ...]:
    """The names of a row's cells, for a file with these columns: CoNLL-U's ten, then its own."""
    return COLUMNS + tuple(name for name in columns if name not in COLUMNS)


@dataclass(slots=True)
class Sentence:
    """A sentence in CoNLL-U's terms, whatever the format that it was read from."""

    source: str
    rows: list[list[str]] = field(default_factory=list)  # one a word; see `row_order`
    lines: list[int] = field(default_factory=list)  # the line of each word in `source`
    # Comments, multiword lines and empty nodes, each with the number of words before it.
    extras: list[tuple[int, str]] = field(default_factory=list)
    empty_nodes: list[int] = field(default_factory=list)  # where they stand in `extras`
    columns: tuple[str, ...] = COLUMNS  # those of its file, which CoNLL-U Plus can choose
    needs_comments: bool = False  # whether its format has no `# sent_id` and `# text`

    def add(
        self, line: int, form: str, tag: str = BLANK, head: str = BLANK, feats: str = BLANK
    ) -> None:
        """Append a word that has a single tag: UPOS if it is universal, else XPOS."""
        upos, xpos = (tag, BLANK) if tag.upper() in UNIVERSAL_TAGS else (BLANK, tag)
        number = str(len(self.rows) + 1)
        self.rows.append([number, form, BLANK, upos, xpos, feats, head, BLANK, BLANK, BLANK])
        self.lines.append(line)


@dataclass(frozen=True, eq=False)
class Ragged:
    """Flat arrays with one entry a word: sentence i is `offsets[i] : offsets[i + 1]`."""

    offsets: Ints

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    def spans(self) -> Iterator[slice]:
        return map(slice, self.offsets[:-1].tolist(), self.offsets[1:].tolist())

    def per_word(self, values: Ints) -> Ints:
        """Repeat each sentence's value for its words."""
        return np.repeat(values, self.lengths)

    def count(self, words: Flags) -> Ints:
        """How many of each sentence's words are flagged."""
        return np.diff(offsets_of(words)[self.offsets])

    def word_indices(self, sentences: Ints) -> Ints:
        """Where the words of `sentences` stand in the flat arrays."""
        starts = self.offsets[sentences]
        return ranges(starts, self.offsets[sentences + 1] - starts)


def offsets_of(lengths: Ints | Flags | list[int]) -> Ints:
    return np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """range(start, start + length) for each pair, joined."""
    offsets = offsets_of(lengths)
    return np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], lengths)


@dataclass(frozen=True, eq=False, repr=False)
class Corpus(Ragged):
    """Sentences that `dcrfae.read` has read. `len()` counts them."""

    forms: list[str]
    upos: list[str]
    xpos: list[str]
    feats: list[str]
    heads: list[str]  # as written: only scoring interprets and checks them
    lines: Ints
    sources: list[str]  # one a sentence
    untagged: tuple[str, ...] = ()  # the sources in which no word has a tag

    @classmethod
    def of(cls, sentences: Iterable[Sentence]) -> Self:
        columns: dict[int, list[str]] = {FORM: [], UPOS: [], XPOS: [], FEATS: [], HEAD: []}
        shared: dict[str, str] = {}  # one copy of each distinct string
        lines, lengths, sources = [], [], []
        tagged: set[str] = set()
        for sentence in sentences:
            if not sentence.rows:
                continue
            cells = list(zip(*sentence.rows, strict=True))
            for index, column in columns.items():
                column += map(shared.setdefault, cells[index], cells[index])
            lines += sentence.lines
            lengths.append(len(sentence.rows))
            sources.append(sentence.source)
            if sentence.source not in tagged and any(
                row[UPOS] != BLANK or row[XPOS] != BLANK for row in sentence.rows
            ):
                tagged.add(sentence.source)
        forms, upos, xpos, feats, heads = columns.values()
        numbers = np.array(lines, dtype=np.int64)
        untagged = tuple(source for source in dict.fromkeys(sources) if source not in tagged)
        return cls(offsets_of(lengths), forms, upos, xpos, feats, heads, numbers, sources, untagged)

    def __repr__(self) -> str:
        return f"<Corpus of {len(self)} sentences, {len(self.forms)} words>"

    def place(self, word: int) -> str:
        """The file and line of a word, for a message."""
        sentence = np.searchsorted(self.offsets, word, side="right") - 1
        return f"{self.sources[sentence]}, line {self.lines[word]}"

    def select(self, sentences: Ints) -> Self:
        words = self.word_indices(sentences)
        forms, upos, xpos, feats, heads = (
            [column[word] for word in words.tolist()]
            for column in (self.forms, self.upos, self.xpos, self.feats, self.heads)
        )
        offsets, sources = offsets_of(self.lengths[sentences]), [self.sources[s] for s in sentences]
        lines = self.lines[words]
        return type(self)(offsets, forms, upos, xpos, feats, heads, lines, sources, self.untagged)
