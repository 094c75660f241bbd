import csv
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import yaml
from hydra import compose, initialize_config_dir
from hydra._internal.utils import get_args_parser
from hydra.core.config_store import ConfigStore

from dcrfae import InputError, config
from dcrfae.commands.arguments import for_hydra
from tests.support import succeeds

GROUPS = ("variant", "em", "prior", "tags", "trees", "model", "encoder")


@pytest.mark.parametrize(
    ("group", "option"), [(group, option) for group in GROUPS for option in config.options(group)]
)
def test_compose_agrees_with_hydra(group, option):
    with initialize_config_dir(str(config.CONF), version_base="1.3"):
        values = compose("config", [f"{group}={option}", "p=0.2", "prior.weight=3"])
    ours = config.compose(**{group: option, "p": 0.2, "prior.weight": 3})
    assert replace(config.typed(config.Train, config.resolved(values)), out="") == ours


def test_defaults():
    s = config.compose()
    assert (s.variant.name, s.prior.name, s.tags.name, s.em) == ("fl", "none", "upos", "hard")
    assert (s.lr, s.l1, s.p, s.mu, s.epochs, s.regularizer) == (0.1, 2.5, 0.3, 0.3, 20, "paper")


@pytest.mark.parametrize("settings", [{"variant": "da"}, {"em": "soft"}])
def test_da_and_soft_em_have_no_mu(settings):
    assert config.compose(**settings).mu == config.compose(**settings, mu=0).mu == 0
    with pytest.raises(InputError, match=r"mu=0\.3: it must be 0 with"):
        config.compose(**settings, mu=0.3)


def test_takes_numpy_scalars():
    settings = config.compose(mu=np.float64(0.5), seed=np.int64(3))
    assert (settings.mu, settings.seed) == (0.5, 3)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"variant": "FL"}, "unknown variant 'FL'; did you mean 'fl'"),
        ({"variant": "zzz"}, "choose from crfae, da, fl, marginal, none, wl, wl_fl"),
        ({"epoch": 3}, "unknown key 'epoch'; did you mean 'epochs'"),
        ({"prior": {"wieght": 3}}, "did you mean 'prior.weight'"),
        ({"regularizer": "papre"}, "did you mean 'paper'"),
        ({"p": 1}, r"p=1.0: it must be in \[0, 1\)"),
        ({"p": float("nan")}, "p=nan"),
        ({"prior.weight": 1e39}, "prior.weight=1e.39: it must be finite"),
        ({"p_word": -0.1}, "p_word=-0.1"),
        ({"mu": -1}, "mu=-1.0: it must be 0 or more"),
        ({"epochs": 2.5}, "epochs: .*2.5"),
        ({"lr": "fast"}, "lr: .*fast"),
        ({"model": "dmv", "model.batch_size": 5}, "model.batch_size is no key of the chosen model"),
    ],
)
def test_refusals(settings, cause):
    with pytest.raises(InputError, match=cause):
        config.compose(**settings)


def hydra_settings(*overrides):
    with initialize_config_dir(str(config.CONF), version_base="1.3"):
        return config.typed(config.Train, config.resolved(compose("config", list(overrides))))


def test_a_choice_beats_the_default_of_a_model():
    for settings in (
        hydra_settings("model=dmv", "em=hard", "variant=wl"),
        config.compose(model="dmv", em="hard", variant="wl"),
    ):
        assert (settings.em, settings.variant.name, settings.mu) == ("hard", "wl", 0)


@pytest.mark.parametrize("preset", config.options("preset"))
def test_a_choice_beats_a_preset(preset):
    assert replace(hydra_settings(f"+preset={preset}"), out="") == config.compose(preset=preset)
    choices = {"model": "crf_autoencoder", "prior": "ud", "tags": "xpos", "decode": "best"}
    choices |= {"variant": "wl", "mu": 0.1, "epochs": 7, "data.max_length": 9}
    choices |= {"tags.endings": False}
    overrides = [f"{key}={value}" for key, value in choices.items()]
    expected = replace(config.compose(**choices), preset=preset)
    if preset == "authors":  # it is a set of this very model's keys
        expected = replace(expected, model=config.compose(preset=preset).model)
    assert config.compose(preset=preset, **choices) == expected
    assert replace(hydra_settings(*overrides, f"+preset={preset}"), out="") == expected


