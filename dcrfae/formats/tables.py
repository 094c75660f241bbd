"""The formats that have columns but no word ids."""

from collections.abc import Iterator

from dcrfae.corpus.limits import MOST_WORDS, too_long
from dcrfae.corpus.sentences import (
    BLANK,
    DEPREL,
    LEMMA,
    MISC,
    UPOS,
    XPOS,
    Lines,
    Origin,
    Sentence,
    refusal,
    with_attribute,
)
from dcrfae.formats import cells
from dcrfae.formats.lines import blocks


def read_malt_tab(lines: Lines, source: str) -> Iterator[Sentence]:
    """Word, tag and, if there are such columns, head and relation."""
    width = 0
    for block in blocks(lines, source):
        sentence = Sentence(source, origin=Origin(needs_comments=True))
        for number, line in block:
            row = cells.several(line, source, number)
            width = width or len(row)
            if not 2 <= width <= 4:
                raise refusal(source, number, f"{width} columns where Malt-TAB has 2 to 4")
            if len(row) != width:
                raise refusal(source, number, f"{len(row)} columns where the file has {width}")
            form, tag, head, relation = row + [BLANK] * (4 - width)
            if '"' in line:
                cells.check_unquoted(form, [tag], source, number)
            _check_head(head, source, number, cells.VERTICAL)
            sentence.add(number, form, tag, head)
            sentence.rows[-1][DEPREL] = relation
        yield sentence


def read_crfae(lines: Lines, source: str) -> Iterator[Sentence]:
    """Four lines a sentence: words, tags, universal tags and heads."""
    for block in blocks(lines, source):
        first = block[0][0]
        if len(block) != 4:
            raise refusal(source, first, f"a sentence of {len(block)} lines; this format has 4")
        if any(line.count("\t") >= MOST_WORDS for _, line in block):
            raise too_long(source, first, MOST_WORDS, "words", "split it")
        words, tags, universal, heads = table = [cells.split(line) for _, line in block]
        for (number, _), row in zip(block, table, strict=True):
            if len(row) != len(words):
                raise refusal(source, number, f"{len(row)} columns for {len(words)} words")
        sentence = Sentence(source, origin=Origin(needs_comments=True))
        for form, xpos, upos, head in zip(words, tags, universal, heads, strict=True):
            cells.check_unquoted(form, [upos], source, first)
            _check_head(head, source, block[3][0], "columns end at tabs")
            sentence.add(first, form, head=head)
            sentence.rows[-1][UPOS], sentence.rows[-1][XPOS] = upos, xpos
        yield sentence


def _check_head(head: str, source: str, number: int, advice: str) -> None:
    """Refuse a head that is no number, which shows a header line or a file of another format."""
    if not cells.HEAD_CELL.fullmatch(head):
        raise refusal(source, number, f"the head '{head[:40]}' is no number; {advice}")


def read_vertical(lines: Lines, source: str) -> Iterator[Sentence]:
    """Read a word from each line, with its tag and lemma if there are such columns.

    A sentence lies between <s> and </s>. Outside them it ends at a blank line, at other markup or
    with TreeTagger's tag SENT. Opening marks other than a bare <s> are kept as comments.
    """
    sentence, width, is_inside = Sentence(source, origin=Origin(needs_comments=True)), 0, False
    for number, line in lines:
        text, comment = line.strip(), None
        if cells.MARKUP.fullmatch(text):
            name = text.strip("</>").split()[0].lower()
            is_closing = text.startswith("</")
            ends = name == "s" or (name != "g" and not is_inside)
            if name == "s":
                is_inside = not is_closing
            if name == "g" and sentence.rows:  # "glue": no blank stood here
                sentence.rows[-1][MISC] = with_attribute(
                    sentence.rows[-1][MISC], "SpaceAfter", "No"
                )
            elif not is_closing and text != "<s>":
                comment = f"# {text}"
        elif text:
            width = _add_token(sentence, line, number, width)
            ends = not is_inside and sentence.rows[-1][XPOS] == "SENT"
        else:
            ends = not is_inside
        if ends and sentence.rows:
            yield sentence
            sentence = Sentence(source, origin=Origin(needs_comments=True))
        if comment:
            sentence.extras.append((0, comment))
        if len(sentence.rows) + len(sentence.extras) > MOST_WORDS:
            first = sentence.lines[0] if sentence.lines else number
            raise too_long(source, first, MOST_WORDS, "lines", "</s> or a blank line must end it")
    if sentence.rows or sentence.extras:
        yield sentence


def _add_token(sentence: Sentence, line: str, number: int, width: int) -> int:
    """Returns the file's number of columns, which its first row sets."""
    source, row = sentence.source, cells.split(line)
    if not width and len(row) == 1 and " " in row[0]:
        raise refusal(source, number, "columns must be separated by tabs")
    width = width or len(row)
    if not len(row) <= width <= line.count("\t") + 1:
        raise refusal(source, number, f"{len(row)} columns where the file has {width}")
    form, tag, lemma, *others = row + [BLANK] * (3 - len(row))
    if '"' in line:
        cells.check_unquoted(form, [tag], source, number)
    sentence.add(number, form, tag)
    sentence.rows[-1][LEMMA] = lemma
    if others:
        sentence.rows[-1][MISC] = "|".join(f"Column{n}={cell}" for n, cell in enumerate(others, 4))
    return width
