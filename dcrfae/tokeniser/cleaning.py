"""Takes out of a text what belongs to its layout, and not to its words."""

import re
import unicodedata
from functools import cache

import regex

WORD_BREAK = "\u200b"  # the zero-width space: it parts two words, and is not written out
SOFT_HYPHEN = "\u00ad"
# The letters of the scripts that have no blanks between words.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\u30fc\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"

_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")  # a terminal's codes
_SEPARATOR = re.compile(r"[\x1c-\x1f]")
_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\x00-\x08\x0e-\x1b\x7f]+")
# These change how the letter or emoji before them is drawn, as the non-joiner does in Persian.
_SHAPING = regex.compile(r"[\u200c\u200d\u180e\p{Variation_Selector}\U000e0020-\U000e007f]")
_IS_UNSPACED = regex.compile(rf"(?=[\p{{L}}\p{{M}}]){UNSPACED}")
_BEFORE_HYPHEN = regex.compile(r"(?r)([\p{L}\p{M}]{2,40})[-\u2010]\Z")
_AFTER_HYPHEN = regex.compile(r"[\p{Ll}\p{Lo}][\p{L}\p{M}]*")
_WORD = regex.compile(r"[\p{L}\p{M}]+(?:[-\u2010][\p{L}\p{M}]+)?")


def cleaned(line: str) -> str:
    """Normalise to NFC, and drop colour codes and control and direction characters."""
    if not line.isprintable() or not line.isascii():
        line = _INVISIBLE.sub(_kept, _SEPARATOR.sub(" ", _COLOUR.sub("", line)))
    return unicodedata.normalize("NFC", line)


def _kept(invisible: regex.Match[str]) -> str:
    before = invisible.string[invisible.start() - 1] if invisible.start() else " "
    is_attached = unicodedata.category(before)[0] in "LMNS"
    shaping = "".join(_SHAPING.findall(invisible[0])) if is_attached else ""
    after = invisible.string[invisible.end() : invisible.end() + 1] or " "
    is_break = WORD_BREAK in invisible[0] and unicodedata.category(after)[0] != "M"
    return shaping + WORD_BREAK * is_break


def unwrapped(pieces: list[str]) -> list[str]:
    """Mend the words that line breaks have cut. A piece that starts a line begins with its break.

    A hyphen at the end of a line goes if the text has the word without it, and stays if the text
    has the word with it. Where the text has neither, it goes only if most others in the text do.
    """
    pieces, hyphenated = list(pieces), dict[int, tuple[str, str]]()
    for place in range(1, len(pieces)):
        before, after = pieces[place - 1].rstrip(" \t"), pieces[place][1:].lstrip(" \t")
        if not pieces[place].startswith("\n") or not before or not after:
            continue
        if before[-1] == SOFT_HYPHEN or (is_unspaced(before[-1]) and is_unspaced(after[0])):
            pieces[place - 1 : place + 1] = before, after
        elif before[-1] in "-\u2010":
            first, second = _BEFORE_HYPHEN.search(before[-50:]), _AFTER_HYPHEN.match(after)
            hyphenated |= {place: (first[1].lower(), second[0])} if first and second else {}
    words = (
        set(_WORD.findall(" ".join(pieces).lower().replace("\u2010", "-"))) if hyphenated else ()
    )
    votes = {
        place: ("".join(halves) in words) - ("-".join(halves) in words)
        for place, halves in hyphenated.items()
    }
    is_usual = sum(votes.values()) > 0
    for place, vote in votes.items():
        if vote or is_usual:
            before = pieces[place - 1].rstrip(" \t")
            pieces[place - 1] = before if vote < 0 else before[:-1]
            pieces[place] = pieces[place][1:].lstrip(" \t")
    return pieces


@cache
def is_unspaced(letter: str) -> bool:
    return _IS_UNSPACED.match(letter) is not None
