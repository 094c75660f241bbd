"""Words as types."""

import re
import unicodedata
from functools import lru_cache
from os.path import commonprefix

import regex

# These languages pair İ with i, and I with ı.
_TURKIC = re.compile(r"(tr|tur|az|aze|azj|crh|gag)([-_].*)?", re.IGNORECASE)
_TURKIC_CAPITALS = str.maketrans("İI", "iı")
_ACCENT = re.compile("[\u0300-\u036f]")
_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")


def visible(text: str) -> str:
    """Drop soft hyphens, marks of direction and the like, which only some files keep."""
    return text if text.isascii() else str(_INVISIBLE.sub("", text))


def folded(forms: list[str], language: str = "") -> list[str]:
    """Case-folded and in NFC, so that every way to write a word is one type."""
    fold = _fold_turkic if _TURKIC.fullmatch(language) else _fold
    table = {form: fold(form) for form in set(forms)}
    return [table[form] for form in forms]


def lowered(form: str, language: str = "") -> str:
    """Write it in small letters. Unlike `folded`, this keeps the spelling, as of `ß`."""
    if language and _TURKIC.fullmatch(language):
        form = form.translate(_TURKIC_CAPITALS)
    return form.replace("İ", "i").lower()


def shared_beginning(first: str, second: str) -> str:
    return commonprefix([first, second])  # noqa: RUF071  (these are no paths)


def unaccented(form: str) -> str:
    return form if form.isascii() else _ACCENT.sub("", unicodedata.normalize("NFD", form))


@lru_cache(40_000)
def _fold(form: str) -> str:
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", form).casefold())


def _fold_turkic(form: str) -> str:
    return _fold(unicodedata.normalize("NFC", form).translate(_TURKIC_CAPITALS))
