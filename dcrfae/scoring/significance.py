"""Whether one system is better than another."""

import numpy as np

from dcrfae.core.arrays import Ints

SAMPLES = 10_000
_AT_ONCE = 1 << 22  # sentences drawn at a time


def paired_bootstrap(gains: Ints, words: Ints) -> tuple[float, float]:
    """A 95% interval, in points, for a difference in accuracy; it resamples whole sentences.

    `gains` is how many more of each sentence's `words` the one system has right than the other.
    """
    gains, words = gains[words > 0], words[words > 0]
    random, rows = np.random.default_rng(0), max(1, _AT_ONCE // len(words))
    differences = []
    for start in range(0, SAMPLES, rows):
        drawn = random.integers(len(words), size=(min(rows, SAMPLES - start), len(words)))
        differences.append(100 * gains[drawn].sum(1) / words[drawn].sum(1))
    low, high = np.percentile(np.concatenate(differences), [2.5, 97.5])
    return float(low), float(high)
