"""Universal tags for all words, from a short list of examples.

Naive Bayes over word types, trained by EM from the listed words. A type's features are its class,
those of its neighbours, and its spelling.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from dcrfae.core.arrays import Array, Ints
from dcrfae.word_classes.clustering import lexicon, spelling
from dcrfae.word_classes.clustering.stream import BREAK, Stream

_ROUNDS = 3
_SIGHTINGS = 20  # a commoner type counts as if seen this often
_LISTED = 5  # a listed type weighs as much as this many others
_SPELLING = 0.5  # its weight, from the second round: common words are spelled unlike rare ones
_SMOOTHING = 0.1
_COMMON = 400  # any type but this many commonest has an open tag
_OPEN = ("ADJ", "NOUN", "NUM", "PROPN", "VERB")


def name_words(stream: Stream, classes: Sequence[str], listed: dict[str, str]) -> dict[str, Any]:
    """Make a lexicon of universal tags.

    `classes` are those of the stream's tokens, but for BREAKs.
    """
    tags = sorted({listed[word] for word in stream.words if word in listed})
    known = np.array([listed.get(word, "") for word in stream.words])[:, None] == np.array(tags)
    barred = np.zeros(known.shape)
    if (is_open := np.isin(tags, _OPEN)).any():
        barred[_COMMON:, ~is_open] = -np.inf

    types = np.arange(len(stream.words))
    around = _around(stream, classes)
    spelled = [_counts(types, feature) for feature in spelling.features(stream.words).T]
    weights = _LISTED * known.astype(float)
    for number in range(_ROUNDS):
        scores = barred + sum(_log_likelihood(table, weights) for table in around)
        if number:
            scores += _SPELLING * sum(_log_likelihood(table, weights) for table in spelled)
        weights = np.exp(scores - scores.max(1, keepdims=True))
        weights /= weights.sum(1, keepdims=True)
        weights = np.where(known.any(1, keepdims=True), _LISTED * known, weights)
        weights[BREAK] = 0
    return lexicon.of_stream(stream, [tags[best] for best in weights.argmax(1)])


def _around(stream: Stream, classes: Sequence[str]) -> list[sparse.csr_array]:
    """`[types, classes]` counts: before each type, after it, and of the type itself."""
    tokens, numbers = stream.tokens, np.zeros_like(stream.tokens)
    numbers[tokens != BREAK] = 1 + np.unique(classes, return_inverse=True)[1]
    capped = np.minimum(1, _SIGHTINGS / stream.counts)[:, None]
    return [
        _counts(tokens[1:], numbers[:-1]) * capped,
        _counts(tokens[:-1], numbers[1:]) * capped,
        _counts(tokens[1:], numbers[1:]) / stream.counts[:, None],
    ]


def _counts(types: Ints, values: Ints) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(types)), (types, values)))


def _log_likelihood(table: sparse.csr_array, weights: Array) -> Array:
    counts = table.T @ weights + _SMOOTHING
    return np.asarray(table @ np.log(counts / counts.sum(0)))
