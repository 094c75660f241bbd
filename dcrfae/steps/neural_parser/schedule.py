"""What depends on how many words have a known head or relation. All was chosen on dev sets."""

from math import sqrt
from typing import NamedTuple

import numpy as np

from dcrfae.core.arrays import Array

_BATCH = 250  # words
_HUNDRED_TREES = 1700  # words
_LARGE = 6000  # words; from here on the network is wider, and some sentences are held out
_WIDE = 128
_WORTH = 150  # the annotated words that a close language's treebank is worth
_PASSES = 6  # the least, which only a very large treebank comes down to
# Known words, slope and shift: logistic regressions over up to twelve languages.
_CALIBRATIONS = [(0, 0.46, -0.4), (300, 0.35, -0.43), (1500, 0.36, -0.35), (7000, 0.48, -0.1)]
_FROM_WORDS = [(0, 0.62, -0.58), (300, 0.32, -0.64), (1500, 0.37, -0.54), (20_000, 0.55, -0.4)]
_OF_SMALL = [(0, 0.37, -0.58), (170, 0.31, -0.3), *_FROM_WORDS[2:]]
_OF_GLOSSED = [(0, 0.41, -0.23), (200, 0.34, -0.15), *_FROM_WORDS[3:]]
_SMALL = 6000, 10_000  # words of a text that is small, and of one that is not


class Plan(NamedTuple):
    """How the network is trained."""

    steps: int  # at most
    batch: int  # words
    share_of_lr: float
    factor_of_spellings: float  # their learning rate, as a multiple of the other layers'
    factor_of_dropout: float = 1
    width: int = 0  # at least
    held_out: int = 0  # words, by which training stops
    sees_right_tags: bool = False  # in some steps, in place of the tagger's
    related: int = 0  # how many of the steps learn from a related language
    worth_of_related: int = 0  # how many annotated words that counts as


def plan(known: int, words: int, is_compact: bool, reads_tagger: bool) -> Plan:
    """`words` are all those of the annotated sentences.

    A few trees should not move the network far. Many would let it learn their spellings by heart.
    Where few trees teach the tagger, its mistakes blur the syntax. So some steps show the network
    the right tags, and then more steps pay.
    """
    steps, size = max(3 * sqrt(known), _PASSES * words / _BATCH), max(known, 1) / _HUNDRED_TREES
    if is_compact:
        return Plan(round(steps), _BATCH, min(size**0.3, 1.3), 5)
    steps = max(steps, min(known / 10, 14 * sqrt(known)))
    spellings = float(np.clip(1.5 * size**-0.7, 0.3, 2.5))
    if known < _LARGE:
        steps = max(steps, 4 * sqrt(known) + min(known, 25)) if reads_tagger else steps
        own = Plan(round(steps), _BATCH, min(size**0.3, 1.1), spellings)
        return own._replace(sees_right_tags=reads_tagger)
    return Plan(round(steps / 2), 2 * _BATCH, 0.9, spellings, 4 / 3, _WIDE, min(known // 16, 3000))


def with_related(own: Plan, known: int, words: int, closeness: float) -> Plan:
    """Add steps on so many words of a related language. They dwindle as the user's trees grow."""
    steps = 0 if own.held_out else round(2 * closeness**2 * sqrt(words) / (1 + known / 1000))
    return own._replace(
        steps=own.steps + steps,
        share_of_lr=max(own.share_of_lr, 0.6 * closeness),
        related=steps,
        worth_of_related=round(_WORTH * closeness**2) * (steps > 0),
    )


def share_of_decoder(known: int, reads_tagger: bool) -> float:
    """The decoder adds less if the tags are predicted, and as the encoder learns the language."""
    return (0.5 if reads_tagger else 1) * _decay(known)


def cost_of_length(known: int) -> float:
    """Where the tags are predicted, a short arc is the safer bet."""
    return 0.5 * _decay(known)


def calibration(known: int, reads_tagger: bool, words: int, glossed: float) -> list[float]:
    """Return the slope and shift that turn a posterior's log-odds into those of being right.

    The text has so many `words`, and this share of them is `glossed`.
    """

    def of(table: list[tuple[int, float, float]]) -> Array:
        sizes, *columns = np.array(table).T
        return np.array([np.interp(np.log1p(known), np.log1p(sizes), own) for own in columns])

    small = np.interp(words, _SMALL, [1, 0])
    plain = small * of(_OF_SMALL) + (1 - small) * of(_FROM_WORDS)
    own = glossed * of(_OF_GLOSSED) + (1 - glossed) * plain if reads_tagger else of(_CALIBRATIONS)
    return list(map(float, own))


def _decay(known: int) -> float:
    return 1 / (1 + 2 * known / _HUNDRED_TREES)
