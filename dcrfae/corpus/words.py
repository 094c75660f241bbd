"""Words as types."""

import re
import unicodedata

# These languages pair İ with i, and I with ı.
_TURKIC = re.compile(r"(tr|tur|az|aze|azj|crh|gag)([-_].*)?", re.IGNORECASE)
_TURKIC_CAPITALS = str.maketrans("İI", "iı")


def folded(forms: list[str], language: str = "") -> list[str]:
    """Case-folded and in NFC, so that every way to write a word is one type."""
    fold = _fold_turkic if _TURKIC.fullmatch(language) else _fold
    table = {form: fold(form) for form in set(forms)}
    return [table[form] for form in forms]


def _fold(form: str) -> str:
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", form).casefold())


def _fold_turkic(form: str) -> str:
    return _fold(unicodedata.normalize("NFC", form).translate(_TURKIC_CAPITALS))
