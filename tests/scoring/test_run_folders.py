"""`dcrfae evaluate` on the seeds of runs."""

import json
import shutil
from statistics import mean, stdev

import pytest

from dcrfae import InputError, config
from dcrfae.runs.run import run
from dcrfae.scoring.printed import evaluation
from tests.support import evaluate, parse


@pytest.fixture(scope="module")
def gold(data):
    return data / "toy/test.conllu"


@pytest.fixture(scope="module")
def runs(data, gold, tmp_path_factory):
    root = tmp_path_factory.mktemp("runs")
    files = {"train": str(data / "toy/dev.conllu"), "test": str(gold)}
    own = {"together": {"seeds": 3}, "apart/a": {"seed": 3}, "apart/b": {"seed": 4}}
    for name, settings in (own | {"other": {"seed": 5, "mu": 0.1}}).items():
        run(config.compose(data=files, epochs=2, device="cpu", **settings), root / name)
    return root


def accuracies(folders):
    return [json.loads((folder / "metrics.json").read_text())["test"] for folder in folders]


def test_two_folders_have_the_figures_of_their_seeds(runs, gold):
    figures = evaluate(gold, runs / "together", baseline=str(runs / "apart"))
    for side, pattern in ((figures, "together/seed_*"), (figures["baseline"], "apart/*")):
        seeds = accuracies(runs.glob(pattern))
        assert side["runs"] == len(seeds)
        for limit in ("le10", "all"):
            assert side[limit] == pytest.approx(mean(seed[limit] for seed in seeds))
            assert side["std"][limit] == pytest.approx(stdev(seed[limit] for seed in seeds))
    short = figures["difference"]["by_limit"]["le10"]
    assert short["gain"] == pytest.approx(figures["le10"] - figures["baseline"]["le10"])
    assert short["low"] <= short["gain"] <= short["high"] and figures["difference"]["covers_seeds"]
    printed = evaluation(figures)
    assert "baseline, 2 seeds" in printed and "not covered" not in printed
    assert "std of system" in printed and "std of baseline" in printed
    assert json.loads(json.dumps(figures)) == figures


def test_a_file_is_one_seed_and_that_is_said(runs, gold, tmp_path):
    parsed = parse(runs / "apart/a/model", gold, tmp_path / "parsed.conllu")
    figures = evaluate(gold, runs / "together/seed_[01]", baseline=str(parsed), max_length=6)
    assert figures["runs"] == 2 and not figures["difference"]["covers_seeds"]
    assert "Seeds are not covered: the baseline is a single" in evaluation(figures)
    for same in (runs / "apart/a", runs / "apart/a/model"):
        assert evaluate(gold, same) == evaluate(gold, parsed)


def test_repeated_and_unfinished_runs_are_left_out(runs, gold, tmp_path, caplog):
    for name, source in {"a": "apart/a", "b": "apart/a", "c": "together"}.items():
        shutil.copytree(runs / source, tmp_path / name)
    (tmp_path / "c/checkpoint").touch()
    assert evaluate(gold, tmp_path)["runs"] == 1
    assert "has the seed of" in caplog.text and "c has not finished" in caplog.text


def test_refusals(runs, gold, tmp_path):
    with pytest.raises(InputError, match=r"other/model is not another seed .* mu=0\.1, not 0\.3"):
        evaluate(gold, runs)
    with pytest.raises(InputError, match="holds no finished run"):
        evaluate(gold, tmp_path)
    with pytest.raises(InputError, match="is empty"):
        evaluate(gold, gold, baseline=[])
    with pytest.raises(InputError, match="more than max_words=2"):
        evaluate(gold, runs / "apart", max_words=2)
    with pytest.raises(InputError, match="either runs or parsed files"):
        evaluate(gold, gold, baseline=[str(gold), str(runs / "apart")])
