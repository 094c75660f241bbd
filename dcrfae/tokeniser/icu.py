"""Where ICU finds the ends of sentences and words, given how the language is written."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby

import regex
from icu4py.breakers import SentenceBreaker, WordBreaker

from dcrfae.corpus.orthography import Orthography

WORD_BREAK = "\u200b"  # the zero-width space: it parts two words, and is not written out
BLANKS = " " + WORD_BREAK
STOP = regex.compile(r"\p{Sentence_Terminal}")

_BLANK = regex.compile(r"[\s\x1c-\x1f]")  # ICU would end a sentence at some of these
_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\x00-\x1f\x7f]+")
# These change how the letter or emoji before them is drawn, as the non-joiner does in Persian.
_SHAPING = regex.compile(r"[\u200c\u200d\u180e\p{Variation_Selector}\U000e0020-\U000e007f]")

_LETTER = r"[\p{L}\p{M}\p{N}]"
_IS_LETTER = regex.compile(_LETTER)
# Stops that Unicode does not list: Tibetan's, and the Ethiopic one as it is often typed.
_STOPS = r"[།༎༏༐༑]|፡፡|::(?<=\p{Ethiopic} ?::)"
_SMILEY = regex.compile(r"[:;](?:-?[()]+|(?<= .)-?[DP])(?= |$)")
# ICU has abbreviations for a few languages only, and its English ones lack "Dr."
_TITLE_OR_INITIAL = regex.compile(r"\.(?<=(?<![^ (.])(?:Dr|Prof|Mr|Mrs|Ms|\p{Lu})\.)(?= \p{Lu})")
# One word, though ICU parts them: a repeated mark such as "...", and Hangul with digits or Latin.
_WHOLE = re.compile(r"([-.!?:፡])\1+|[A-Za-z0-9]?[가-힣][가-힣A-Za-z0-9]*")


def cleaned(line: str) -> str:
    """Normalise to NFC and one kind of blank, and drop control and direction characters."""
    if not line.isprintable() or not line.isascii():
        line = _INVISIBLE.sub(_kept, _BLANK.sub(" ", line))
    return unicodedata.normalize("NFC", line)


def _kept(invisible: regex.Match[str]) -> str:
    before = invisible.string[invisible.start() - 1] if invisible.start() else " "
    is_attached = unicodedata.category(before)[0] in "LMNS"
    shaping = "".join(_SHAPING.findall(invisible[0])) if is_attached else ""
    after = invisible.string[invisible.end() : invisible.end() + 1] or " "
    is_break = WORD_BREAK in invisible[0] and unicodedata.category(after)[0] != "M"
    return shaping + WORD_BREAK * is_break


class Boundaries:
    """Its methods take text that has been `cleaned`."""

    def __init__(self, orthography: Orthography) -> None:
        self._locale = orthography.language or "und"
        self._in_words = regex.compile(_marks_in_words(orthography))
        # A mark that is written twice, as in "::", is a stop only where it stands twice.
        own = [regex.escape("".join(run)) for _, run in groupby(orthography.stops)]
        stops = "|".join([*(stop for stop in own if stop.strip("\\ ")), _STOPS])
        self._stops = regex.compile(rf"(?:{stops})(?!(?<=\d.)\d)")

    def sentences(self, text: str) -> list[str]:
        """They add up to the text."""
        found, start = [], 0
        for sentence in SentenceBreaker(self._disguised(text), f"{self._locale}@ss=standard"):
            found.append(text[start : start + len(sentence)])
            start += len(sentence)
        return found

    def has_stop(self, text: str) -> bool:
        return bool(STOP.search(text) or self._stops.search(text))

    def words(self, sentence: str) -> Iterator[slice]:
        joined = self._joined(sentence)
        start = end = 0
        for piece in WordBreaker(sentence.replace(WORD_BREAK, " "), self._locale):
            end += len(piece)
            if end not in joined:
                if word := sentence[start:end].lstrip(BLANKS):
                    yield slice(end - len(word), end)
                start = end

    def _disguised(self, text: str) -> str:
        """Replace each mark with one that ICU treats as we want. The text keeps its length."""
        text = text.replace(WORD_BREAK, " ")
        text = self._in_words.sub(lambda marks: "_" * len(marks[0]), text)
        text = _TITLE_OR_INITIAL.sub("_", text)
        text = _SMILEY.sub(lambda smiley: "." * len(smiley[0]), text)
        return str(self._stops.sub(lambda stop: "!" * len(stop[0]), text))

    def _joined(self, sentence: str) -> set[int]:
        """Return the places that lie inside a word, whatever ICU says."""
        joined: set[int] = set()
        for whole in _WHOLE.finditer(sentence):
            joined.update(range(whole.start() + 1, whole.end()))
        for marks in self._in_words.finditer(sentence):
            start, end = marks.span()
            joined.update(range(start + 1, end))
            if start and _IS_LETTER.match(sentence, start - 1):
                joined.add(start)
            if _IS_LETTER.match(sentence, end):
                joined.add(end)
        return joined


def _marks_in_words(orthography: Orthography) -> str:
    """Make the pattern of the marks inside words. Two hyphens in a row are a dash."""
    patterns = []
    if letters := regex.escape("".join(orthography.letters.split())):
        marks = rf"(?:(?!--)(?<!-(?=-))[{letters}]){{1,3}}"
        patterns += [rf"(?<={_LETTER}){marks}", rf"{marks}(?={_LETTER})"]
    if joiners := regex.escape(orthography.joiners):
        patterns.append(rf"(?<={_LETTER})[{joiners}](?={_LETTER})")
    return "|".join(patterns) or r"\A(?!)"  # which never matches
