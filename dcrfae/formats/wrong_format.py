"""Warns when a `.txt` file looks like something else than a tokenised sentence a line."""

import logging
import re
from collections.abc import Iterator
from itertools import islice, pairwise

import regex

from dcrfae.corpus.sentences import Lines
from dcrfae.formats.cells import MARKUP

log = logging.getLogger(__name__)

_LINES, _CHARACTERS = 100, 2000  # how many lines are judged, and how much of each
_MOST = 0.8  # the share of lines or of words that must look a certain way

_MARK = r"[\p{Terminal_Punctuation}།]"
# Where no blanks part the words: a mark after a letter, or more letters than any word has
_UNSPACED_TEXT = r"[\p{L}\p{M}][。、，！？។။།።]|[\p{Han}\p{Hiragana}]{10,}|\p{Line_Break=SA}{25,}"
_ATTACHED = regex.compile(rf"[^\s.]{{2}}(?<!(?<!\S)\p{{P}}+){_MARK}(?!\S)|{_UNSPACED_TEXT}")
_DETACHED = regex.compile(rf"(?<!\S){_MARK}+(?!\S)")
_CONLL = re.compile(r"\d+([-.]\d+)?((\t[^\t]*){5,}|( +\S+){5} +(\d+|_)( +\S+){3})")
_NAME_AND_SENTENCE = re.compile(r"\S*\d\S*\t[^\t]+")
_NUMBER = re.compile(r"(\d{1,9})[.):]?\s+\S")
_SLASH_TAG = re.compile(r"\S+/[^/\s]+")
_OTHER_TAG = re.compile(r"\S+[_|][^\sa-z]+")
_MALT_TAB = re.compile(r"[^\t]+\t[^\t]+\t\d+(\t[^\t]+)?")
_HEADS = re.compile(r"\d+(\t\d+)*")
_WORD = re.compile(r"\S{1,30}")


def warn_of_wrong_format(
    lines: Lines, source: str, is_numbered: bool = False
) -> Iterator[tuple[int, str]]:
    """Pass the lines on, and warn if the first of them look like another format."""
    lines, sample = iter(lines), []
    for number, line in islice(lines, _LINES):
        if line.strip():
            sample.append(line.strip()[:_CHARACTERS])
        yield number, line
    found = None if is_numbered else _other_format(sample)
    if found:
        log.warning(f"Warning: {source} is not a tokenised sentence a line: it {found}")
    elif _looks_untokenised(sample):
        condition = ", once the numbers are removed" if is_numbered else ""
        log.warning(
            f"Warning: {source} looks untokenised, with punctuation or several words run together; "
            f"format=raw splits it into sentences and words, and format=lines splits each line "
            f"into words{condition}"
        )
    yield from lines


def _other_format(sample: list[str]) -> str | None:
    lines = [line for line in sample if not line.startswith("#") and not MARKUP.fullmatch(line)]
    words = " ".join(lines).split()
    if _mostly(_CONLL, lines) or any(line.startswith("# global.columns") for line in sample):
        return "has CoNLL's columns, which format=conllu reads"
    if _mostly(_MALT_TAB, lines):
        return "has a word, a tag and a head on each line, which format=dp reads"
    if _mostly(_HEADS, lines[3::4]) and "\t" in "".join(lines):
        return "has four lines for each sentence, which format=crfae reads"
    if _mostly(_NAME_AND_SENTENCE, lines) or _counts_up(lines):
        return "has a number before each sentence, which format=numbered sets aside"
    if _mostly(_SLASH_TAG, words):
        return "has word/TAG pairs, which format=pos reads"
    if _mostly(_OTHER_TAG, words) and len(words) > 2:
        return "has a tag on each word; format=pos reads them once they are written word/TAG"
    if len(lines) > 2 and _has_a_word_a_line(lines):
        return "has a word on each line, which format=vertical reads"
    return None


def _mostly(pattern: re.Pattern[str], texts: list[str]) -> bool:
    return sum(pattern.fullmatch(text) is not None for text in texts) > _MOST * len(texts)


def _counts_up(lines: list[str]) -> bool:
    numbers = [int(found[1]) for line in lines if (found := _NUMBER.match(line))]
    return len(numbers) == len(lines) > 1 and all(a + 1 == b for a, b in pairwise(numbers))


def _has_a_word_a_line(lines: list[str]) -> bool:
    same_width = len({line.count("\t") for line in lines}) == 1
    words = [line.partition("\t")[0] for line in lines]
    is_text = 2 * sum(regex.search(_UNSPACED_TEXT, word) is not None for word in words) > len(words)
    return same_width and not is_text and _mostly(_WORD, words)


def _looks_untokenised(lines: list[str]) -> bool:
    text = "\n".join(lines)
    return len(_ATTACHED.findall(text)) > len(_DETACHED.findall(text))
