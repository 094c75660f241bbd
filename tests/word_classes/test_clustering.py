"""Each step of a clustering, against its objective computed from scratch."""

from collections import Counter
from itertools import combinations, pairwise
from math import lgamma, log
from random import Random

import numpy as np
import pytest
from sklearn.metrics import mutual_info_score

import dcrfae
from dcrfae.word_classes.clustering import hmm, spelling
from dcrfae.word_classes.clustering.brown import Merger, brown
from dcrfae.word_classes.clustering.exchange import CONCENTRATION, Exchange, clark
from dcrfae.word_classes.clustering.stream import BREAK, Stream


@pytest.fixture(scope="module")
def stream(tmp_path_factory):
    """Random text with repeated words, punctuation and one-word sentences."""
    random, path = Random(0), tmp_path_factory.mktemp("text") / "text.txt"
    words = [stem + ending for stem in ("a", "be", "cod", "7") for ending in ("", "s", "ed", "-y")]
    lines = (random.choices([*words, ","], range(17, 0, -1), k=1 + n % 9) for n in range(60))
    path.write_text("".join(" ".join(line) + "\n" for line in lines))
    return Stream.of(dcrfae.read(path))


def likelihood(stream, classes):
    """The number of bigrams times their classes' mutual information."""
    tags = classes[stream.tokens]
    return (len(tags) - 1) * mutual_info_score(tags[:-1], tags[1:])


def spelling_prior(stream, classes):
    features, total = spelling.features(stream.words), 0
    for own in set(classes.tolist()) - {BREAK}:
        members = features[classes == own]
        total += lgamma(len(members) + CONCENTRATION)
        for column, values in zip(members.T, features.max(0) + 1, strict=True):
            counts = Counter(column.tolist()).values()
            total += sum(lgamma(n + CONCENTRATION) - lgamma(CONCENTRATION) for n in counts)
            total -= lgamma(len(members) + values * CONCENTRATION)
    return total


def test_mutual_information(stream):
    classes = np.arange(len(stream.words)).clip(max=5)
    expected = likelihood(stream, classes) / (len(stream.tokens) - 1) / log(2)
    assert stream.mutual_information(classes) == pytest.approx(expected)


@pytest.mark.parametrize("weight", [0, 1.5])
def test_each_exchange_is_the_best_move(stream, weight):
    def objective(classes):
        return likelihood(stream, classes) + weight * spelling_prior(stream, classes)

    types, moves = np.arange(len(stream.words)), 0
    exchange = Exchange(stream, types.clip(max=4), 4, weight)
    for word in [*types[1:]] * 2:
        before = exchange.classes.copy()
        choices = range(1, 5) if (before == before[word]).sum() > 1 else [before[word]]
        best = max(objective(np.where(types == word, own, before)) for own in choices)
        moves += exchange.move(word, word + 1)
        assert objective(exchange.classes) == pytest.approx(best)
    assert moves > 5


def test_each_merge_loses_the_least(stream):
    size, types = 5, np.arange(len(stream.words))
    merger = Merger(stream, types.clip(max=size + 1), size)
    for word in types[size + 1 :]:
        before = merger.classes.copy()
        losses = {
            (a, b): likelihood(stream, before)
            - likelihood(stream, np.where(before == b, a, before))
            for a, b in combinations(range(1, size + 1), 2)
        }
        assert [merger.losses[pair] for pair in losses] == pytest.approx(list(losses.values()))
        merged = merger.merge()
        assert losses[merged] == pytest.approx(min(losses.values()))
        merger.enter(word, merged[1])


@pytest.mark.parametrize("size", [1, 2, 6, 1000])
def test_there_are_as_many_classes_as_asked_for_or_as_words(stream, size):
    expected, paths = min(size, len(stream.words) - 1), set(brown(stream, size)[1:])
    assert len(set(clark(stream, size, 1)[1:])) == len(paths) == expected
    assert not any(a.startswith(b) or b.startswith(a) for a, b in combinations(paths, 2))


def test_the_untagger_starts_from_the_counts_of_noisy_copies(stream):
    classes, copies = np.arange(len(stream.words)).clip(max=3), 4000
    tags, random = classes[stream.tokens], np.random.default_rng(0)
    noisy = np.tile(tags, (copies, 1))
    for place in np.flatnonzero(tags != BREAK):
        like_next = [a for a, b in pairwise(tags) if b == tags[place + 1] and a != BREAK]
        like_last = [b for a, b in pairwise(tags) if a == tags[place - 1] and b != BREAK]
        draws = [random.choice(pool, copies) for pool in ([tags[place]], like_next, like_last)]
        noisy[:, place] = np.choose(random.choice(3, copies, p=[0.8, 0.1, 0.1]), draws)
    transitions, emissions = np.zeros((4, 4)), np.zeros((len(stream.words), 4))
    np.add.at(transitions, (noisy[:, :-1], noisy[:, 1:]), 1 / copies)
    np.add.at(emissions, (stream.tokens, noisy), 1 / copies)
    counts = hmm.expected_counts(stream, classes)
    np.testing.assert_allclose(counts.transitions, transitions, atol=0.25)
    np.testing.assert_allclose(counts.emissions, emissions, atol=0.15)


def test_viterbi_finds_the_likeliest_classes():
    random, tokens = np.random.default_rng(0), np.array([0, 1, 2, 1, 3, 0])
    for _ in range(10):
        transitions, emissions = 1e6 * random.random((2, 4, 4)) ** 3
        steps, emitted = transitions / transitions.sum(1)[:, None], emissions / transitions.sum(1)
        paths = np.array(list(np.ndindex(*[4] * len(tokens))))
        chances = steps[paths[:, :-1], paths[:, 1:]].prod(1) * emitted[tokens, paths].prod(1)
        found = hmm.viterbi(tokens, transitions, *hmm.likeliest(emissions))
        assert found.tolist() == paths[chances.argmax()].tolist()
