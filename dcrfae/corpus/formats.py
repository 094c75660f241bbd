"""The file formats: each reader turns a file's lines into sentences."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

from dcrfae.corpus import raw
from dcrfae.corpus.sentences import BLANK, FORM, ID, UPOS, XPOS, Sentence
from dcrfae.errors import InputError

log = logging.getLogger(__name__)

Lines = Iterable[tuple[int, str]]  # numbered, without their line ends
Reader = Callable[[Lines, str], Iterator[Sentence]]

_SAMPLE = 100  # lines
_RANGE = re.compile(r"\d+-\d+")
_EMPTY_NODE = re.compile(r"\d+\.\d+")
_HEAD = re.compile(r"-?\d+|_")


def _refuse(source: str, line: int, cause: str) -> InputError:
    return InputError(f"{source}, line {line}: {cause}")


def _blocks(lines: Lines) -> Iterator[list[tuple[int, str]]]:
    """The runs of lines between blank ones."""
    block = []
    for numbered in lines:
        if numbered[1].strip():
            block.append(numbered)
        elif block:
            yield block
            block = []
    if block:
        yield block


def _cells(line: str, source: str, number: int) -> list[str]:
    """Split at tabs, forgiving blanks around a cell and empty cells at the end."""
    if "\t" not in line:
        raise _refuse(source, number, "columns must be separated by tabs")
    return [cell.strip(" ") or BLANK for cell in line.rstrip("\t ").split("\t")]


def read_conll(lines: Lines, source: str) -> Iterator[Sentence]:
    """CoNLL-U, and CoNLL-X and 2007 with or without their last two columns."""
    width = 0
    sentence = Sentence(source)
    for block in _blocks(lines):
        rows = sentence.rows
        for number, line in block:
            row = line.split("\t")
            if not (len(row) == width == 10 and row[ID] == str(len(rows) + 1)) or (
                " " in line or "" in row
            ):
                if line.lstrip().startswith("#"):
                    sentence.extras.append((len(rows), line.lstrip().rstrip("\t")))
                    continue
                row, width = _irregular_row(line, width, source, number)
                if _RANGE.fullmatch(row[ID]):
                    sentence.extras.append((len(rows), "\t".join(row)))
                    continue
                if _EMPTY_NODE.fullmatch(row[ID]):
                    continue
                _check_id(row[ID], len(rows) + 1, source, number)
            rows.append(row)
            sentence.lines.append(number)
        if rows:  # else the comments belong to the next sentence
            yield sentence
            sentence = Sentence(source)
    if sentence.extras:
        yield sentence


def _irregular_row(line: str, width: int, source: str, number: int) -> tuple[list[str], int]:
    """Ten columns, and the file's number of columns, which its first row sets."""
    row = _cells(line, source, number)
    written = line.count("\t") + 1
    width = width or (10 if written >= 10 or len(row) > 8 else 8)
    if not len(row) <= width <= written:
        found = len(row) if len(row) > width else written
        has = "the file has" if width == 8 or number > 1 else "CoNLL has"
        raise _refuse(source, number, f"{found} columns where {has} {width}")
    return row + [BLANK] * (10 - len(row)), width


def _check_id(found: str, expected: int, source: str, number: int) -> None:
    if found == "1" and expected > 1:
        raise _refuse(source, number, "word ids start again; a blank line must end a sentence")
    if found != str(expected):
        raise _refuse(source, number, f"the word id is '{found}' where {expected} should follow")


def read_malt_tab(lines: Lines, source: str) -> Iterator[Sentence]:
    """Word, tag and, if there are such columns, head and relation."""
    width = 0
    for block in _blocks(lines):
        sentence = Sentence(source)
        for number, line in block:
            row = _cells(line, source, number)
            width = width or len(row)
            if not 2 <= width <= 4:
                raise _refuse(source, number, f"{width} columns where Malt-TAB has 2 to 4")
            if len(row) != width:
                raise _refuse(source, number, f"{len(row)} columns where the file has {width}")
            _check_heads(row[2:3], source, number)
            sentence.add(number, row[0], row[1], row[2] if width > 2 else BLANK)
        yield sentence


def read_crfae(lines: Lines, source: str) -> Iterator[Sentence]:
    """Four lines a sentence: words, tags, universal tags and heads."""
    for block in _blocks(lines):
        first = block[0][0]
        if len(block) != 4:
            raise _refuse(source, first, f"a sentence of {len(block)} lines; this format has 4")
        words, tags, universal, heads = table = [
            _cells(line + "\t", source, number) for number, line in block
        ]
        for (number, _), row in zip(block, table, strict=True):
            if len(row) != len(words):
                raise _refuse(source, number, f"{len(row)} columns for {len(words)} words")
        _check_heads(heads, source, block[3][0])
        sentence = Sentence(source)
        for form, xpos, upos, head in zip(words, tags, universal, heads, strict=True):
            sentence.add(first, form, head=head)
            sentence.rows[-1][UPOS], sentence.rows[-1][XPOS] = upos, xpos
        yield sentence


def _check_heads(heads: list[str], source: str, number: int) -> None:
    """With no word ids, this is what shows a header line or a file of another format."""
    for head in heads:
        if not _HEAD.fullmatch(head):
            raise _refuse(source, number, f"the head '{head}' is no number; columns end at tabs")


def read_text(lines: Lines, source: str) -> Iterator[Sentence]:
    """A tokenised sentence a line."""
    lines = iter(lines)
    opening = list(islice(lines, _SAMPLE))
    if raw.looks_untokenised(line for _, line in opening):
        log.warning(
            f"Warning: {source} looks untokenised, with punctuation inside its words; "
            "format=raw splits it into sentences and words"
        )
    return _split_at_blanks(chain(opening, lines), source)


def read_raw(lines: Lines, source: str) -> Iterator[Sentence]:
    """Running text. A blank line ends a paragraph; other line breaks are blanks."""
    for block in _blocks(lines):
        yield from raw.sentences(block, source)


def _split_at_blanks(lines: Lines, source: str) -> Iterator[Sentence]:
    for number, line in lines:
        if line.strip():
            sentence = Sentence(source)
            for form in line.split():
                sentence.add(number, form)
            yield sentence


def read_tagged_text(lines: Lines, source: str) -> Iterator[Sentence]:
    """A sentence a line, as word/TAG; the last slash ends the word."""
    for tokens in _split_at_blanks(lines, source):
        sentence = Sentence(source)
        for number, row in zip(tokens.lines, tokens.rows, strict=True):
            form, _, tag = row[FORM].rpartition("/")
            if not form or not tag:
                raise _refuse(source, number, f"'{row[FORM]}' is not of the form word/TAG")
            sentence.add(number, form, tag)
        yield sentence


READERS: dict[str, Reader] = {
    "conllu": read_conll,
    "conll": read_conll,
    "dp": read_malt_tab,
    "pos": read_tagged_text,
    "txt": read_text,
    "crfae": read_crfae,
    "raw": read_raw,
}
