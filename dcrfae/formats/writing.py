"""Writes a corpus as CoNLL-U or, if that is what it was read from, as CoNLL-U Plus."""

import unicodedata
from functools import cache

from dcrfae.core.errors import InputError
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.drafts import Columns
from dcrfae.corpus.fingerprints import made_up_id
from dcrfae.corpus.sentences import BLANK, COLUMNS, NAMES, Notes
from dcrfae.corpus.spacing import NEW_DOCUMENT, NEW_PARAGRAPH, text_of, tokens_of
from dcrfae.formats.conll_layouts import DECLARATION


class Writer:
    """Gives the text of one output file, a part at a time."""

    def __init__(self) -> None:
        self._declared: tuple[str, ...] = COLUMNS  # the columns that the output has so far
        # A CoNLL-U Plus file gains each column that it lacks and that has been filled in since.
        self._widened: dict[tuple[str, ...], tuple[str, ...]] = {}

    def text(self, corpus: Corpus) -> str:
        cells = cache(corpus.column)
        rows = list(map("\t".join, zip(*map(cells, NAMES), strict=True)))
        _check_cells(corpus, rows)
        blocks = []
        for span, notes in zip(corpus.spans(), corpus.notes, strict=True):
            lines, extras, columns = rows[span], notes.extras, notes.origin.columns
            if columns != COLUMNS:
                columns = self._columns_for(columns, cells, span)
                own = (cells(name.lower() if name in COLUMNS else name)[span] for name in columns)
                lines = list(map("\t".join, zip(*own, strict=True)))
                extras = _widened(extras, len(columns) - len(notes.origin.columns))
            if notes.origin.needs_comments:
                extras = _with_comments(notes, cells("form")[span], cells("misc")[span], extras)
            if columns != self._declared and not any(DECLARATION.match(line) for _, line in extras):
                extras = [(0, f"# global.columns = {' '.join(columns)}"), *extras]
            self._declared = columns
            for position, line in reversed(extras):
                lines.insert(position, line)
            blocks.append("\n".join(lines) + "\n\n")
        return "".join(blocks)

    def _columns_for(self, own: tuple[str, ...], cells: Columns, span: slice) -> tuple[str, ...]:
        columns = self._widened.get(own, own)
        lacking = (name for name in COLUMNS[1:] if name not in columns)
        if filled := [name for name in lacking if set(cells(name.lower())[span]) != {BLANK}]:
            self._widened[own] = columns = (*columns, *["ID"] * ("ID" not in columns), *filled)
        return columns


def _check_cells(corpus: Corpus, rows: list[str]) -> None:
    """A cell that was made in Python may hold anything."""
    text = "".join(rows)
    if text.count("\t") > 9 * len(rows) or "\n" in text or "\r" in text:
        word = next(n for n, row in enumerate(rows) if row.count("\t") > 9 or {*"\n\r"} & {*row})
        raise InputError(
            f"{corpus.place(word)}: CoNLL-U cannot hold a tab or a line break in a cell"
        )


def _widened(extras: list[tuple[int, str]], added: int) -> list[tuple[int, str]]:
    """Add blank cells to the multiword lines, and drop the old declaration of columns."""
    return [
        (position, line if line[:1] in "#" else line + f"\t{BLANK}" * added)
        for position, line in extras
        if not (added and DECLARATION.match(line))
    ]


def _with_comments(
    notes: Notes, words: list[str], misc: list[str], extras: list[tuple[int, str]]
) -> list[tuple[int, str]]:
    """Make up the two comments that Universal Dependencies asks for."""
    tokens = tokens_of(notes, words, misc)
    sent_id = made_up_id(notes.origin.name, notes.number, [token.form for token in tokens])
    comments = [(0, f"# sent_id = {sent_id}")]
    if notes.text is None:
        text = text_of(tokens)
        if notes.untokenised:  # a zero-width space may have parted two letters that compose
            text = unicodedata.normalize("NFC", text)
        comments.append((0, f"# text = {text}"))
    place = sum(line in (NEW_DOCUMENT, NEW_PARAGRAPH) for _, line in extras[:2])
    return [*extras[:place], *comments, *extras[place:]]
