"""An Optuna study that is stored, and continued by a second command."""

import json

import pytest
from omegaconf import OmegaConf

from tests.support import succeeds

STUDY = (
    *("-m", "+lang=toy", "epochs=1", "device=cpu", "out=sweep", "hydra/sweeper=optuna"),
    *("hydra.sweeper.storage=sqlite:///study.db", "hydra.sweeper.study_name=lr"),
    "hydra.sweeper.n_trials=2",
)


def test_a_second_command_adds_to_a_stored_study(data, tmp_path):
    optuna = pytest.importorskip("optuna")

    def search():
        succeeds("train", *STUDY, "lr=interval(0.001,1)", cwd=tmp_path, DCRFAE_DATA=data)
        study = optuna.load_study(study_name="lr", storage=f"sqlite:///{tmp_path / 'study.db'}")
        trials = [(trial.params["lr"], trial.value) for trial in study.trials]
        return trials, {p: p.read_bytes() for p in tmp_path.glob("sweep/*/*") if p.is_file()}

    first_trials, first_files = search()
    trials, files = search()
    assert len(first_trials) == 2 and len(trials) == 4 and trials[:2] == first_trials
    assert first_files and first_files.items() <= files.items()

    runs = [
        (
            OmegaConf.load(model.with_name("config.yaml")).lr,
            json.loads(model.with_name("metrics.json").read_text())["dev"]["le10"],
        )
        for model in tmp_path.glob("sweep/*/model")
    ]
    assert sorted(runs) == sorted(trials)
    best = OmegaConf.load(tmp_path / "sweep/optimization_results.yaml").best_value
    assert best == max(accuracy for _, accuracy in trials)
