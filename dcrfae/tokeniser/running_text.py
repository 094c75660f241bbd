"""Untokenised text: running on, or with a sentence on each line."""

import logging
from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice

from dcrfae.corpus.limits import MOST_CHARACTERS, MOST_WORDS, too_long
from dcrfae.corpus.orthography import Orthography
from dcrfae.corpus.sentences import MISC, Lines, Origin, Sentence
from dcrfae.tokeniser.icu import BLANKS, WORD_BREAK, Boundaries, cleaned

log = logging.getLogger(__name__)

NO_STOP = "text.stops names the marks that end a sentence, and format=lines reads a sentence a line"

_AT_ONCE = 500_000  # characters of a paragraph that are gathered before it is split
_ADVICE = f"no full stop, question mark or blank line ends it; {NO_STOP}"


def read_raw(lines: Lines, source: str, orthography: Orthography) -> Iterator[Sentence]:
    """A blank line ends a paragraph; other line breaks are blanks.

    A long line may come in several pieces that have the same number.
    """
    paragraph, previous = _Paragraph(source, Boundaries(orthography)), 0
    for number, written in lines:
        piece = cleaned(written)
        if number == previous:
            paragraph.add(number, piece)
        elif piece.strip(BLANKS):
            paragraph.add(number, " " + piece)
        else:
            yield from paragraph.sentences(is_complete=True)
        if paragraph.is_full:
            yield from paragraph.sentences(is_complete=False)
        previous = number
    yield from paragraph.sentences(is_complete=True)
    if paragraph.without_stop > paragraph.with_stop:
        where = "in most of" if paragraph.with_stop else "in"
        log.warning(f"Warning: no sentence end was found {where} {source}; {NO_STOP}")


def read_sentence_lines(lines: Lines, source: str, orthography: Orthography) -> Iterator[Sentence]:
    boundaries = Boundaries(orthography)
    for number, written in lines:
        line = cleaned(written)
        words = [(number, span) for span in islice(boundaries.words(line), MOST_WORDS + 1)]
        if len(words) > MOST_WORDS:
            raise too_long(source, number, MOST_WORDS, "words", "format=raw splits running text")
        if words:
            yield _sentence(source, line, words, "lines")


def _sentence(
    source: str, text: str, words: list[tuple[int, slice]], format: str, after: str = ""
) -> Sentence:
    """`words` has each word's line and its place in `text`, which `after` follows."""
    origin = Origin(needs_comments=True, split_as=format)
    sentence = Sentence(source, origin=origin, untokenised=text)
    text += after
    for line, span in words:
        sentence.add(line, text[span])
        if text[span.stop : span.stop + 2].lstrip(WORD_BREAK)[:1].strip():
            sentence.rows[-1][MISC] = "SpaceAfter=No"
    return sentence


class _Paragraph:
    """The text that has been read, and not yet given out as sentences."""

    def __init__(self, source: str, boundaries: Boundaries) -> None:
        self.source, self.boundaries = source, boundaries
        self.pieces: list[str] = []
        self.starts: list[int] = []  # where each line starts in the joined pieces
        self.numbers: list[int] = []
        self.size = self.held_back = 0
        self.is_new = True  # whether it has given no sentence yet
        self.with_stop = self.without_stop = 0  # characters in the file's sentences so far

    @property
    def is_full(self) -> bool:
        return self.size - self.held_back > _AT_ONCE

    def add(self, number: int, piece: str) -> None:
        self.pieces.append(piece)
        self.starts.append(self.size)
        self.numbers.append(number)
        self.size += len(piece)

    def sentences(self, is_complete: bool) -> Iterator[Sentence]:
        """Until the paragraph is complete, two are held back: what follows may join them."""
        text, start = "".join(self.pieces), 0
        found = self.boundaries.sentences(text)
        ready = len(found) if is_complete else max(len(found) - 2, 0)
        for written in found[:ready]:
            if written.strip(BLANKS):
                yield self._sentence(text, start, written)
            start += len(written)
        self._forget(text, start)
        self.is_new |= is_complete
        start = 0
        for written in found[ready:]:
            self._check_length(written, start)
            start += len(written)

    def _forget(self, text: str, end: int) -> None:
        """Keep only the text from `end` on."""
        first = bisect_right(self.starts, end) - 1 if end < len(text) else len(self.starts)
        self.pieces, self.numbers = [text[end:]], self.numbers[first:]
        self.starts = [start - end for start in self.starts[first:]]
        self.size = self.held_back = len(text) - end

    def _line(self, place: int) -> int:
        return self.numbers[bisect_right(self.starts, place) - 1]

    def _check_length(self, written: str, start: int) -> None:
        if len(written) > MOST_CHARACTERS:
            raise too_long(self.source, self._line(start), MOST_CHARACTERS, "characters", _ADVICE)
        if len(written.split(maxsplit=MOST_WORDS)) > MOST_WORDS:
            raise too_long(self.source, self._line(start), MOST_WORDS, "words", _ADVICE)

    def _sentence(self, text: str, place: int, written: str) -> Sentence:
        self._check_length(written, place)
        if self.boundaries.has_stop(written):
            self.with_stop += len(written)
        else:
            self.without_stop += len(written)
        spans = islice(self.boundaries.words(written), MOST_WORDS + 1)
        words = [(self._line(place + span.stop - 1), span) for span in spans]
        if len(words) > MOST_WORDS:
            raise too_long(self.source, words[0][0], MOST_WORDS, "words", _ADVICE)
        end = place + len(written)
        sentence = _sentence(self.source, written, words, "raw", after=text[end : end + 1])
        sentence.untokenised, self.is_new = "\n" * self.is_new + written, False
        return sentence
