"""The formats with a tokenised sentence on each line."""

import re
import unicodedata
from collections.abc import Iterator

from dcrfae.corpus.limits import MOST_WORDS, too_long
from dcrfae.corpus.sentences import Lines, Origin, Sentence, refusal
from dcrfae.formats import wrong_format

_NUMBERED = re.compile(r"\s*(?:([^\t]+)\t|(\d+[.):]?)\s)\s*(\S.*)")


def read_text(lines: Lines, source: str) -> Iterator[Sentence]:
    for number, line in wrong_format.warn_of_wrong_format(lines, source):
        if forms := _words(line, source, number):
            yield _sentence(forms, source, number)


def read_numbered(lines: Lines, source: str) -> Iterator[Sentence]:
    """Each line starts with a number, or with any name and a tab. That is kept as a comment."""
    for number, line in wrong_format.warn_of_wrong_format(lines, source, is_numbered=True):
        if line.strip():
            found = _NUMBERED.match(line)
            if not found:
                raise refusal(source, number, "the line must have a number and then a sentence")
            sentence = _sentence(_words(found[3], source, number), source, number)
            sentence.extras.append((0, f"# number = {(found[1] or found[2]).strip()}"))
            yield sentence


def read_tagged_text(lines: Lines, source: str) -> Iterator[Sentence]:
    """Words as word/TAG; the last slash ends the word."""
    for number, line in lines:
        sentence = Sentence(source, origin=Origin(needs_comments=True))
        for token in _words(line, source, number):
            form, _, tag = token.rpartition("/")
            if not form or not tag:
                raise refusal(source, number, f"'{token[:40]}' is not of the form word/TAG")
            sentence.add(number, form, tag)
        if sentence.rows:
            yield sentence


def _words(line: str, source: str, number: int) -> list[str]:
    words = unicodedata.normalize("NFC", line).split(maxsplit=MOST_WORDS)
    if len(words) > MOST_WORDS:
        raise too_long(source, number, MOST_WORDS, "words", "format=raw splits running text")
    return words


def _sentence(forms: list[str], source: str, number: int) -> Sentence:
    sentence = Sentence(source, origin=Origin(needs_comments=True))
    for form in forms:
        sentence.add(number, form)
    return sentence
