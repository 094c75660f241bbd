"""The figures of a run that need no gold trees, in metrics.json and in a report."""

import csv
import json

import pytest
import torch

from dcrfae import config
from dcrfae.commands.report import write_report
from dcrfae.runs.run import run
from tests import oracles
from tests.support import started, whole, with_columns, write_conllu


def test_the_likelihood_sums_over_all_trees(small):
    trainer = started(small, data={"max_length": 5})
    model, batch = trainer.model, whole(trainer.text, count=10)
    with torch.no_grad():
        found, phi, both = (
            model.log_likelihood(batch),
            model.encoder(batch),
            model.learned_scores(batch),
        )
    for b, n in enumerate(batch.lengths.tolist()):
        joint, log_z = (oracles.tree_scores(own[b], n).logsumexp(0) for own in (both.arcs, phi))
        assert float(found[b]) == pytest.approx(float(joint - log_z), abs=1e-4)


@pytest.mark.parametrize("model", ["crf_autoencoder", "dmv"])
def test_a_sweep_with_no_trees_has_a_report(model, small, tmp_path):
    path = write_conllu(tmp_path / "text.conllu", with_columns(small, [None] * len(small.forms)))
    data = {"train": str(path), "hold_out": 50}
    for epochs in (0, 3):
        run(config.compose(model=model, data=data, epochs=epochs, seeds=2), tmp_path / f"{epochs}")
    metrics = json.loads((tmp_path / "3/metrics.json").read_text())
    assert "dev" not in metrics and metrics["collapsed"] is False and metrics["arc_length"] < 1
    write_report(config.Report(str(tmp_path), None, None))
    start, trained = csv.DictReader((tmp_path / "report/table.csv").read_text().splitlines())
    assert float(start["held_out_likelihood"]) < float(trained["held_out_likelihood"]) < 0
    for name in ("held_out_likelihood", "agreement", "arc_length"):
        assert float(trained[name]) == pytest.approx(metrics[name])


def test_a_collapsed_run_is_marked(treebanks, tmp_path):
    data = {"train": str(treebanks("han2019") / "polish/train.conll")}
    for mu in (0.3, 1):
        metrics = run(config.compose(data=data, mu=mu), tmp_path / f"{mu}").metrics
        assert metrics["collapsed"] is (mu == 1)
    *_, sound, ruined = write_report(config.Report(str(tmp_path), None, None)).splitlines()
    assert "(1 collapsed)" in ruined and "collapsed" not in sound
    write_report(config.Report(str(tmp_path), None, None))  # it knows its own earlier report
