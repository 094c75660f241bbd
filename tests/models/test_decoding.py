"""Minimum-risk decoding, alone and in an ensemble."""

import numpy as np
import pytest
import torch

import dcrfae
from dcrfae.steps.parsing.ensemble import vote
from tests import oracles
from tests.support import evaluate, parse, started, whole

SHORT = {"data.max_length": 5, "epochs": 0}


def posteriors(model, text):
    """By enumeration, for each sentence."""
    trees = model.distribution(whole(text))
    for b, n in enumerate(text.lengths.tolist()):
        grids = oracles.as_grids(oracles.all_trees(n), trees.scores.shape[1])
        arcs = grids.tril(-1) + grids.triu(1)
        arcs[:, :, 0] = 0
        valence = None if trees.valence is None else trees.valence[b]
        chances = oracles.scores_with_valence(trees.scores[b].detach(), valence, n).softmax(0)
        yield torch.einsum("t,thc->hc", chances, arcs)


def assert_least_risk(heads, text, expected):
    for span, arcs, n in zip(text.spans(), expected, text.lengths.tolist(), strict=True):
        found = oracles.tree_scores(arcs, n, torch.tensor(heads[span])[None])
        assert float(found) == pytest.approx(float(oracles.tree_scores(arcs, n).max()), abs=1e-4)


@pytest.mark.parametrize("model", ["crf_autoencoder", "dmv"])
def test_the_tree_has_the_most_right_arcs_in_expectation(small, model):
    trainer = started(small, model=model, decode="minimum_risk", **SHORT)
    text = trainer.text.select(np.arange(25))
    assert_least_risk(trainer.model.parse(text)[0], text, posteriors(trainer.model, text))


def test_an_ensemble_decodes_the_mean_of_its_posteriors(small):
    trainers = [started(small, model=model, **SHORT) for model in ("crf_autoencoder", "dmv")]
    text = trainers[0].text.select(np.arange(25))
    each = (posteriors(trainer.model, text) for trainer in trainers)
    means = [(first + second) / 2 for first, second in zip(*each, strict=True)]
    heads, confidence = vote([(trainer.model, text) for trainer in trainers])
    assert_least_risk(heads, text, means)
    first = heads[: text.lengths[0]]
    assert confidence[: len(first)] == pytest.approx(
        means[0][first, range(1, len(first) + 1)], 1e-3
    )


def test_parse_takes_a_glob_of_models(small, data, tmp_path):
    dev = data / "toy/dev.conllu"
    for name in ("a", "b"):
        dcrfae.fit(small, model="dmv", prior="ud", epochs=3).save(tmp_path / f"{name}.model")
    both = parse(tmp_path / "*.model", dev, tmp_path / "both.conllu")
    alone = parse(
        tmp_path / "a.model", dev, tmp_path / "alone.conllu", decode="minimum_risk", draft=False
    )
    assert evaluate(alone, both)["all"] == 100
    dcrfae.fit(small, model="left_chain").save(tmp_path / "b.model")
    assert evaluate(alone, parse(tmp_path / "*.model", dev, both))["all"] < 90
