"""Running text to sentences, by ICU, and to words, by Unicode's word boundaries."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from dcrfae.corpus.limits import MOST_CHARACTERS, MOST_WORDS, too_long
from dcrfae.corpus.lines import Lines
from dcrfae.corpus.sentences import MISC, Sentence

_LOCALE = "en@ss=standard"  # Unicode's rules, but for no break after abbreviations such as "Mr."
_AT_ONCE = 500_000  # characters of a paragraph that are gathered before it is split
_OTHER_BLANK = re.compile(r"[^\S ]")  # ICU would end a sentence at some of these
_ADVICE = "no full stop, question mark or blank line ends it"


def read_raw(lines: Lines, source: str) -> Iterator[Sentence]:
    """A blank line ends a paragraph; other line breaks are blanks.

    A long line may come in several pieces that have the same number.
    """
    paragraph, previous = _Paragraph(source), 0
    for number, piece in lines:
        if number == previous:
            paragraph.add(number, piece)
        elif piece.strip():
            paragraph.add(number, " " + piece)
        else:
            yield from paragraph.sentences(is_complete=True)
        if paragraph.is_full:
            yield from paragraph.sentences(is_complete=False)
        previous = number
    yield from paragraph.sentences(is_complete=True)


class _Paragraph:
    """The text that has been read, and not yet given out as sentences."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.pieces: list[str] = []
        self.starts: list[int] = []  # where each line starts in the joined pieces
        self.numbers: list[int] = []
        self.size = self.held_back = 0

    @property
    def is_full(self) -> bool:
        return self.size - self.held_back > _AT_ONCE

    def add(self, number: int, piece: str) -> None:
        self.pieces.append(_OTHER_BLANK.sub(" ", piece))
        self.starts.append(self.size)
        self.numbers.append(number)
        self.size += len(piece)

    def sentences(self, is_complete: bool) -> Iterator[Sentence]:
        """Until the paragraph is complete, two are held back: what follows may join them."""
        from icu4py.breakers import SentenceBreaker  # not before now, as most runs do not need it

        text, start = "".join(self.pieces), 0
        found = list(SentenceBreaker(text, _LOCALE))
        ready = len(found) if is_complete else max(len(found) - 2, 0)
        for written in found[:ready]:
            if written.strip():
                yield self._sentence(text, start, written)
            start += len(written)
        self._forget(text, start)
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
        import regex

        self._check_length(written, place)
        comment = f"# text = {' '.join(written.split())}"
        sentence = Sentence(self.source, extras=[(0, comment)], needs_comments=True)
        for piece in regex.splititer(r"(?V1w)\b", written):
            for word in piece.split():
                place = text.index(word, place) + len(word)
                sentence.add(self._line(place - 1), word)
                if text[place : place + 1].strip():
                    sentence.rows[-1][MISC] = "SpaceAfter=No"
            if len(sentence.rows) > MOST_WORDS:
                raise too_long(self.source, sentence.lines[0], MOST_WORDS, "words", _ADVICE)
        return sentence
