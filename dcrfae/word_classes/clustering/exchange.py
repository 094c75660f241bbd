"""Flat classes by exchange, with spelling as a prior: the method of Clark (2003).

With n the counts of class bigrams, m those of classes and f(x) = x log x, the text's log-likelihood
is Σ f(n) − 2 Σ f(m) and a constant. Each word in turn moves to the class that most raises it, plus
a weight times the log-probability of the types' classes and spelling features. Those have
symmetric Dirichlet priors, which are summed out.
"""

from typing import Any

import numpy as np

from dcrfae.core.arrays import Array, Ints
from dcrfae.core.compiling import kernel
from dcrfae.word_classes.clustering import spelling
from dcrfae.word_classes.clustering.stream import BREAK, Stream

CONCENTRATION = 0.1
_PASSES = 30  # the most


def x_log_x(most: int) -> Array:
    values = np.arange(most + 1.0)
    return np.asarray(values * np.log(np.maximum(values, 1)))


class Exchange:
    """Classes are numbered from 1 to `size`, and none that has a word becomes empty."""

    def __init__(self, stream: Stream, classes: Ints, size: int, weight: float) -> None:
        self.stream, self.classes, self.weight = stream, classes.copy(), float(weight)
        self.pairs = stream.class_bigrams(classes, size + 1)
        self.totals = self.pairs.sum(1)
        self.types = np.bincount(classes, minlength=size + 1)
        features = spelling.features(stream.words)
        self.values = features.max(0) + 1
        self.features = features + self.values.cumsum() - self.values
        self.spelled = np.zeros((self.values.sum(), size + 1), np.int64)
        np.add.at(self.spelled, (self.features, classes[:, None]), 1)
        self.f = x_log_x(2 * len(stream.tokens))

    def move(self, first: int, stop: int) -> int:
        """Offer these types a move each. Returns how many took it."""
        counts = self.pairs, self.totals, self.types, self.spelled
        words = self.stream.neighbours, self.stream.counts, self.features, self.values
        return int(_move(first, stop, self.classes, counts, words, self.f, self.weight))

    def settle(self) -> Ints:
        for _ in range(_PASSES):
            if not self.move(BREAK + 1, len(self.classes)):
                break
        return self.classes


def clark(stream: Stream, size: int, weight: float) -> Ints:
    """The commonest words start in a class each, and all others in the last."""
    size = min(size, len(stream.words) - 1)
    return Exchange(stream, np.arange(len(stream.words)).clip(max=size), size, weight).settle()


@kernel()
def contexts(word: int, classes: Array, neighbours: tuple[Array, ...], into: Array) -> int:
    """Count the classes of the other words after and before a word; return how often it repeats."""
    into[:] = repeats = 0
    for side in range(2):
        starts, others, counts = (
            neighbours[3 * side],
            neighbours[3 * side + 1],
            neighbours[3 * side + 2],
        )
        for entry in range(starts[word], starts[word + 1]):
            if others[entry] == word:
                repeats = counts[entry]
            else:
                into[side, classes[others[entry]]] += counts[entry]
    return repeats


@kernel()
def shift(pairs: Array, own: int, around: Array, repeats: int, sign: int) -> None:
    """Add a word's bigrams to those of the class `own`, or take them away."""
    for other in range(len(pairs)):
        pairs[own, other] += sign * around[0, other]
        pairs[other, own] += sign * around[1, other]
    pairs[own, own] += sign * repeats


@kernel()
def _move(
    first: int,
    stop: int,
    classes: Array,
    counts: tuple[Array, ...],
    words: tuple[Any, ...],
    f: Array,
    weight: float,
) -> int:
    pairs, totals, types, spelled = counts
    neighbours, frequencies, features, values = words
    size, moved = len(pairs), 0
    around, gains = np.zeros((2, size), np.int64), np.zeros(size)
    for word in range(first, stop):
        old, frequency = classes[word], frequencies[word]
        if types[old] == 1:
            continue
        repeats = contexts(word, classes, neighbours, around)
        shift(pairs, old, around, repeats, -1)
        totals[old] -= frequency
        types[old] -= 1
        for value in features[word]:
            spelled[value, old] -= 1

        for new in range(1, size):
            own, after, before = pairs[new, new], around[0, new], around[1, new]
            # The loops below count this one cell as two.
            gains[new] = (
                f[own + after + before + repeats] - f[own + after] - f[own + before] + f[own]
            )
            gains[new] -= 2 * (f[totals[new] + frequency] - f[totals[new]])
            if weight:
                likelihood = types[new] + CONCENTRATION
                for kind, value in enumerate(features[word]):
                    likelihood *= spelled[value, new] + CONCENTRATION
                    likelihood /= types[new] + CONCENTRATION * values[kind]
                gains[new] += weight * np.log(likelihood)
        for other in range(size):
            if around[0, other]:
                for new in range(1, size):
                    gains[new] += f[pairs[new, other] + around[0, other]] - f[pairs[new, other]]
            if around[1, other]:
                for new in range(1, size):
                    gains[new] += f[pairs[other, new] + around[1, other]] - f[pairs[other, new]]
        best = old
        for new in range(1, size):
            if gains[new] > gains[best] + 1e-7:
                best = new

        classes[word], moved = best, moved + (best != old)
        shift(pairs, best, around, repeats, 1)
        totals[best] += frequency
        types[best] += 1
        for value in features[word]:
            spelled[value, best] += 1
    return moved
