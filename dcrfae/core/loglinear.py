"""Log-linear models over hashed features, which learn in seconds from a few examples.

An example has one or more candidates, each with a row of features. A candidate may take one of
several labels, and a label is a set of parts. A feature has a weight for each part, and

    P(candidate, label) ∝ exp(bias[label] + Σ over the label's parts and the row's features).
"""

from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from dcrfae.core.arrays import Array, Flags, Ints
from dcrfae.core.compiling import kernel

_SLOTS, _MOST_BITS = 32, 22  # of the table: slots for each distinct feature, and its largest size
_NEGLIGIBLE = 0.005  # a gradient that is not applied, and a weight that is not kept


class Examples(NamedTuple):
    features: Ints  # [candidates, features]
    offsets: Ints  # example i has the candidates from offsets[i] to offsets[i + 1]
    prior: Array  # [candidates, parts]: scores that the weights are added to
    answers: Ints  # for each candidate, a row of `right`
    right: Flags  # [rows, labels]: the labels that would be right

    @classmethod
    def of_classes(cls, features: Ints, classes: Ints, prior: Array) -> Self:
        """Each example has one candidate, and each class is a label of one part."""
        right = np.eye(prior.shape[1], dtype=bool)
        return cls(features, np.arange(len(features) + 1), prior, classes, right)

    @classmethod
    def of_candidates(cls, features: Ints, offsets: Ints, is_right: Flags, prior: Array) -> Self:
        """There is one label, so the candidates are ranked."""
        right = np.array([[False], [True]])
        return cls(features, offsets, prior[:, None], is_right.astype(np.int64), right)


class Recipe(NamedTuple):
    passes: int
    lr: float
    dropout: float  # the share of an example's features that a pass does not see


@dataclass(frozen=True, eq=False)
class LogLinear:
    weights: Array  # a feature's parts have the slots from its hash on
    bias: Array = field(repr=False)

    @classmethod
    def fit(
        cls,
        examples: Examples,
        recipe: Recipe,
        labels: Flags | None = None,
        chosen: Ints | None = None,
    ) -> Self:
        """Maximise the likelihood of the `chosen` examples by Adagrad.

        `labels` says which parts each label has, as `[labels, parts]`.
        """
        features, offsets, prior, answers, right = examples
        labels = np.eye(prior.shape[1], dtype=bool) if labels is None else labels
        chosen = np.arange(len(offsets) - 1) if chosen is None else chosen
        distinct = len(np.unique(features[:20_000])) * max(len(features) / 20_000, 1)
        size = 2 ** min(int(_SLOTS * distinct + labels.shape[1]).bit_length(), _MOST_BITS)
        weights = np.zeros(size + labels.shape[1], np.float32)
        bias, random = np.zeros(len(labels), np.float32), np.random.default_rng(0)
        squares = np.full_like(weights, 0.1), np.full_like(bias, 0.1)
        parts = np.append(0, labels.sum(1).cumsum()), np.nonzero(labels)[1].copy()
        data = features & (size - 1), offsets, np.array(prior, np.float32), answers, right
        for _ in range(recipe.passes):
            order = random.permutation(chosen)
            is_seen = random.random((len(order), features.shape[1]), np.float32) >= recipe.dropout
            _descend(weights, bias, *squares, *parts, *data, order, is_seen, recipe.lr)
        weights *= 1 - recipe.dropout
        weights[np.abs(weights) < _NEGLIGIBLE] = 0
        return cls(weights.astype(np.float16).astype(np.float32), bias)

    def scores(self, features: Ints) -> Array:
        """Sum the weights of each row of features, as `[rows, parts]`."""
        size = 1 << (len(self.weights).bit_length() - 1)
        sums = np.zeros((len(features), len(self.weights) - size), np.float32)
        _add_weights(self.weights, features & (size - 1), sums)
        return sums

    def state(self) -> dict[str, Array]:
        is_used = self.weights != 0
        return {
            "size": np.array([len(is_used)]),
            "is_used": np.packbits(is_used),
            "weights": self.weights[is_used].astype(np.float16),
            "bias": self.bias,
        }

    @classmethod
    def from_state(cls, arrays: dict[str, Array]) -> Self:
        is_used = np.unpackbits(arrays["is_used"])[: arrays["size"][0]].view(bool)
        weights = np.zeros(len(is_used), np.float32)
        weights[is_used] = arrays["weights"]
        return cls(weights, arrays["bias"])


def best_of_each(scores: Array, offsets: Ints) -> Ints:
    """Find each example's first candidate of the highest score. None may lack candidates."""
    highest = np.repeat(np.maximum.reduceat(scores, offsets[:-1]), np.diff(offsets))
    places = np.flatnonzero(scores == highest)
    return places[np.searchsorted(places, offsets[:-1])]


@kernel(nogil=True, fastmath=True)
def _add_weights(weights: Array, slots: Ints, sums: Array) -> None:
    for row in range(len(slots)):
        for slot in slots[row]:
            own = weights[slot:]
            for part in range(sums.shape[1]):
                sums[row, part] += own[part]


@kernel(nogil=True, fastmath=True)
def _descend(
    weights: Array,
    bias: Array,
    squares: Array,
    bias_squares: Array,
    starts: Ints,
    parts: Ints,
    slots: Ints,
    offsets: Ints,
    prior: Array,
    answers: Ints,
    right: Flags,
    order: Ints,
    is_seen: Flags,
    lr: float,
) -> None:
    """Make one pass. Label l has the parts `parts[starts[l] : starts[l + 1]]`."""
    most = 1
    for example in order:
        most = max(most, offsets[example + 1] - offsets[example])
    sums, odds = np.empty(prior.shape[1], np.float32), np.empty((most, len(bias)))
    for visit, example in enumerate(order):
        first, count = offsets[example], offsets[example + 1] - offsets[example]
        highest = -1e30
        for row in range(count):
            for part in range(len(sums)):
                sums[part] = prior[first + row, part]
            for column in range(slots.shape[1]):
                if is_seen[visit, column]:
                    own = weights[slots[first + row, column] :]
                    for part in range(len(sums)):
                        sums[part] += own[part]
            for label in range(len(bias)):
                score = bias[label]
                for place in range(starts[label], starts[label + 1]):
                    score += sums[parts[place]]
                odds[row, label], highest = score, max(highest, score)
        of_all = of_right = 0.0
        for row in range(count):
            for label in range(len(bias)):
                is_right, lead = right[answers[first + row], label], odds[row, label] - highest
                odds[row, label] = np.exp(max(lead, -60)) if is_right or lead > -9 else 0
                of_all += odds[row, label]
                of_right += odds[row, label] * is_right
        for row in range(count if of_right else 0):
            sums[:] = 0  # from here on, they are the gradient of each part
            for label in range(len(bias)):
                if odds[row, label]:
                    is_right = right[answers[first + row], label]
                    gradient = odds[row, label] * (is_right / of_right - 1 / of_all)
                    for place in range(starts[label], starts[label + 1]):
                        sums[parts[place]] += gradient
                    if len(bias) > len(sums):  # otherwise the parts' weights say all
                        bias_squares[label] += gradient**2
                        bias[label] += lr * gradient / np.sqrt(bias_squares[label])
            for part in range(len(sums)):
                if abs(sums[part]) > _NEGLIGIBLE:
                    for column in range(slots.shape[1]):
                        if is_seen[visit, column]:
                            slot = slots[first + row, column] + part
                            squares[slot] += sums[part] ** 2
                            weights[slot] += lr * sums[part] / np.sqrt(squares[slot])
