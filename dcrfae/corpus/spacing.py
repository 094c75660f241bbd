"""A sentence's tokens with the blanks between them, from which its text can be rebuilt."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.sentences import Notes, cells_of

NO_SPACE = "SpaceAfter=No"
SPACING = re.compile(rf"{NO_SPACE}|Spaces(?:After|Before|InToken)=.*")
NEW_DOCUMENT, NEW_PARAGRAPH = "# newdoc", "# newpar"

_STARTS_PARAGRAPH = re.compile(r"#\s*new(?:par|doc)\b")
_ESCAPES = {" ": r"\s", "\t": r"\t", "\n": r"\n", "\r": r"\r", "|": r"\p", "\\": "\\\\"}


class Token(NamedTuple):
    form: str
    words: list[str]  # several in a multiword token
    has_space: bool  # after it


def tokens_of(notes: Notes, forms: list[str], misc: list[str]) -> list[Token]:
    tokens = [
        Token(form, [form], NO_SPACE not in own) for form, own in zip(forms, misc, strict=True)
    ]
    if multiword := notes.multiword:
        lines = [(before, cells_of(line, notes.origin.columns)) for before, line in notes.extras]
        of_ranges = {n: cells.get("MISC", "") for n, cells in lines if "-" in cells.get("ID", "")}
        for before, count, form in reversed(multiword):
            span = slice(before, before + count)
            tokens[span] = [Token(form, forms[span], NO_SPACE not in of_ranges[before])]
    return tokens


def text_of(tokens: list[Token]) -> str:
    return "".join([form + " " if has_space else form for form, _, has_space in tokens]).rstrip()


def starts_paragraph(notes: Notes) -> bool:
    return b"new" in notes.packed and any(_STARTS_PARAGRAPH.match(own) for _, own in notes.extras)


def sentences_of(corpus: Corpus) -> Iterator[tuple[Notes, list[Token]]]:
    misc = corpus.column("misc")
    for span, notes in zip(corpus.spans(), corpus.notes, strict=True):
        yield notes, tokens_of(notes, corpus.forms[span], misc[span])


def running_text(corpus: Corpus) -> str:
    """Join the sentences with blanks, and the paragraphs with blank lines."""
    parts = []
    for notes, tokens in sentences_of(corpus):
        parts += ["\n\n" if starts_paragraph(notes) else " ", written(notes, tokens)]
    return "".join(parts[1:])


def written(notes: Notes, tokens: list[Token]) -> str:
    """Return the sentence's `# text` if that spells its tokens, and else the tokens' own text."""
    own, stated = text_of(tokens), notes.text or ""
    return stated if "".join(stated.split()) == "".join(own.split()) else own


def escaped(text: str) -> str:
    """Write blanks as the values of `SpacesAfter` and its like hold them."""
    return "".join(_ESCAPES.get(c) or (f"\\u{ord(c):04X}" if c.isspace() else c) for c in text)


def unescaped(value: str) -> str:
    """Undo `escaped`."""
    plain = {written: character for character, written in _ESCAPES.items()}
    return re.sub(
        r"\\u[0-9A-F]{4}|\\[stnrp\\]", lambda x: plain.get(x[0]) or chr(int(x[0][2:], 16)), value
    )
