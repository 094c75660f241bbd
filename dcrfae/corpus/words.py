"""Words as types."""

import unicodedata


def folded(forms: list[str]) -> list[str]:
    """Case-folded and in NFC, so that every way to write a word is one type."""
    table = {
        form: unicodedata.normalize("NFC", unicodedata.normalize("NFD", form).casefold())
        for form in set(forms)
    }
    return [table[form] for form in forms]
