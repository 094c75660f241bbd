"""Words as types."""

import re
import unicodedata

import regex

# These languages pair İ with i, and I with ı.
_TURKIC = re.compile(r"(tr|tur|az|aze|azj|crh|gag)([-_].*)?", re.IGNORECASE)
_TURKIC_CAPITALS = str.maketrans("İI", "iı")
_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")


def visible(text: str) -> str:
    """Drop soft hyphens, marks of direction and the like, which only some files keep."""
    return text if text.isascii() else str(_INVISIBLE.sub("", text))


def folded(forms: list[str], language: str = "") -> list[str]:
    """Case-folded and in NFC, so that every way to write a word is one type."""
    fold = _fold_turkic if _TURKIC.fullmatch(language) else _fold
    table = {form: fold(form) for form in set(forms)}
    return [table[form] for form in forms]


def _fold(form: str) -> str:
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", form).casefold())


def _fold_turkic(form: str) -> str:
    return _fold(unicodedata.normalize("NFC", form).translate(_TURKIC_CAPITALS))
