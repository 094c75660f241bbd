"""How a language is written: the `text` keys."""

import re
from dataclasses import dataclass, replace
from typing import Self

from dcrfae.core.errors import InputError, unknown

_KEYS = ("language", "letters", "stops")
_CODE = re.compile(r"([A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})*)?")


@dataclass(frozen=True)
class Orthography:
    language: str = ""  # a BCP 47 code, which gives casing and abbreviations
    letters: str = ""  # marks that belong to any word that they touch
    stops: str = ""  # further marks that end a sentence
    joiners: str = ""  # marks that belong to a word only between two of its letters

    def __post_init__(self) -> None:
        if not _CODE.fullmatch(self.language):
            raise InputError(
                f"text.language={self.language}: it must be a code such as tr, wol or pt-BR"
            )
        if both := set(self.letters) & set(self.stops) - {" "}:
            raise InputError(f"text.letters and text.stops both have the mark {min(both)}")

    def keys(self) -> dict[str, str]:
        """Return those keys of `text` that are set."""
        return {key: value for key in _KEYS if (value := getattr(self, key))}

    def updated(self, /, **keys: object) -> Self:
        """Return a copy with these keys of `text`. A key that is None changes nothing."""
        given: dict[str, str] = {}
        for key, value in keys.items():
            if key not in _KEYS:
                raise unknown("key of text", key, _KEYS)
            if isinstance(value, str):
                given[key] = value
            elif value is not None:
                raise InputError(f"text.{key}={value}: it must be a string")
        return replace(self, **given)


PLAIN = Orthography()
