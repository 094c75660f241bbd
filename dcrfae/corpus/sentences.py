"""One sentence as it stands in a file, and what a parser makes of it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple, Self

from dcrfae.core.errors import InputError

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
NAMES = tuple(name.lower() for name in COLUMNS)  # as steps and `Corpus.column` write them
BLANK = "_"
Lines = Iterable[tuple[int, str]]  # a file's lines with their numbers, and without their ends
UNIVERSAL_TAGS = frozenset(
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()  # noqa: SIM905
)

_SENT_ID, _TEXT = (re.compile(rf"#\s*{key}\s*=\s*(.*\S)") for key in ("sent_id", "text"))
_RANGE = re.compile(r"(\d{1,9})-(\d{1,9})")


def refusal(source: str, line: int, cause: str) -> InputError:
    return InputError(f"{source}, line {line}: {cause}")


@cache
def row_order(columns: tuple[str, ...]) -> tuple[str, ...]:
    """The names of a row's cells, for a file with these columns: CoNLL-U's ten, then its own."""
    return COLUMNS + tuple(name for name in columns if name not in COLUMNS)


def attribute_of(misc: str, name: str) -> str:
    """Return the value of one attribute of a MISC cell, or `_`."""
    pairs = (part.partition("=") for part in misc.split("|"))
    return next((value for key, _, value in pairs if key == name and value), BLANK)


def with_attribute(misc: str, name: str, value: str) -> str:
    """Set one attribute of a MISC cell. The value `_` removes it."""
    if attribute_of(misc, name) == value:
        return misc
    others = [part for part in misc.split("|") if part.partition("=")[0] not in (name, BLANK)]
    return "|".join(others + [f"{name}={value}"] * (value != BLANK)) or BLANK


class Draft(NamedTuple):
    """What a sentence's `# draft` comment still vouches for."""

    guessed: dict[str, list[int]]  # the guessed words of each column, counted from 0
    has_edited_words: bool

    @property
    def has_guessed_words(self) -> bool:
        """The words are the user's once they are edited, or once the whole tree is given."""
        return "head" in self.guessed and not self.has_edited_words


class Origin(NamedTuple):
    """How a sentence came to be read. The sentences of a file share one."""

    name: str = "sentence"  # starts the ids that are made up for them
    columns: tuple[str, ...] = COLUMNS  # CoNLL-U Plus can choose others
    needs_comments: bool = False  # whether the format has no `# sent_id` and `# text`
    split_as: str | None = None  # the format, if the tokeniser found the words
    is_interlinear: bool = False  # whether its words are as written, with their clitics


class Notes(NamedTuple):
    """All that a corpus keeps of a sentence beside its words' cells."""

    origin: Origin
    number: int  # in its file, from 1
    packed: bytes  # `Sentence.extras`, which would take several times the room as objects
    draft: Draft | None
    untokenised: str | None

    @property
    def extras(self) -> list[tuple[int, str]]:
        lines = self.packed.decode(errors="surrogatepass").split("\n") if self.packed else ()
        return [(int(line[: (gap := line.index(" "))]), line[gap + 1 :]) for line in lines]

    def with_extras(self, extras: list[tuple[int, str]]) -> Self:
        return self._replace(packed=_packed(extras))

    @property
    def sent_id(self) -> str | None:
        return next((found[1] for _, line in self.extras if (found := _SENT_ID.match(line))), None)

    @property
    def text(self) -> str | None:
        return next((found[1] for _, line in self.extras if (found := _TEXT.match(line))), None)

    @property
    def multiword(self) -> list[tuple[int, int, str]]:
        """List each multiword token's number of words before it, number of words, and form."""
        tokens = []
        for before, line in self.extras if b"\t" in self.packed else ():
            cells = cells_of(line, self.origin.columns)
            if found := _RANGE.fullmatch(cells.get("ID", "")):
                tokens.append((before, int(found[2]) - before, cells.get("FORM", BLANK)))
        return tokens

    def tokens(self, words: list[str]) -> list[str]:
        """Put each multiword token in the place of its words."""
        tokens = list(words)
        for before, count, form in reversed(self.multiword):
            tokens[before : before + count] = [form]
        return tokens


def cells_of(line: str, columns: tuple[str, ...]) -> dict[str, str]:
    """Split a multiword line or an empty node into its cells. A comment has none."""
    return {} if line.startswith("#") else dict(zip(columns, line.split("\t"), strict=False))


def is_empty_node(line: str, columns: tuple[str, ...]) -> bool:
    return "." in cells_of(line, columns).get("ID", "")


def _packed(extras: list[tuple[int, str]]) -> bytes:
    return "\n".join([f"{before} {line}" for before, line in extras]).encode(errors="surrogatepass")


