"""Stages, weight averaging and the presets that are made of them."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

import dcrfae
from dcrfae import config
from dcrfae.pipeline.held_out import HeldOut
from dcrfae.pipeline.training import prepare
from dcrfae.runs.run import run
from dcrfae.scoring.accuracy import agreement
from tests.support import same_state, succeeds, whole
from tests.training.test_resume import killed_at, outcome
from tests.training.test_seeds import settings_of


def fitted(corpus, **settings):
    learner = prepare(corpus, config.compose(device="cpu", **settings))
    list(learner.trees.reports())
    return learner


def test_a_stage_starts_from_the_posteriors_of_the_one_before(small):
    staged = fitted(small, epochs=0, stages=[{"prior": "ud", "epochs": 3}])
    text = staged.trees.trainer.text
    goal = staged.trees.trainers[0].model.parse(text)
    harmonic = (fitted(small, epochs=0).trees.trainer.model.parse(text) == goal).mean()
    assert (staged.trees.trainer.model.parse(text) == goal).mean() > max(0.9, harmonic + 0.2)


def test_a_stage_has_the_runs_prior_and_length_unless_it_sets_its_own(small):
    stages = [{"model": "dmv", "data": {"max_length": 3}, "prior": "none"}, {"model": "dmv"}]
    first, second = prepare(small, config.compose(preset="best", stages=stages)).trees.trainers[:-1]
    assert first.text.lengths.max() == 3 and not first.settings.prior.rules
    assert second.settings.data.max_length == 15 and second.settings.prior.weight == 2
    with pytest.raises(dcrfae.InputError, match="tags is a key of the whole run"):
        dcrfae.fit(small, stages=[{"tags": "xpos"}])


def test_averaging_gives_the_mean_of_the_last_epochs(small):
    *last, mean = (
        fitted(small, **keys).trees.trainer
        for keys in ({"epochs": 2}, {"epochs": 3}, {"epochs": 3, "model.average": 2})
    )
    batch = whole(mean.text)
    for part in (lambda model: model.encoder(batch), lambda model: model.decoder.theta.counts):
        expected = sum(part(trainer.model) for trainer in last) / 2
        torch.testing.assert_close(part(mean.model), expected, atol=1e-5, rtol=0)


def test_an_average_survives_resuming(data, tmp_path, monkeypatch):
    settings = settings_of(data, preset="best", epochs=3, **{"model.average": 3})
    run(settings, tmp_path / "unbroken")
    assert killed_at(8, settings, tmp_path / "killed", monkeypatch)
    run(replace(settings, resume=True), tmp_path / "killed")
    assert outcome(tmp_path / "killed") == outcome(tmp_path / "unbroken")


def test_agreement_is_the_mean_share_of_common_arcs():
    heads = np.array([[0, 1, 2, 3], [0, 1, 2, 1], [2, 0, 2, 1]])
    assert agreement(heads).tolist() == [50, 62.5, 37.5]


def test_the_model_of_several_seeds_is_the_one_that_agrees_most(data, tmp_path):
    metrics = run(settings_of(data, seeds=3, p=0.6), tmp_path).metrics
    corpus = dcrfae.read(data / "toy/train.conllu")
    parsers = [dcrfae.load(tmp_path / f"seed_{seed}/model") for seed in (3, 4, 5)]
    text = parsers[0].steps[-1].classifier.classify(corpus).text
    text = text.select(np.flatnonzero(text.lengths <= 10))
    shares = agreement(np.concatenate([parser.steps[-1].model.parse(text) for parser in parsers]))
    assert metrics["agreement"] == pytest.approx(shares.mean())
    assert metrics["chosen_seed"] == 3 + shares.argmax()
    parses = [parser.parse_corpus(corpus) for parser in parsers]
    assert parses.index(dcrfae.load(tmp_path / "model").parse_corpus(corpus)) == shares.argmax()


@pytest.mark.parametrize(
    ("preset", "corpus", "language", "least"),
    [
        ("best", "han2019", "polish", 77),
        ("best", "han2019", "turkish", 62),
        ("no_rules", "han2019", "portuguese", 65),
        ("raw", "ud2", "swedish", 48),
    ],
)
def test_the_presets_on_real_treebanks(treebanks, preset, corpus, language, least):
    training, dev = (
        dcrfae.read(treebanks(corpus) / language / f"{split}.*") for split in ("train", "dev")
    )
    parser = dcrfae.fit(training, preset=preset, device="cpu")
    assert HeldOut(dev, parser).short().accuracies()[0]["le10"] > least


def test_a_stage_brings_its_own_stages(small):
    earlier = prepare(
        small, config.compose(stages=[{"model": "staged"}], prior="ud")
    ).trees.trainers[:-1]
    assert [stage.model.name for stage in earlier] == ["dmv", "crf_autoencoder"]
    assert all(stage.settings.prior.rules for stage in earlier)


def test_crossing_arcs_reach_the_stages_that_can_have_them(small, caplog):
    stages = [{"model": "dmv"}, {"epochs": 1}, {"trees": {"projective": True}}]
    learner = prepare(small, config.compose(stages=stages, trees={"projective": False}))
    assert [stage.model.decoding.projective for stage in learner.trees.trainers[:-1]] == [
        True,
        False,
        True,
    ]
    assert "the stage of dmv keeps to projective trees" in caplog.text


def test_stages_see_the_users_own_options(tmp_path):
    (tmp_path / "conf/prior").mkdir(parents=True)
    (tmp_path / "conf/prior/mine.yaml").write_text("defaults: [ud, _self_]\nname: mine\n")
    for name in ("mine", "ud"):
        stages = f"stages=[{{model: dmv, epochs: 1, prior: {name}}}]"
        succeeds("train", "--config-dir", "conf", stages, "epochs=0", f"out={name}", cwd=tmp_path)
    assert same_state(*(load_file(tmp_path / name / "model") for name in ("mine", "ud")))
