"""Where sentences and tokens start by ICU's rules, and by ours where ICU goes wrong."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import groupby
from typing import Any

import numpy as np
import regex
import yaml
from icu4py.breakers import SentenceBreaker, WordBreaker

from dcrfae.config.folder import CONF
from dcrfae.core.arrays import Array, Flags, offsets_of
from dcrfae.core.hashing import codes_of
from dcrfae.corpus.orthography import Orthography
from dcrfae.tokeniser.cleaning import UNSPACED, WORD_BREAK

# What starts at a character. Each of the larger units starts the smaller ones too.
NOTHING, WORD, TOKEN, SENTENCE = range(4)
STOP = regex.compile(r"\p{Sentence_Terminal}")

_LETTER = r"[\p{L}\p{M}\p{N}]"
_IS_LETTER = regex.compile(_LETTER)
# Stops that Unicode does not list: Tibetan's, and the Ethiopic and Armenian ones as they are typed.
_STOPS = r"[།༎༏༐༑]|፡፡|::(?<=\p{Ethiopic} ?::)|:(?<=\p{Armenian}[»)\d]*:)"
_SMILEY = regex.compile(r"[:;](?:-?[()]+|(?<=\s.)-?[DP])(?=\s|$)")
_GLUED_STOP = regex.compile(r"\.(?<=\p{Ll}{2}\.)(?=\p{Lu}(?:\p{Ll}|\s))")
_BEFORE_SPEAKER = regex.compile(r"[?!]{1,3}(?=(?:[\"'”“’»«]{1,2} +| *[—–] *|[\"”»] +- +)\p{Ll})")
_IN_ADDRESS = rf"(?:(?!{UNSPACED})[\w/?=&%#+~@:;.,!*()\[\]$-])"
_ADDRESS = regex.compile(
    rf"(?:(?:https?|ftp)://|www\.|[\w.-]{{1,60}}\.(?:com|org|net|edu|gov)/){_IN_ADDRESS}*"
    rf"(?<=[\w/]|\([\w-]{{1,60}}\))"
    r"|[A-Za-z0-9][\w.+-]{0,63}@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+"
)
_NEAR_ADDRESS = re.compile(r"@|www\.|://|\.(?:com|org|net|edu|gov)/")
# These are one token, though ICU parts them.
_WHOLE = re.compile(
    r"([-.!?:፡])\1+"  # a repeated mark
    r"|[A-Za-z0-9]?[가-힣][가-힣A-Za-z0-9]*"  # Hangul with digits or Latin
    r"|\d(?<!\d\d)(?:\d{0,3}([-/])\d\d?\2\d{1,4}|\d?(?::[0-5]\d){1,2})(?!\d)"  # a date, a time
    r"|\d(?:[\u00a0\u2009\u202f]\d{3})+"  # thousands
)
_HAN = regex.compile(r"\p{Han}")


@cache
def _facts() -> dict[str, Any]:
    facts: dict[str, Any] = yaml.safe_load((CONF / "splitting/rules.yaml").read_bytes())
    return facts


def blanks_in(codes: Array) -> Flags:
    return np.asarray((codes == ord(" ")) | (codes == ord("\n")) | (codes == ord(WORD_BREAK)))


class Rules:
    """They take cleaned text whose only blanks are spaces, word breaks and line breaks.

    A line break always ends a sentence.
    """

    def __init__(self, orthography: Orthography) -> None:
        self._locale = orthography.language or "und"
        language = re.split("[-_]", self._locale.lower())[0]
        self._splits_han = language in _facts()["a_word_a_character"]
        self._not_stops = regex.compile(_stops_within_sentences(language))
        self._in_words = regex.compile(_marks_in_words(orthography))
        # A mark that is written twice, as in "::", is a stop only where it stands twice.
        own = [regex.escape("".join(run)) for _, run in groupby(orthography.stops)]
        stops = "|".join([*(stop for stop in own if stop.strip("\\ ")), _STOPS])
        self._stops = regex.compile(rf"(?:{stops})(?!(?<=\d.)\d)")

    def starts(self, text: str, finds_sentences: bool = True) -> Array:
        """Say what starts at each character. Unless it `finds_sentences`, each line is one."""
        is_blank, addresses = blanks_in(codes_of(text)), _addresses(text)
        text = text.replace(WORD_BREAK, " ")
        if finds_sentences:
            sentences = _ends(SentenceBreaker(self._disguised(text, addresses), self._locale))
        else:
            sentences = np.minimum(_ends(line + "\n" for line in text.split("\n")), len(text))
        # ICU looks for the words of all sentences at once, with a line break after each.
        parted = "\n".join(map(text.__getitem__, map(slice, sentences[:-1], sentences[1:])))
        words = _ends(WordBreaker(parted, self._locale))
        starts = np.zeros(len(text) + 1, np.int8)
        starts[words - np.searchsorted(sentences[1:] + np.arange(len(sentences) - 1), words)] = (
            TOKEN
        )
        if self._splits_han:
            starts[[found.start() for found in _HAN.finditer(text)]] = TOKEN
        starts[1:][is_blank] = TOKEN
        for start, end in self._whole(text):
            starts[start + 1 : end] = NOTHING
        for start, end in addresses:
            starts[start : end + 1] = [TOKEN, *[NOTHING] * (end - start - 1), TOKEN]
        visible = np.append(np.flatnonzero(~is_blank), len(text))
        starts[visible[np.searchsorted(visible, sentences)]] = SENTENCE
        return np.asarray(starts[:-1] * ~is_blank)

    def has_stop(self, text: str) -> bool:
        return bool(STOP.search(text) or self._stops.search(text))

    def _disguised(self, text: str, addresses: list[tuple[int, int]]) -> str:
        """Replace each mark with one that ICU treats as we want. The text keeps its length."""
        parts, done = [], 0
        for start, end in addresses:
            parts += [text[done:start], "0" * (end - start)]
            done = end
        text = "".join([*parts, text[done:]])
        for pattern, mark in (
            (self._in_words, "_"),
            (self._not_stops, "_"),
            (_BEFORE_SPEAKER, "_"),
            (_SMILEY, "."),
            (_GLUED_STOP, "!"),
            (self._stops, "!"),
        ):
            text = pattern.sub(lambda found, mark=mark: mark * len(found[0]), text)
        return text

    def _whole(self, text: str) -> Iterable[tuple[int, int]]:
        """Yield the spans that lie within one token, whatever ICU says."""
        yield from (whole.span() for whole in _WHOLE.finditer(text))
        for marks in self._in_words.finditer(text):
            start, end = marks.span()
            follows_letter = bool(start and _IS_LETTER.match(text, start - 1))
            yield start - follows_letter, end + bool(_IS_LETTER.match(text, end))


def _ends(pieces: Iterable[str]) -> Array:
    """Return 0, and where each of these consecutive pieces of a text ends."""
    return offsets_of(list(map(len, pieces)))


def _addresses(text: str) -> list[tuple[int, int]]:
    """Find the URLs and e-mail addresses. Searching only near their signs is far faster."""
    spans, done = [], 0
    for sign in _NEAR_ADDRESS.finditer(text):
        if sign.start() >= done:
            window = max(sign.start() - 64, done), sign.end() + 2000
            found = next(
                (f for f in _ADDRESS.finditer(text, *window) if f.end() > sign.start()), None
            )
            spans += [found.span()] if found else []
            done = found.end() if found else window[1] - 100
    return spans


def _stops_within_sentences(language: str) -> str:
    """Make the pattern of the full stops after initials, abbreviations and ordinals."""
    words, ordinals = "|".join(map(regex.escape, _facts()["abbreviations"])), _facts()["ordinals"]
    patterns = [rf"\.(?<=(?<![^\s(.])(?:{words}|\p{{Lu}})\.)(?= \p{{Lu}})"]
    patterns.append(rf"\.(?<=(?<![^\s(.])(?:{words})\.)(?=\p{{Lu}}| \d)")
    if language in ordinals["languages"]:
        patterns.append(rf"\.(?<=\b(?i:{'|'.join(ordinals['before'])}) \d{{1,3}}\.)(?= )")
        patterns.append(rf"\.(?<=\b\d\d?\.)(?= (?:{'|'.join(ordinals['after'])}))")
    return "|".join(patterns)


def _marks_in_words(orthography: Orthography) -> str:
    """Make the pattern of the marks inside words. Two hyphens in a row are a dash."""
    patterns = []
    if letters := regex.escape("".join(orthography.letters.split())):
        marks = rf"(?:(?!--)(?<!-(?=-))[{letters}]){{1,3}}"
        patterns += [rf"(?<={_LETTER}){marks}", rf"{marks}(?={_LETTER})"]
    if joiners := regex.escape(orthography.joiners):
        patterns.append(rf"(?<={_LETTER})[{joiners}](?={_LETTER})")
    return "|".join(patterns) or r"\A(?!)"  # which never matches
