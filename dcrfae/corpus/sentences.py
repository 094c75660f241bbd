"""One sentence as it stands in a file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple, Self

from dcrfae.core.errors import InputError

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
BLANK = "_"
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


class Draft(NamedTuple):
    """What a sentence's `# draft` comment still vouches for."""

    guessed: dict[int, list[int]]  # the guessed words of each column, counted from 0
    has_edited_words: bool


class Notes(NamedTuple):
    """What a corpus keeps of a sentence beside its columns."""

    sent_id: str | None = None
    text: str | None = None
    # Each multiword token has the number of words before it, its number of words, and its form.
    multiword: tuple[tuple[int, int, str], ...] = ()
    draft: Draft | None = None

    def tokens(self, words: list[str]) -> list[str]:
        """Put each multiword token in the place of its words."""
        tokens = list(words)
        for before, count, form in reversed(self.multiword):
            tokens[before : before + count] = [form]
        return tokens

    def extras(self) -> list[tuple[int, str]]:
        """Write the notes as `Sentence.extras`."""
        comments = {"sent_id": self.sent_id, "text": self.text}
        return [(0, f"# {key} = {value}") for key, value in comments.items() if value] + [
            (before, "\t".join([f"{before + 1}-{before + count}", form, *[BLANK] * 8]))
            for before, count, form in self.multiword
        ]


_NO_NOTES = Notes()


@dataclass(slots=True, repr=False)
class Sentence:
    """A sentence in CoNLL-U's terms, whatever the format that it was read from."""

    source: str
    rows: list[list[str]] = field(default_factory=list)  # one a word; see `row_order`
    lines: list[int] = field(default_factory=list)  # the line of each word in `source`
    # Comments, multiword lines and empty nodes, each with the number of words before it.
    extras: list[tuple[int, str]] = field(default_factory=list)
    columns: tuple[str, ...] = COLUMNS  # those of its file, which CoNLL-U Plus can choose
    needs_comments: bool = False  # whether its format has no `# sent_id` and `# text`
    place: tuple[str, int] = ("sentence", 0)  # its file's name for ids, and its number there
    draft: Draft | None = None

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
        """From lists. Each tag serves as XPOS and, if it is universal, as UPOS too."""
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
        sentence = cls(source)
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
    def tags(self) -> list[str]:
        """UPOS or, where there is none, XPOS."""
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
        """None where the file has none."""
        return [int(row[HEAD]) if row[HEAD].isdecimal() else None for row in self.rows]

    def notes(self) -> Notes:
        if not self.extras and not self.draft:
            return _NO_NOTES
        sent_id, text, multiword = None, None, []
        for before, line in self.extras:
            if found := _SENT_ID.match(line):
                sent_id = sent_id or found[1]
            elif found := _TEXT.match(line):
                text = found[1]
            elif not line.startswith("#"):
                cells = self.cells_of(line)
                if found := _RANGE.fullmatch(cells.get("ID", "")):
                    multiword.append((before, int(found[2]) - before, cells.get("FORM", BLANK)))
        return Notes(sent_id, text, tuple(multiword), self.draft)

    def cells_of(self, line: str) -> dict[str, str]:
        """Split a multiword line or an empty node into its cells, by the name of their column."""
        return dict(zip(self.columns, line.split("\t"), strict=False))

    def is_empty_node(self, line: str) -> bool:
        return not line.startswith("#") and "." in self.cells_of(line).get("ID", "")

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
