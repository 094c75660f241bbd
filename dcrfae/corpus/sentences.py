"""One sentence as it stands in a file."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Self

from dcrfae.core.errors import InputError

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


@dataclass(slots=True, repr=False)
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
