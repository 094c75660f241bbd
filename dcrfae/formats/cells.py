"""What the formats with tab-separated columns share."""

import re

from dcrfae.core.errors import InputError
from dcrfae.corpus.sentences import BLANK, refusal

HEAD_CELL = re.compile(r"-?\d+|_")
MARKUP = re.compile(r"</?[A-Za-z][^\t]*>")  # a line such as <s> or <doc id="7">
VERTICAL = "for a word a line with its tag and lemma, set format=vertical"

_QUOTED = re.compile(r'"(?:[^"]|"")+"')


def split(line: str) -> list[str]:
    """Split at tabs, forgiving blanks around a cell and empty cells at the end."""
    return [cell.strip(" ") or BLANK for cell in line.rstrip("\t ").split("\t")]


def several(line: str, source: str, number: int) -> list[str]:
    """Split a line that must have more than one cell."""
    if MARKUP.fullmatch(line.strip()):
        raise refusal(source, number, f"'{line.strip()[:40]}' is no row of this format; {VERTICAL}")
    if "\t" not in line:
        advice = f"; {VERTICAL}" if line.strip().isalpha() else ""
        raise refusal(source, number, f"columns must be separated by tabs{advice}")
    return split(line)


def is_quoted(cell: str) -> bool:
    return _QUOTED.fullmatch(cell) is not None


def is_quoted_word(form: str) -> bool:
    """A word may have quotation marks of its own, but a spreadsheet adds them for these marks."""
    return is_quoted(form) and any(mark in form[1:-1] for mark in '",;')


def check_unquoted(form: str, labels: list[str], source: str, number: int) -> None:
    if is_quoted_word(form):
        raise quoted(form, source, number)
    for label in labels:
        if is_quoted(label):
            raise quoted(label, source, number)


def quoted(cell: str, source: str, number: int) -> InputError:
    return refusal(
        source,
        number,
        f"a spreadsheet has quoted the cells, as in {cell[:40]}; save the file as tab-separated "
        "text with no quoting",
    )