@dataclass(slots=True, repr=False)
class Sentence:
    """A sentence in CoNLL-U's terms, whatever the format that it was read from."""

    source: str
    rows: list[list[str]] = field(default_factory=list)  # one a word; see `row_order`
    lines: list[int] = field(default_factory=list)  # the line of each word in `source`
    # Comments, multiword lines and empty nodes, each with the number of words before it.
    extras: list[tuple[int, str]] = field(default_factory=list)
    origin: Origin = field(default_factory=Origin)
    number: int = 0  # in its file, from 1
    draft: Draft | None = None
    # The text that the tokeniser found it in, with the blanks after it.
    untokenised: str | None = None

    @classmethod
    def of(
        cls,
        source: str,
        line: int,
        words: Sequence[str],
        tags: Sequence[str] | None = None,
        feats: Sequence[str] | None = None,
        heads: Sequence[int | None] | None = None,
        relations: Sequence[str] | None = None,
    ) -> Self:
        """Make a sentence from lists.

        Each tag serves as XPOS and, if it is universal, as UPOS too.
        """
        columns = {"words": words, "tags": tags, "feats": feats, "heads": heads}
        for name, column in (columns | {"relations": relations}).items():
            if column is None:
                continue
            if isinstance(column, str) or (
                name != "heads" and not all(isinstance(cell, str) for cell in column)
            ):
                raise InputError(f"{name} must be a list with a string for each word")
            if len(column) != len(words):
                raise InputError(f"there are {len(words)} words but {len(column)} {name}")
        sentence = cls(source, origin=Origin(needs_comments=True), number=line)
        for index, word in enumerate(words):
            tag = BLANK if tags is None else tags[index]
            head = None if heads is None else heads[index]
            written = BLANK if head is None else f"{head}"
            sentence.add(line, word, tag, written, BLANK if feats is None else feats[index])
            sentence.rows[-1][XPOS] = tag
            sentence.rows[-1][DEPREL] = BLANK if relations is None else relations[index]
        return sentence

    @property
    def words(self) -> list[str]:
        return [row[FORM] for row in self.rows]

    @property
    def lemmas(self) -> list[str]:
        return [row[LEMMA] for row in self.rows]

    @property
    def tags(self) -> list[str]:
        """Give each word's UPOS or, where it has none, its XPOS."""
        return [row[XPOS] if row[UPOS] == BLANK else row[UPOS] for row in self.rows]

    @property
    def xpos(self) -> list[str]:
        return [row[XPOS] for row in self.rows]

    @property
    def feats(self) -> list[str]:
        return [row[FEATS] for row in self.rows]

    @property
    def relations(self) -> list[str]:
        return [row[DEPREL] for row in self.rows]

    @property
    def heads(self) -> list[int | None]:
        """A head is None where the file has none."""
        return [int(row[HEAD]) if row[HEAD].isdecimal() else None for row in self.rows]

    def column(self, name: str) -> list[str]:
        """Return the cells of one of NAMES, or of an attribute such as `misc.Gloss`."""
        if name.startswith("misc."):
            return [attribute_of(row[MISC], name[5:]) for row in self.rows]
        index = NAMES.index(name)
        return [row[index] for row in self.rows]

    def notes(self) -> Notes:
        return Notes(self.origin, self.number, _packed(self.extras), self.draft, self.untokenised)

    def with_tags_of(self, other: "Sentence") -> Self:
        """Each word that has no tag takes the tags and FEATS of the other's word."""
        rows = [row.copy() for row in self.rows]
        for row, theirs in zip(rows, other.rows, strict=True):
            if row[UPOS] == row[XPOS] == BLANK:
                row[UPOS:HEAD] = theirs[UPOS:HEAD]
        return replace(self, rows=rows)

    def __repr__(self) -> str:
        return f"<Sentence: {' '.join(self.words)}>"

    def add(
        self, line: int, form: str, tag: str = BLANK, head: str = BLANK, feats: str = BLANK
    ) -> None:
        """Append a word that has a single tag: UPOS if it is universal, else XPOS."""
        upos, xpos = (tag, BLANK) if tag.upper() in UNIVERSAL_TAGS else (BLANK, tag)
        number = str(len(self.rows) + 1)
        self.rows.append([number, form, BLANK, upos, xpos, feats, head, BLANK, BLANK, BLANK])
        self.lines.append(line)


def numbered(sentences: Iterable[Sentence], name: str, first: int = 1) -> Iterator[Sentence]:
    """Give the sentences of one text their numbers, and the name that starts their ids."""
    named = cache(lambda origin: origin._replace(name=name))
    for number, sentence in enumerate(sentences, first):
        sentence.origin, sentence.number = named(sentence.origin), number
        yield sentence


@dataclass(frozen=True)
class Parse:
    """Each list has an entry for each word, punctuation included."""

    heads: list[int]  # 1-based, and 0 for the root
    relations: list[str]
    tags: list[str] | None  # those that the parser predicts or, if it does not, was given
    confidence: list[float | None]  # of each head; None for punctuation, which is attached by rule
