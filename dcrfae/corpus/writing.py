"""Sentences as CoNLL-U or, if that is what they were read from, CoNLL-U Plus."""

import re
from collections.abc import Iterable

from dcrfae.corpus.conll_layouts import DECLARATION
from dcrfae.corpus.fingerprints import made_up_id
from dcrfae.corpus.sentences import BLANK, COLUMNS, DEPS, FORM, MISC, Sentence, row_order

CONFIDENCE = re.compile(r"Confidence=[01](\.\d+)?")


class Writer:
    """Gives the text of one output file, a part at a time.

    `needed` are the columns that the command fills in. A CoNLL-U Plus file that lacks one gains it.
    """

    def __init__(self, *needed: str) -> None:
        self._needed = needed
        self._columns: tuple[str, ...] = COLUMNS  # those that the output has so far

    def text(self, sentences: Iterable[Sentence]) -> str:
        return "".join(map(self._block, sentences))

    def _block(self, sentence: Sentence) -> str:
        rows, extras, columns = sentence.rows, sentence.extras, sentence.columns
        if columns != COLUMNS:
            columns += tuple(name for name in self._needed if name not in columns)
            order = list(map(row_order(columns).index, columns))
            rows = [[row[index] for index in order] for row in rows]
        if columns != sentence.columns:
            extras = _widened(extras, len(columns) - len(sentence.columns))
        if sentence.needs_comments and rows:
            extras = [*_comments(sentence), *extras]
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


def _comments(sentence: Sentence) -> list[tuple[int, str]]:
    """The two that Universal Dependencies asks for."""
    comments = [(0, f"# sent_id = {made_up_id(*sentence.place, sentence.words)}")]
    if not any(line.startswith("# text = ") for _, line in sentence.extras):
        words = (row[FORM] + ("" if "SpaceAfter=No" in row[MISC] else " ") for row in sentence.rows)
        comments.append((0, f"# text = {''.join(words).rstrip()}"))
    return comments


def drop_enhanced_graph(sentence: Sentence) -> bool:
    """Empty DEPS, and remove the empty nodes, which exist only there. Say whether there was any."""
    count, had_deps = len(sentence.extras), False
    sentence.extras = [extra for extra in sentence.extras if not sentence.is_empty_node(extra[1])]
    for row in sentence.rows:
        if row[DEPS] != BLANK:
            row[DEPS], had_deps = BLANK, True
    return had_deps or len(sentence.extras) < count


def drop_confidence(sentence: Sentence) -> None:
    """A confidence is about the head that was written with it, which may have changed since."""
    for row in sentence.rows:
        if "Confidence=" in row[MISC]:
            others = (part for part in row[MISC].split("|") if not CONFIDENCE.fullmatch(part))
            row[MISC] = "|".join(others) or BLANK


def set_misc(row: list[str], name: str, value: str) -> None:
    """Add an attribute to MISC, in place of any of that name."""
    others = [part for part in row[MISC].split("|") if part.partition("=")[0] not in (name, BLANK)]
    row[MISC] = "|".join([*others, f"{name}={value}"])