def test_tuned_settings_follow_language_prior_and_variant():
    table = yaml.safe_load((config.CONF / "tuned/ud2-upos.yaml").read_text())["tuned"]
    for prior, variant in (("none", "wl"), ("ud", "fl"), ("ud", "da")):
        s = hydra_settings("+lang=dutch", "+tuned=ud2-upos", f"prior={prior}", f"variant={variant}")
        found = {"lr": s.lr, "l1": s.l1, "mu": s.mu, "p": s.p_word, "prior_weight": s.prior.weight}
        assert found.items() <= table["dutch"][prior][variant].items() and s.tags.name == "upos"
    s = hydra_settings("+lang=dutch", "mu=0.01", "tags=fine", "+tuned=ud2-upos")
    assert (s.mu, s.tags.name) == (0.01, "fine")
    for overrides in ([], ["+lang=dutch", "variant=wl_fl"]):
        with pytest.raises(InputError, match="has no settings for this"):
            hydra_settings("+tuned=ud2-upos", *overrides)


@pytest.mark.parametrize("corpus", ["function-head", "ud2-upos"])
def test_tuned_settings_are_those_behind_the_tables(corpus):
    with (Path(__file__).parents[1] / "experiments/results/runs.csv").open() as ledger:
        cells = [
            (row["language"], dict(pair.split("=") for pair in row["settings"].split()))
            for row in csv.DictReader(ledger)
            if (row["corpus"], row["scope"], row["seed"]) == (corpus, "test", "0")
            and "model=" not in row["settings"]
        ]
    assert len(cells) >= 32
    ConfigStore.instance().store(
        "wsj-sample.yaml", {"name": "wsj-sample", "treebank": None}, "lang"
    )
    for language, keys in cells[::3]:
        chosen = (
            f"+lang={language}",
            f"variant={keys['variant']}",
            f"prior={keys.get('prior', 'none')}",
        )
        tuned = hydra_settings(*chosen, f"+tuned={corpus}")
        typed = hydra_settings(*chosen[:1], *(f"{key}={value}" for key, value in keys.items()))
        assert (tuned.lr, tuned.l1, tuned.mu, tuned.p_word) == (
            typed.lr,
            typed.l1,
            typed.mu,
            typed.p_word,
        )
        unused = {} if "prior" in keys else {"rules_scale": 0}
        assert (tuned.model, tuned.prior) == (typed.model | unused, typed.prior)
        assert replace(tuned.tags, format=None, encoding="utf-8") == typed.tags


def test_an_empty_table_empties_it(tmp_path):
    assert config.compose(prior={"name": "strong", "leaves": {}}).prior.leaves == {}
    assert config.compose(tags={"name": "fine", "split": {}}).tags.split == {}
    assert config.compose(prior={}, model={}) == config.compose()
    succeeds("train", "prior=strong", "prior.leaves={}", "epochs=0", "out=run", cwd=tmp_path)
    prior = yaml.safe_load((tmp_path / "run/config.yaml").read_text())["prior"]
    assert prior["leaves"] == {} and prior["rules"]


@pytest.mark.parametrize(
    "flag", [["--config-dir", "mine"], ["--cfg", "job"], ["--resolve"]], ids=str
)
def test_a_flag_may_stand_between_keys(flag):
    given = get_args_parser().parse_args(for_hydra(["mu=0", *flag, "p=0.1"], "train"))
    assert given.overrides == ["mu=0", "p=0.1"]
    assert vars(given)[flag[0][2:].replace("-", "_")] == (flag[1:] or [True])[0]
