"""The untagger of Spitkovsky, Alshawi, Chang and Jurafsky (2011): a bitag HMM over word classes.

It starts from noisy copies of a text that has one class a word. A tag is kept with probability 0.8,
and else redrawn given the next tag or the one before, with 0.1 each. We take the counts that the
copies have in expectation, so none is made. Viterbi training then runs until no tag changes.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from dcrfae.core.arrays import Array, Ints
from dcrfae.core.compiling import kernel
from dcrfae.word_classes.clustering.stream import BREAK, Stream, pair_counts

KEPT, REDRAWN = 0.8, 0.1
CANDIDATES = 8  # a word can take only this many classes: its likeliest
_SMOOTHING = 0.01  # of transitions
_ROUNDS = 100  # the most


class Counts(NamedTuple):
    transitions: Array  # [class, next class]
    emissions: Array  # [type, class]


def expected_counts(stream: Stream, classes: Ints) -> Counts:
    """Return the expected counts of one noisy copy. Noise neither changes a BREAK nor draws one."""
    tags, size = classes[stream.tokens], int(classes.max()) + 1
    pairs = stream.class_bigrams(classes, size).astype(float)
    identity = np.eye(size)
    given_next, given_last = (
        _normalised(table * (1 - identity[BREAK])) for table in (pairs.T, pairs)
    )
    # A token's distribution is the sum of three of these rows; a BREAK's, of its own three times.
    rows = np.vstack([KEPT * identity, REDRAWN * given_next, REDRAWN * given_last])
    rows[BREAK] = identity[BREAK] / 3
    picks = np.stack([tags, size + np.roll(tags, -1), 2 * size + np.roll(tags, 1)], 1)
    picks[tags == BREAK] = BREAK
    starts = np.arange(0, picks.size + 1, 3)
    picked = sparse.csr_array((np.ones(picks.size), picks.ravel(), starts), (len(tags), len(rows)))
    places = np.arange(len(tags))
    types = sparse.csr_array((np.ones(len(tags)), (stream.tokens, places)))
    return Counts(rows.T @ ((picked[:-1].T @ picked[1:]) @ rows), (types @ picked) @ rows)


def train(stream: Stream, classes: Ints) -> Counts:
    counts, tags = expected_counts(stream, classes), None
    size = len(counts.transitions)
    for _ in range(_ROUNDS):
        before, tags = (
            tags,
            viterbi(stream.tokens, counts.transitions, *likeliest(counts.emissions)),
        )
        if before is not None and np.array_equal(before, tags):
            break
        emissions = np.bincount(stream.tokens * size + tags, minlength=len(stream.words) * size)
        counts = Counts(
            pair_counts(tags[:-1], tags[1:], size).toarray(), emissions.reshape(-1, size)
        )
    return counts


def likeliest(emissions: Array) -> tuple[Ints, Array]:
    """Each type's CANDIDATES, and their counts."""
    most = min(CANDIDATES, emissions.shape[1])
    candidates = np.sort(np.argpartition(-emissions, most - 1)[:, :most])
    return candidates, np.take_along_axis(emissions, candidates, 1)


def viterbi(tokens: Ints, transitions: Array, candidates: Ints, counts: Array) -> Ints:
    """Return the likeliest classes, given each type's candidates and how often it had them."""
    totals = np.maximum(transitions.sum(1), 1e-9)
    with np.errstate(divide="ignore"):
        emitted = np.log(counts / totals[candidates])
    steps = np.log(_normalised(transitions + _SMOOTHING))
    return np.asarray(_viterbi(tokens, steps, candidates, emitted))


def _normalised(table: Array) -> Array:
    return np.asarray(table / np.maximum(table.sum(1, keepdims=True), 1e-300))


@kernel()
def _viterbi(tokens: Array, steps: Array, candidates: Array, emitted: Array) -> Array:
    width = candidates.shape[1]
    back = np.zeros((len(tokens), width), np.int8)
    scores, onward = emitted[tokens[0]].copy(), np.empty(width)
    for place in range(1, len(tokens)):
        last, word = candidates[tokens[place - 1]], tokens[place]
        onward[:] = -np.inf
        for now in range(width):
            if emitted[word, now] == -np.inf:
                continue
            for before in range(width):
                score = scores[before] + steps[last[before], candidates[word, now]]
                if score + emitted[word, now] > onward[now]:
                    onward[now], back[place, now] = score + emitted[word, now], before
        scores[:] = onward - onward.max()  # so that earlier sentences leave no trace
    tags, choice = np.empty(len(tokens), np.int64), scores.argmax()
    for place in range(len(tokens) - 1, -1, -1):
        tags[place], choice = candidates[tokens[place], choice], back[place, choice]
    return tags
