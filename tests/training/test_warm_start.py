"""`init=`."""

from dataclasses import replace

import pytest

import dcrfae
from dcrfae import InputError
from dcrfae.corpus import synthetic
from dcrfae.runs.run import run
from tests.support import INPUTS
from tests.training.test_resume import killed_at, outcome
from tests.training.test_seeds import settings_of

DEV = synthetic.splits()["dev"]


def agreement(first, second):
    ours, theirs = first.parse_corpus(DEV), second.parse_corpus(DEV)
    pairs = [pair for a, b in zip(ours, theirs, strict=True) for pair in zip(a, b, strict=True)]
    return sum(a == b for a, b in pairs) / len(pairs)


@pytest.mark.parametrize("model", ["crf_autoencoder", "dmv", "supervised"])
def test_the_same_model_starts_from_the_saved_weights_on_any_text(small, model, tmp_path):
    saved = dcrfae.fit(small, model=model, epochs=2, device="cpu")
    saved.save(tmp_path / "model")
    few = small[:3]  # with only some of the classes
    assert agreement(saved, dcrfae.fit(few, model=model, epochs=0, init=tmp_path / "model")) == 1


@pytest.mark.parametrize(
    "settings",
    [{"tags": "xpos"}, {"model": "dmv"}, {"model": "staged"}, {"model": "supervised"}],
    ids=str,
)
def test_another_model_or_tag_set_starts_from_its_posteriors(small, model_file, settings):
    saved = dcrfae.load(model_file)
    cold, warm = (dcrfae.fit(small, epochs=0, init=init, **settings) for init in (None, model_file))
    assert agreement(saved, warm) > max(0.75, agreement(saved, cold) + 0.1)


def test_a_few_trees_do_not_erase_the_start(small, tmp_path):
    dcrfae.fit(small, model="supervised").save(tmp_path / "model")
    cold, warm = (
        dcrfae.score(DEV, dcrfae.fit(small[:2], model="supervised", init=init).parse_corpus(DEV))
        for init in (None, tmp_path / "model")
    )
    assert warm["all"] > 90 > cold["all"]


def test_it_resumes_and_knows_its_start(data, model_file, tmp_path, monkeypatch):
    settings = settings_of(data, model="supervised", init=model_file, epochs=3, resume=True)
    run(settings, tmp_path / "unbroken")
    assert killed_at(9, settings, tmp_path / "killed", monkeypatch)
    run(settings, tmp_path / "killed")
    assert outcome(tmp_path / "killed") == outcome(tmp_path / "unbroken")
    with pytest.raises(InputError, match="it had another init="):
        run(replace(settings, init=None), tmp_path / "killed")


def test_a_parser_for_tags_cannot_start_one_on_plain_text(model_file):
    with pytest.raises(InputError, match="has no tags"):
        dcrfae.fit(dcrfae.read(INPUTS / "more/corpus.txt"), preset="raw", init=model_file)


def test_a_parser_of_another_language_is_a_better_start(treebanks, tmp_path):
    folder = treebanks("han2019")
    dcrfae.fit(dcrfae.read(folder / "italian/dev.conll"), model="supervised").save(tmp_path / "it")
    text, dev = (dcrfae.read(folder / f"portuguese/{s}.conll") for s in ("train", "dev"))
    cold, warm = (
        dcrfae.score(dev, dcrfae.fit(text[:1000], epochs=2, init=init).parse_corpus(dev))["le10"]
        for init in (None, tmp_path / "it")
    )
    assert warm > cold + 15
