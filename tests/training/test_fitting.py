"""What training as a whole promises."""

import logging
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import torch

import dcrfae
from dcrfae.corpus import synthetic
from dcrfae.pipeline.held_out import HeldOut
from tests.support import INPUTS, same_state


def learned(corpus, **settings):
    return dcrfae.fit(corpus, **{"epochs": 2, "device": "cpu"} | settings).steps[-1].model.state(0)


def accuracy(corpus, dev, **settings):
    parser = dcrfae.fit(corpus, device="cpu", **settings)
    return HeldOut(dev, parser).accuracies()[0]["le10"]


@pytest.mark.parametrize(
    "settings",
    [
        *({"variant": variant} for variant in ("crfae", "wl", "fl", "wl_fl")),
        {"variant": "da", "prior": "ud"},
        {"trees": {"projective": False}, "prior": "ud"},
        {"regularizer": "penalty"},
        {"em": "soft", "prior": "ud"},
    ],
    ids=str,
)
def test_training_recovers_the_synthetic_grammar(settings):
    corpora = synthetic.splits()
    before = accuracy(corpora["train"], corpora["dev"], epochs=0, **settings)
    assert accuracy(corpora["train"], corpora["dev"], epochs=3, **settings) > before + 20


def test_torch_struct_learns_what_numba_learns(small):
    ours, theirs = (learned(small, em="soft", epochs=1, trees=t) for t in ("numba", "torch_struct"))
    torch.testing.assert_close(ours, theirs, atol=1e-3, rtol=1e-3)


@pytest.mark.parametrize("variant", ["da", "wl", "fl", "wl_fl"])
def test_p_of_zero_is_crfae_and_any_other_is_not(small, variant):
    plain = learned(small, variant="crfae")
    assert same_state(learned(small, variant=variant, p=0), plain)
    assert not same_state(learned(small, variant=variant), plain)


def test_noise_that_drops_nothing_is_crfae_too(small):
    """This p runs all of the noise's code, so the shuffling must not depend on it."""
    assert same_state(learned(small, variant="wl_fl", p=1e-9), learned(small, variant="crfae"))


def test_each_corruption_has_its_own_rate(small):
    assert same_state(learned(small, variant="wl_fl", p_word=0), learned(small, variant="fl"))
    assert same_state(learned(small, variant="wl_fl", p_feature=0), learned(small, variant="wl"))


def test_heads_are_never_read(small, tmp_path):
    blanked = replace(small, heads=["_"] * len(small.heads))
    for name, corpus in (("with", small), ("without", blanked)):
        dcrfae.fit(corpus, epochs=2, prior="ud", device="cpu").save(tmp_path / name)
    assert (tmp_path / "with").read_bytes() == (tmp_path / "without").read_bytes()


@pytest.mark.parametrize("settings", [{"variant": "wl_fl"}, {"em": "soft"}], ids=str)
def test_the_seed_decides_the_model_and_the_threads_do_not(settings):
    corpus, threads, states = synthetic.splits()["train"], torch.get_num_threads(), []
    settings = settings | {"tags": "xpos", "model": {"batch_size": 700}}  # enough to be split up
    try:
        for count, seed in ((1, 5), (2, 5), (2, 6)):
            torch.set_num_threads(count)
            states.append(learned(corpus, seed=seed, **settings))
    finally:
        torch.set_num_threads(threads)
    assert same_state(states[0], states[1])
    assert not same_state(states[1], states[2])


def test_leaves_global_random_state_alone(small):
    before = torch.get_rng_state(), np.random.get_state()[1].copy()
    with torch.no_grad():
        learned(small, variant="wl_fl")
    assert torch.equal(before[0], torch.get_rng_state())
    assert (before[1] == np.random.get_state()[1]).all()


@pytest.mark.parametrize(("em", "variant"), list(product(["hard", "soft"], ["crfae", "wl_fl"])))
def test_one_word_gives_finite_figures(em, variant):
    corpus, history = dcrfae.read(INPUTS / "one-word.conllu"), []
    dcrfae.fit(corpus, em=em, variant=variant, epochs=2, callback=history.append)
    assert np.isfinite(list(history[-1].values())).all()


@pytest.mark.parametrize(("mu", "collapses"), [(0.3, False), (1, True)])
def test_a_collapse_is_named_and_the_run_finishes(treebanks, mu, collapses, caplog):
    folder = treebanks("han2019") / "polish"
    result = accuracy(dcrfae.read(folder / "train.conll"), dcrfae.read(folder / "dev.conll"), mu=mu)
    assert (result < 30) == collapses
    assert ("collapsed" in caplog.text and "Lower mu" in caplog.text) == collapses


@pytest.mark.parametrize(
    ("file", "settings", "cause"),
    [
        ("empty.conllu", {}, "no sentences"),
        ("clean.conllu", {"data.max_length": 1}, "no sentences of 1 to data.max_length=1"),
        ("hash-line.txt", {}, "has no tags"),
        ("clean.conllu", {"tags": "xpos"}, "no XPOS tags"),
        ("clean.conllu", {"out": "run"}, "command only"),
        ("clean.conllu", {"device": "gpu"}, "unknown device 'gpu'"),
        ("clean.conllu", {"device": "cuda:99"}, "no such CUDA device"),
        ("clean.conllu", {"model.templates": [["lft"]]}, "did you mean 'left'"),
    ],
)
def test_refusals(file, settings, cause):
    with pytest.raises(dcrfae.InputError, match=cause):
        dcrfae.fit(dcrfae.read(INPUTS / file), **settings)


def test_accuracy_on_real_treebanks(treebanks, caplog):
    """The first seed of the figure in docs/research/replication.md."""
    caplog.set_level(logging.INFO)
    results = []
    for language in ("basque", "danish", "dutch", "portuguese", "slovene", "swedish"):
        folder = treebanks("han2019") / language
        corpus, dev = (dcrfae.read(folder / f"{split}.conll") for split in ("train", "dev"))
        results.append(accuracy(corpus, dev, variant="fl", prior="ud"))
    assert np.mean(results) >= 59
    assert caplog.text.count("collision rate 0.") == 6
    assert "collapsed" not in caplog.text
