"""Reads a spreadsheet's export, which has a row for each sentence."""

import csv
import re
from collections.abc import Iterator

from dcrfae.corpus.sentences import Lines, refusal
from dcrfae.formats.interlinear.alignment import add_lines
from dcrfae.formats.interlinear.records import Record
from dcrfae.formats.interlinear.tiers import Chosen, plain, roles_of, usual_names
from dcrfae.formats.interlinear.toolbox import times_of

_WITHOUT_HEADER = ["id", "text", "gloss", "translation"]
_OPENING = 5  # rows, among which the header is


def read_table(lines: Lines, source: str, chosen: Chosen) -> Iterator[Record]:
    rows = list(rows_of(lines, source))
    if not rows:
        return
    header = [name.strip() for name in rows[0][1]]
    is_sentence = len(header) == 4 and 1 < len(header[1].split()) == len(header[2].split())
    if is_sentence and not chosen and _known().isdisjoint(map(plain, header[1:3])):
        header = _WITHOUT_HEADER
    else:
        del rows[0]
    columns = roles_of(header, chosen, source, "column")
    others = [name for name in header if name and name not in columns.values()]
    for line, row in rows:
        if any(cell.strip() for cell in row[len(header) :]):
            cause = f"{len(row)} cells where the first row has {len(header)}"
            raise refusal(source, line, f"{cause}; put a cell that has the separator in quotes")
        cells = dict(
            zip(reversed(header), reversed((row + [""] * len(header))[: len(header)]), strict=True)
        )
        own = dict.fromkeys(usual_names(), "") | {r: cells[name] for r, name in columns.items()}
        text = own["words"] or own["text"]
        record = Record(line, own["id"], text=own["text"], speaker=own["speaker"])
        record.times = times_of(own["start"], own["end"])
        record.comments = [("translation", own["translation"]), *((n, cells[n]) for n in others)]
        add_lines(record, text, own["morphemes"], own["glosses"], own["pos"])
        yield record


def rows_of(lines: Lines, source: str) -> Iterator[tuple[int, list[str]]]:
    """Yield the rows that are not empty, from the first that is no mere title.

    The first lines show whether tabs, `;` or `,` part the cells.
    """
    rows = list(_rows([line + "\n" for _, line in lines], source))
    is_wide = (sum(bool(cell.strip()) for cell in row) > 1 for _, row in rows[:_OPENING])
    first = next((number for number, own in enumerate(is_wide) if own), 0)
    is_titled = first and not _known().isdisjoint(map(plain, rows[first][1]))
    yield from rows[first if is_titled else 0 :]


def _rows(texts: list[str], source: str) -> Iterator[tuple[int, list[str]]]:
    opening = [text for text in texts[: 2 * _OPENING] if text.strip()] or [""]
    header = max(opening, key=lambda text: len(_known() & {*map(plain, re.split("[\t,;]", text))}))
    is_tabbed = "\t" in header and "," not in header.split("\t")[0]
    separator = "\t" if is_tabbed else max(",;", key=header.count)
    # Not every program quotes cells between tabs, and a sentence may start with a quotation mark.
    is_quoted = separator != "\t" or _is_well_quoted(texts)
    quoting = csv.QUOTE_MINIMAL if is_quoted else csv.QUOTE_NONE
    reader, line = csv.reader(texts, delimiter=separator, quoting=quoting, strict=True), 1  # type: ignore[arg-type]
    try:
        for row in reader:
            if any(cell.strip() for cell in row):
                yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        cause = f"the row cannot be read ({error}); look for a quotation mark that is not closed"
        raise refusal(source, line, cause) from None


def _is_well_quoted(texts: list[str]) -> bool:
    try:
        return bool(list(csv.reader(texts, delimiter="\t", strict=True)))
    except csv.Error:
        return False


def _known() -> set[str]:
    return {name for names in usual_names().values() for name in names}
