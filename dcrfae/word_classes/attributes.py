"""What a feature can read of a word beside its class, as numbers that mean the same in any text."""

import re
from collections.abc import Callable
from hashlib import blake2b

import numpy as np

from dcrfae.core.arrays import Array, Ints
from dcrfae.corpus.words import folded

ATTRIBUTE = re.compile(r"word|(prefix|suffix)([1-9]\d*)|feats(?:\.(\S+))?")


def hashed(attribute: str, forms: Array, feats: Array, language: str = "") -> Ints:
    """Saved models depend on these numbers: they must not change."""
    found = ATTRIBUTE.fullmatch(attribute)
    assert found, attribute
    affix, letters, feature = found.groups()
    if feature:
        return _numbered(feats.tolist(), lambda cell: _value_of(feature, cell))
    if attribute == "feats":
        return _numbered(feats.tolist(), lambda cell: "|".join(sorted(cell.split("|"))))
    words = folded(forms.tolist(), language)
    if affix == "prefix":
        return _numbered(words, lambda word: word[: int(letters)])
    if affix == "suffix":
        return _numbered(words, lambda word: word[-int(letters) :])
    return _numbered(words, lambda word: word)


def _value_of(feature: str, cell: str) -> str:
    pairs = (pair.partition("=") for pair in cell.split("|"))
    return next((value for name, _, value in pairs if name == feature), "")


def _numbered(cells: list[str], read: Callable[[str], str]) -> Ints:
    digests = {c: blake2b(read(c).encode(errors="replace"), digest_size=7) for c in set(cells)}
    numbers = {cell: 1 + int.from_bytes(digest.digest()) for cell, digest in digests.items()}
    return np.array([numbers[cell] for cell in cells], dtype=np.int64)
