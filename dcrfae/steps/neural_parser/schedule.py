"""What depends on how many words have a known head or relation. All was chosen on dev sets."""

from math import sqrt

import numpy as np

BATCH = 250  # words
_HUNDRED_TREES = 1700  # words
_PASSES = 6  # the least, which only a large treebank comes down to
# Known words, slope and shift: logistic regressions over up to twelve languages.
_CALIBRATIONS = [(0, 0.46, -0.4), (300, 0.35, -0.43), (1500, 0.36, -0.35), (7000, 0.48, -0.1)]
_FROM_WORDS = [(0, 0.62, -0.58), (300, 0.36, -0.58), (1500, 0.41, -0.49)]


def steps(known: int, words: int) -> int:
    """`words` are all those of the annotated sentences."""
    return round(max(3 * sqrt(known), _PASSES * words / BATCH))


def share_of_lr(known: int) -> float:
    """A few trees should not move the network far."""
    return float(min((known / _HUNDRED_TREES) ** 0.3, 1.3))


def share_of_decoder(known: int, reads_tagger: bool) -> float:
    """The decoder adds less if the tags are predicted, and as the encoder learns the language."""
    return (0.5 if reads_tagger else 1) * _decay(known)


def cost_of_length(known: int) -> float:
    """Where the tags are predicted, a short arc is the safer bet."""
    return 0.5 * _decay(known)


def calibration(known: int, reads_tagger: bool) -> list[float]:
    """Return the slope and shift that turn a posterior's log-odds into those of the arc being
    right.
    """
    sizes, *columns = np.array(_FROM_WORDS if reads_tagger else _CALIBRATIONS).T
    return [float(np.interp(np.log1p(known), np.log1p(sizes), column)) for column in columns]


def _decay(known: int) -> float:
    return 1 / (1 + 2 * known / _HUNDRED_TREES)
