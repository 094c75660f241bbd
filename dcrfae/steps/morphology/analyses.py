"""The combinations of UPOS, XPOS and FEATS that the annotation has. No other is ever predicted.

Each is a set of parts, such as its tag and `Case=Acc`, so that a rare one learns from the others.
Saved models depend on the order of the parts: it must not change.
"""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from dcrfae.core.arrays import Array, Flags, Ints, Ragged, each_distinct
from dcrfae.corpus.sentences import BLANK
from dcrfae.corpus.universal_tags import PUNCT
from dcrfae.steps.tagger.networks import TAGS

ALL_TAGS = (*TAGS, PUNCT)  # the first parts
OPEN = ""  # stands for an XPOS or FEATS that is not known, since `_` can mean that there are none

_MOST, _MOST_PARTS = 2000, 256  # the rarest are left out
_WHOLE = 64  # the commonest values of XPOS are parts themselves, and the others are taken apart
_SEPARATOR = re.compile(r"(?<=\w)[-+|,;:._]+(?=\w)")
_BY_CHANCE = 0.05  # a sentence whose lack of FEATS is less likely than this has not been given any
_GIVEN = 1e4  # outweighs any score


@dataclass(frozen=True, eq=False)
class Analyses:
    triples: list[list[str]]  # UPOS, XPOS and FEATS, the commonest first

    @classmethod
    def of(cls, tags: Array, xpos: Array, feats: Array) -> Self:
        """A word with an OPEN cell adds an analysis only if no other word's suits it."""
        counts = Counter(zip(tags.tolist(), xpos.tolist(), feats.tolist(), strict=True))
        seen = [triple for triple, _ in counts.most_common() if triple[0] in ALL_TAGS]
        whole = [triple for triple in seen if OPEN not in triple]
        covered = {(t, x, f) for t, *own in whole for x in (own[0], OPEN) for f in (own[1], OPEN)}
        others = ((t, x or BLANK, f or BLANK) for t, x, f in seen if (t, x, f) not in covered)
        return cls([list(triple) for triple in dict.fromkeys([*whole, *others])][:_MOST])

    @cached_property
    def columns(self) -> Array:
        return np.array(self.triples, object).reshape(-1, 3).T

    @cached_property
    def filled(self) -> frozenset[str]:
        """Name the columns that any analysis fills, beside UPOS."""
        pairs = zip(("xpos", "feats"), self.columns[1:], strict=True)
        return frozenset(name for name, cells in pairs if (cells != BLANK).any())

    @cached_property
    def parts(self) -> Flags:
        """Say which parts each analysis has, as `[analyses, parts]`."""
        whole = set(list(dict.fromkeys(self.columns[1]))[:_WHOLE])
        is_large = len(whole) < len(set(self.columns[1]))
        each = [
            [tag, *_of_xpos(xpos, xpos in whole, is_large), *set(feats.split("|")) - {BLANK}]
            for tag, xpos, feats in self.triples
        ]
        names = list(dict.fromkeys([*ALL_TAGS, *(part for own in each for part in sorted(own))]))
        places = {name: place for place, name in enumerate(names[:_MOST_PARTS])}
        parts = np.zeros((len(each), len(places)), bool)
        for row, own in zip(parts, each, strict=True):
            row[[places[part] for part in own if part in places]] = True
        return parts

    def suiting(self, tags: Array, xpos: Array, feats: Array) -> tuple[Ints, Flags]:
        """Return a row for each word, and in each row the analyses that have its known cells."""
        rows: dict[tuple[str, ...], int] = {}
        numbers = [rows.setdefault(own, len(rows)) for own in zip(tags, xpos, feats, strict=True)]
        suits = np.ones((len(rows), len(self.triples)), bool)
        for ours, theirs in zip(self.columns, zip(*rows, strict=True), strict=False):
            suits &= _matches(np.array(theirs, object), ours) | (np.array(theirs) == OPEN)[:, None]
        return np.array(numbers, np.int64), suits

    def best(self, log_odds: Array, tags: Array, xpos: Array, feats: Array) -> dict[str, Array]:
        """Fill the OPEN cells from the likeliest analysis that has each word's tag.

        `log_odds` are those of each part, as `[words, parts]`.
        """
        found = np.full((3, len(tags)), BLANK, object)
        for tag in set(tags) & set(self.columns[0]):
            words, own = np.flatnonzero(tags == tag), np.flatnonzero(self.columns[0] == tag)
            scores = log_odds[words] @ self.parts[own].T.astype(np.float32)
            for given, ours in zip((xpos[words], feats[words]), self.columns[1:], strict=True):
                if (given != OPEN).any():
                    scores += _GIVEN * _matches(given, ours[own])
            found[:, words] = self.columns[:, own[scores.argmax(1)]]
        cells = {"xpos": (xpos, found[1]), "feats": (feats, found[2])}
        return {name: np.where(cells[name][0] == OPEN, *cells[name][::-1]) for name in self.filled}


def shares_without_feats(sentences: Ragged, tags: Array, feats: Array) -> dict[str, float]:
    """Measure how often each tag has no FEATS, in the sentences that have any."""
    has_any = sentences.per_word(sentences.count(feats != BLANK)) > 0
    blanks, totals = Counter(tags[has_any & (feats == BLANK)]), Counter(tags[has_any])
    return {tag: (blanks[tag] + 1) / (total + 1) for tag, total in totals.items()}


def lacks_feats(sentences: Ragged, tags: Array, feats: Array, shares: dict[str, float]) -> Flags:
    """Flag the sentences that have no FEATS, though their tags would call for some."""
    chances = np.add.reduceat(np.log([shares.get(tag, 1) for tag in tags]), sentences.offsets[:-1])
    return np.asarray((sentences.count(feats != BLANK) == 0) & (chances < np.log(_BY_CHANCE)))


def log_odds_of(probabilities: Array) -> Array:
    return np.asarray(np.log(probabilities + 1e-3) - np.log(1.001 - probabilities))


def _matches(theirs: Array, ours: Array) -> Flags:
    """Compare every pair of strings."""
    numbers = {cell: number for number, cell in enumerate(ours)}
    left, right = (each_distinct(lambda cell: numbers.get(cell, -1), own) for own in (theirs, ours))
    return np.asarray(left[:, None] == right)


def _of_xpos(xpos: str, is_whole: bool, is_taken_apart: bool) -> list[str]:
    """A compound tag, such as `NNG+JKO`, has its pieces. Any other has its letters, by place."""
    parts = [f"XPOS {xpos}"] * is_whole
    if is_taken_apart and xpos != BLANK:
        if len(pieces := _SEPARATOR.split(xpos)) > 1 or xpos.isupper():
            parts += [f"first {pieces[0]}", f"last {pieces[-1]}"]
            parts += [f"inner {piece}" for piece in pieces[1:-1]]
        else:
            parts += [
                f"letter {place} {letter}" for place, letter in enumerate(xpos) if letter != "-"
            ]
    return parts
