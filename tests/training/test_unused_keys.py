"""A setting that the user gave either has an effect or gets a warning."""

import re
from dataclasses import replace

import pytest

import dcrfae
from dcrfae import config
from dcrfae.pipeline.training import prepare
from tests.own_parts import Bilinear
from tests.support import same_state, succeeds

LIKED = [{"children": ["NOUN"], "left": 9}]


def named(caplog):
    return re.findall(r"Warning: (.*) has no effect", caplog.text)


@pytest.mark.parametrize(
    ("chosen", "unused"),
    [
        ({"variant": "crfae"}, {"mu": 0.1, "p": 0.5, "regularizer": "penalty"}),
        ({"variant": "fl"}, {"p_word": 0.5, "model.decoder_head": "corrupted"}),
        ({"variant": "wl"}, {"p_feature": 0.5, "model.scale_at_parse": True}),
        ({"p_feature": 0.2}, {"p": 0.5}),
        ({"mu": 0}, {"regularizer": "penalty"}),
        ({"epochs": 0}, {"lr": 0.5, "l1": 1, "model.average": 2}),
        ({"model.start_passes": 0}, {"model.start_lr": 1}),
        ({"model": "dmv"}, {"lr": 0.5, "l1": 1, "p": 0.5}),
        ({"model": "convex_mst"}, {"em": "soft", "tags.endings": True}),
        ({"model": "supervised"}, {"em": "soft", "prior": "ud"}),
        ({"model": "right_chain"}, {"epochs": 3, "data.max_length": 5, "stages": [{}]}),
        ({}, {"prior.weight": 3, "prior.parse_scale": 2, "prior.sides": 1}),
        ({"tags": "clark"}, {"prior": "ud"}),
        ({"preset": "raw"}, {"prior.preferences": LIKED, "prior.leaves.DET": 20}),
        ({"tags": "untagger", "tags.base": "brown"}, {"tags.spelling": 0.1}),
        ({}, {"model.encoder_options.size": 1, "prior.conjunctions": [], "prior.function_word": 1}),
        ({"trees.projective": False}, {"trees": "torch_struct"}),
    ],
    ids=str,
)
def test_the_keys_that_are_warned_of_do_change_nothing(small, chosen, unused, caplog):
    chosen = {"device": "cpu", "epochs": 0 if chosen.get("model") == "right_chain" else 1} | chosen
    plain = dcrfae.fit(small, **chosen)
    assert named(caplog) == []
    changed = dcrfae.fit(small, **chosen | unused)
    assert sorted(named(caplog)) == sorted(unused)
    assert changed.parse_corpus(small) == plain.parse_corpus(small)
    assert same_state(changed.steps[-1].model.state(0), plain.steps[-1].model.state(0))


@pytest.mark.parametrize(
    "settings",
    [
        {"variant": "wl_fl", "p": 0.1, "p_word": 0.2, "mu": 0.1, "regularizer": "penalty"},
        {"variant": "da", "mu": 0, "prior": "none", "seed": 3},
        {"preset": "best", "prior": {"weight": 3, "sides": 1, "preferences": LIKED, "leaves": {}}},
        {"model": "supervised", "prior": {"name": "ud", "at_parse": True}, "lr": 1},
        {"tags": {"name": "fine", "split": {"NOUN": ["Number"]}}},
    ],
    ids=str,
)
def test_keys_with_an_effect_get_no_warning(small, settings, caplog):
    typed = [key for key, _ in config.flatten(settings)]
    prepare(small, config.compose(device="cpu", **settings), typed)
    assert named(caplog) == (["prior.sides"] if "preset" in settings else [])  # it needs leaves


def test_the_commands_warn_too(data, model_file, tmp_path):
    source = f"{data}/toy/dev.conllu"
    arguments = (
        "model=dmv",
        "lr=1",
        "+tags.classes=5",
        "data.url=x",
        "stages=[{decode: best, epochs: 0}]",
    )
    said = succeeds("train", "+lang=toy", "epochs=1", *arguments, cwd=tmp_path, DCRFAE_DATA=data)
    found = re.findall(r"Warning: (.*) has no effect", said.stderr)
    assert sorted(found) == ["data.url", "lr", "stages: decode", "tags.classes"]
    said = succeeds("tag", f"input={source}", f"model={model_file}", "tags=brown", cwd=tmp_path)
    assert "tags has no effect" in said.stderr


def test_swapped_tags_do_nothing_for_an_encoder_that_reads_only_words(small, caplog):
    class OfWords(Bilinear):
        def forward(self, batch):
            return super().forward(replace(batch, classes=0 * batch.classes))

    for encoder, is_unused in ((Bilinear, False), (OfWords, True)):
        dcrfae.fit(small, tags="xpos", encoder=encoder, variant="wl", epochs=1)
        assert bool(named(caplog)) == is_unused


def test_the_universal_model_uses_the_backend_that_it_is_given(small, caplog):
    dcrfae.fit(small[:9], annotated=small[:2], preset="universal", trees="torch_struct")
    assert named(caplog) == []
