"""Whether one system is better than another, allowing for other sentences and other seeds."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dcrfae.core.arrays import Ints

Floats = NDArray[np.float64]

SAMPLES = 10_000
_AT_ONCE = 1 << 22  # sentences drawn at a time


class Difference(NamedTuple):
    gain: float  # in points
    low: float  # the ends of its 95% interval
    high: float
    p: float  # two-sided


def compare(ours: Ints, theirs: Ints, words: Ints, samples: int = SAMPLES) -> Difference:
    """Bootstrap the difference between two systems' mean accuracies.

    `ours` and `theirs` are `[seeds, sentences]`: how many of a sentence's `words` a seed has right.
    Sentences are drawn for both systems together, and seeds for each on its own.
    """
    random = np.random.default_rng(0)
    gains = ours.mean(0) - theirs.mean(0)
    drawn = _over_sentences(gains[words > 0], words[words > 0], samples, random)
    drawn += _over_seeds(100 * ours.sum(1) / words.sum(), samples, random)
    drawn -= _over_seeds(100 * theirs.sum(1) / words.sum(), samples, random)
    low, high = np.percentile(drawn, [2.5, 97.5])
    beyond_zero = int(min((drawn <= 0).sum(), (drawn >= 0).sum()))
    p = min(1.0, 2 * (beyond_zero + 1) / (samples + 1))
    return Difference(float(100 * gains.sum() / words.sum()), float(low), float(high), p)


def _over_sentences(
    gains: Floats, words: Ints, samples: int, random: np.random.Generator
) -> Floats:
    """Return the gain in points on each sample of the sentences."""
    rows = max(1, _AT_ONCE // len(words))
    differences = []
    for start in range(0, samples, rows):
        drawn = random.integers(len(words), size=(min(rows, samples - start), len(words)))
        differences.append(100 * gains[drawn].sum(1) / words[drawn].sum(1))
    return np.concatenate(differences)


def _over_seeds(accuracies: Floats, samples: int, random: np.random.Generator) -> Floats:
    """Return how far the mean of each sample of the n seeds lies from the mean of all.

    A plain bootstrap of a few seeds is too narrow, since it takes their spread s for known.
    Scaling by √(n / χ²ₙ₋₁) gives it the width of Student's t · s / √n.
    """
    n = len(accuracies)
    if n == 1:
        return np.zeros(samples)
    shifts = random.choice(accuracies - accuracies.mean(), (samples, n)).mean(1)
    return np.asarray(shifts * np.sqrt(n / random.chisquare(n - 1, samples)))
