"""Several seeds in one process."""

import json
from dataclasses import replace

import numpy as np
import pytest

from dcrfae import InputError, config
from dcrfae.runs.run import run
from tests.support import succeeds
from tests.training.test_resume import killed_at, outcome


def settings_of(data, **more):
    files = {split: str(data / f"toy/{split}.conllu") for split in ("train", "dev")}
    return config.compose(**{"epochs": 2, "device": "cpu", "data": files, "seed": 3} | more)


@pytest.mark.parametrize(
    "more",
    [
        {"variant": "wl_fl", "tags": "fine", "model": {"hash_bits": 12}},
        {"em": "soft", "prior": "ud"},
        {"regularizer": "penalty", "trees": {"projective": False}},
    ],
    ids=str,
)
def test_each_seed_equals_its_single_run(data, more, tmp_path):
    metrics = run(settings_of(data, seeds=3, **more), tmp_path / "together").metrics
    singles = []
    for seed in (3, 4, 5):
        singles.append(
            run(settings_of(data, seed=seed, **more), tmp_path / str(seed)).metrics["dev"]
        )
        assert outcome(tmp_path / f"together/seed_{seed}")[:3] == outcome(tmp_path / str(seed))[:3]
        assert metrics["seeds"][str(seed)]["dev"] == singles[-1]
    values = [single["all"] for single in singles]
    assert metrics["dev"]["all"] == metrics["mean"]["dev"]["all"] == pytest.approx(np.mean(values))
    assert metrics["std"]["dev"]["all"] == pytest.approx(np.std(values, ddof=1))


@pytest.mark.parametrize("moment", [3, 14, 18, 24])
def test_seeds_resume_together(data, moment, tmp_path, monkeypatch):
    settings = settings_of(data, seeds=2, variant="wl_fl")
    run(settings, tmp_path / "unbroken")
    assert killed_at(moment, settings, tmp_path / "killed", monkeypatch)
    run(replace(settings, resume=True), tmp_path / "killed")
    for name in ("seed_3", "seed_4"):
        assert outcome(tmp_path / "killed" / name) == outcome(tmp_path / "unbroken" / name)
    with pytest.raises(InputError, match="it has seeds=2, not 3"):
        run(replace(settings, resume=True, seeds=3), tmp_path / "killed")


def test_overwriting_leaves_no_earlier_seed_and_spares_other_runs(data, tmp_path):
    run(settings_of(data, epochs=0), tmp_path / "seed_9")
    with pytest.raises(InputError, match="seed_9 holds a finished run"):
        run(settings_of(data, seed=8, seeds=2), tmp_path)
    run(settings_of(data, epochs=0, seeds=3), tmp_path)
    run(settings_of(data, epochs=0, seeds=2, overwrite=True), tmp_path)
    assert [p.name for p in sorted(tmp_path.glob("seed_*"))] == ["seed_3", "seed_4", "seed_9"]
    assert (tmp_path / "seed_9/model").exists()


def test_the_command_prints_mean_and_deviation(tmp_path):
    done = succeeds("train", "seeds=2", "epochs=1", "out=run", cwd=tmp_path)
    metrics = json.loads((tmp_path / "run/metrics.json").read_text())
    assert all(f"{metrics[kind]['test']['all']:.2f}" in done.stdout for kind in ("mean", "std"))
    assert (tmp_path / "run/model").is_file()
