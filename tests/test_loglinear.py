"""The hashed log-linear model and its hashes, beside PyTorch and plain Python."""

import numpy as np
import pytest
import torch

from dcrfae.core.hashing import Spellings, rows_of
from dcrfae.core.loglinear import Examples, LogLinear, Recipe, best_of_each


def test_a_step_follows_the_gradient_of_the_likelihood():
    """Two candidates, four labels of three parts, and three pairs of them that are right."""
    labels = np.array([[1, 0, 0], [1, 1, 0], [0, 1, 1], [0, 0, 1]], bool)
    right = np.array([[1, 1, 0, 0], [0, 0, 0, 1]], bool)
    prior, features = np.random.default_rng(0).normal(size=(2, 3)), np.array([[0], [16]])
    examples = Examples(features, np.array([0, 2]), prior, np.array([0, 1]), right)
    model = LogLinear.fit(examples, Recipe(1, 1.0, 0), labels)

    sums = torch.tensor(prior, requires_grad=True)
    scores = sums @ torch.tensor(labels).double().T
    (scores[torch.tensor(right)].logsumexp(0) - scores.flatten().logsumexp(0)).backward()
    expected = sums.grad / (0.1 + sums.grad**2).sqrt()
    assert model.scores(features) == pytest.approx(expected.numpy(), abs=2e-3)


def test_it_ranks_by_what_it_has_learned_and_is_saved_exactly():
    values = np.random.default_rng(0).integers(4, size=(300, 3))
    features, offsets = rows_of(values.ravel(), np.arange(900) % 7), np.arange(0, 901, 3)
    is_right = (values == values.max(1, keepdims=True)).ravel()
    model = LogLinear.fit(
        Examples.of_candidates(features, offsets, is_right, np.zeros(900)), Recipe(5, 0.3, 0.1)
    )
    scores = LogLinear.from_state(model.state()).scores(features)
    assert (scores == model.scores(features)).all()
    assert is_right[best_of_each(scores[:, 0], offsets)].all()


def test_parts_of_words_hash_alike_just_where_they_are_spelled_alike():
    random = np.random.default_rng(0)
    words = ["".join(random.choice(list("ab😀"), random.integers(1, 6))) for _ in range(200)]
    own = Spellings(words)
    hashes = np.concatenate([own.whole(), own.ending(2), own.part(1, 3)]).tolist()
    parts = words + [word[-2:] for word in words] + [word[1:3] for word in words]
    assert len(set(hashes)) == len(set(parts)) == len(set(zip(hashes, parts, strict=True)))
