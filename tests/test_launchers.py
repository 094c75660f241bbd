"""Sweeps through Hydra's own launchers and sweepers."""

import json

import pytest
from omegaconf import OmegaConf

import dcrfae
from tests.support import refusal, succeeds

SWEEP = "-m", "+lang=toy", "epochs=1", "device=cpu", "out=sweep"


@pytest.mark.parametrize("launcher", ["joblib", "submitit_local"])
@pytest.mark.slow
def test_a_launcher_trains_the_models_of_a_plain_run(launcher, data, tmp_path):
    pytest.importorskip(f"hydra_plugins.hydra_{launcher.removesuffix('_local')}_launcher")
    succeeds(
        "train", *SWEEP, f"hydra/launcher={launcher}", "mu=0,0.5", cwd=tmp_path, DCRFAE_DATA=data
    )
    corpus, models = dcrfae.read(data / "toy/train.conllu"), sorted(tmp_path.glob("sweep/*/model"))
    for mu, model in zip((0, 0.5), models, strict=True):
        dcrfae.fit(corpus, mu=mu, epochs=1, device="cpu").save(tmp_path / "alone")
        assert model.read_bytes() == (tmp_path / "alone").read_bytes()


def test_a_workers_refusal_is_one_line(data, tmp_path):
    pytest.importorskip("hydra_plugins.hydra_joblib_launcher")
    text = refusal(
        "train", *SWEEP, "hydra/launcher=joblib", "p=1,2", cwd=tmp_path, DCRFAE_DATA=data
    )
    assert text.endswith("error: p=1.0: it must be in [0, 1)\n")


def test_optuna_maximises_dev_accuracy(data, tmp_path):
    pytest.importorskip("hydra_plugins.hydra_optuna_sweeper")
    search = "hydra/sweeper=optuna", "hydra.sweeper.n_trials=4", "hydra.sweeper.sampler.seed=0"
    succeeds("train", *SWEEP, *search, "lr=interval(0.001,1)", cwd=tmp_path, DCRFAE_DATA=data)
    found = [
        json.loads(p.read_text())["dev"]["le10"] for p in tmp_path.glob("sweep/*/metrics.json")
    ]
    assert len(found) == 4 and min(found) < max(found)
    assert OmegaConf.load(tmp_path / "sweep/optimization_results.yaml").best_value == max(found)
