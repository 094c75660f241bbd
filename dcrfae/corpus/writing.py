"""Sentences as CoNLL-U or, if that is what they were read from, CoNLL-U Plus."""

from collections.abc import Iterable
from itertools import count

from dcrfae.corpus.conll_layouts import DECLARATION
from dcrfae.corpus.sentences import (
    BLANK,
    COLUMNS,
    DEPREL,
    DEPS,
    FORM,
    HEAD,
    MISC,
    Sentence,
    row_order,
)


class Writer:
    """Gives the text of one output file, a part at a time.

    `needed` are the columns that the command fills in. A CoNLL-U Plus file that lacks one gains it.
    """

    def __init__(self, *needed: str) -> None:
        self._needed = needed
        self._columns: tuple[str, ...] = COLUMNS  # those that the output has so far
        self._numbers = count(1)

    def text(self, sentences: Iterable[Sentence], numbers: Iterable[int] | None = None) -> str:
        """`numbers` serve as ids where there are none; by default, sentences count from 1."""
        return "".join(map(self._block, sentences, self._numbers if numbers is None else numbers))

    def _block(self, sentence: Sentence, number: int) -> str:
        rows, extras, columns = sentence.rows, sentence.extras, sentence.columns
        if columns != COLUMNS:
            columns += tuple(name for name in self._needed if name not in columns)
            order = list(map(row_order(columns).index, columns))
            rows = [[row[index] for index in order] for row in rows]
        if columns != sentence.columns:
            extras = _widened(extras, len(columns) - len(sentence.columns))
        if sentence.needs_comments and rows:
            extras = [*_comments(sentence, number), *extras]
        if columns != self._columns and not any(DECLARATION.match(line) for _, line in extras):
            extras = [(0, f"# global.columns = {' '.join(columns)}"), *extras]
        self._columns = columns

        lines = ["\t".join(row) for row in rows]
        for position, line in reversed(extras):
            lines.insert(position, line)
        return "\n".join(lines) + "\n\n"


def _widened(extras: list[tuple[int, str]], added: int) -> list[tuple[int, str]]:
    """With more columns in the multiword lines, and without the old declaration of columns."""
    return [
        (position, line if line.startswith("#") else line + f"\t{BLANK}" * added)
        for position, line in extras
        if not DECLARATION.match(line)
    ]


def _comments(sentence: Sentence, number: int) -> list[tuple[int, str]]:
    """The two that Universal Dependencies asks for."""
    comments = [(0, f"# sent_id = {number}")]
    if not any(line.startswith("# text = ") for _, line in sentence.extras):
        words = (row[FORM] + ("" if "SpaceAfter=No" in row[MISC] else " ") for row in sentence.rows)
        comments.append((0, f"# text = {''.join(words).rstrip()}"))
    return comments


def set_trees(sentences: Iterable[Sentence], heads: Iterable[int], relations: Iterable[str]) -> int:
    """Replace HEAD and DEPREL, and empty DEPS. The last two arguments go by word.

    Empty nodes exist only in DEPS, so they are removed. Returns how many there were.
    """
    words, removed = zip(heads, relations, strict=True), 0
    for sentence in sentences:
        for row, (head, relation) in zip(sentence.rows, words, strict=False):
            row[HEAD], row[DEPREL], row[DEPS] = str(head), relation, BLANK
        while sentence.empty_nodes:
            del sentence.extras[sentence.empty_nodes.pop()]
            removed += 1
    return removed


def set_misc(row: list[str], name: str, value: str) -> None:
    """Add an attribute to MISC, in place of any of that name."""
    others = [part for part in row[MISC].split("|") if part.partition("=")[0] not in (name, BLANK)]
    row[MISC] = "|".join([*others, f"{name}={value}"])
