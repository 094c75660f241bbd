"""The neural parser's own loop: its curves, checkpoints, cancelling, `init=` and device."""

import json

import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import dcrfae
from dcrfae import InputError, config
from dcrfae.pipeline import training
from dcrfae.runs.folder import RunFolder
from dcrfae.runs.run import run
from dcrfae.trees.devices import CPU, Choice
from tests.support import conllu, same_state, with_relations, write_conllu


class Cancelled(Exception):
    pass


def fit(text, annotated, **keys):
    return dcrfae.fit(text, annotated=annotated, preset="universal", **keys)


@pytest.fixture(scope="module")
def labelled(small):
    return with_relations(small)


@pytest.fixture
def settings(labelled, tmp_path):
    files = {"annotated": str(write_conllu(tmp_path / "few.conllu", labelled[:25]))}
    files["dev"] = str(write_conllu(tmp_path / "dev.conllu", labelled[200:]))
    return config.compose(
        preset="universal", tags="predicted", data=files, device="cpu", resume=True
    )


def test_loss_las_and_upos_go_to_the_curves_and_the_metrics(settings, tmp_path):
    metrics = run(settings, tmp_path / "run").metrics
    assert metrics == json.loads((tmp_path / "run/metrics.json").read_text())
    events, steps = EventAccumulator(str(tmp_path / "run")).Reload(), metrics["network"]["steps"]
    for name in ("loss", "dev_las", "dev_upos"):
        assert [point.step for point in events.Scalars(f"network/{name}")] == [25, 50, steps]
    first, _, last = (point.value for point in events.Scalars("network/loss"))
    assert first > last == pytest.approx(metrics["network"]["loss"])

    dev = dcrfae.read(settings.data.dev)
    parsed = dcrfae.load(tmp_path / "run/model").process(dev.without_tags())
    figures = dcrfae.score(dev, parsed)
    assert metrics["dev"]["las"] == figures["las"] > 80
    assert metrics["dev"]["upos"] == figures["upos"] > 80


def test_without_a_dev_set_it_scores_its_annotation(settings, tmp_path):
    settings.data.dev = None
    network = run(settings, tmp_path / "run").metrics["network"]
    assert network["annotated_las"] > 80 and network["annotated_upos"] > 80


@pytest.mark.parametrize("seeds", [1, 2])
def test_a_run_that_is_stopped_in_the_loop_ends_as_an_unbroken_one(
    seeds, settings, tmp_path, monkeypatch, caplog
):
    settings.seeds, save = seeds, RunFolder.save_checkpoint
    run(settings, tmp_path / "whole")

    def stopping(folder, history):
        save(folder, history)
        if history:
            raise Cancelled

    with monkeypatch.context() as patch:
        patch.setattr(RunFolder, "save_checkpoint", stopping)
        for _ in range(4):  # after each of the three rounds, and after epoch 0
            with pytest.raises(Cancelled):
                run(settings, tmp_path / "broken")
    with caplog.at_level("INFO"):
        run(settings, tmp_path / "broken")
    assert "step 25/" not in caplog.text
    assert (tmp_path / "broken/model").read_bytes() == (tmp_path / "whole/model").read_bytes()


def test_the_callback_gets_each_round_and_can_cancel(labelled):
    reports = []
    watched = fit(labelled[:30], labelled[:25], dev=labelled[200:], callback=reports.append)
    assert [(r["epoch"], "network/loss" in r) for r in reports] == [
        (0, True),
        (0, True),
        (0, False),
        (1, False),
    ]
    assert all({"dev/accuracy", "dev/las"} <= report.keys() for report in reports)
    assert same_state(
        watched.steps[-1].model.state(0), fit(labelled[:30], labelled[:25]).steps[-1].model.state(0)
    )

    def cancel(report):
        raise Cancelled(report["step"])

    with pytest.raises(Cancelled, match="25"):
        fit(labelled[:30], labelled[:25], callback=cancel)


def test_init_keeps_what_the_saved_parser_has_learned(labelled, tmp_path):
    def tree(relation):
        return conllu(
            tmp_path / "few.conllu", f"{relation}s/NOUN/2/nsubj:{relation} left/VERB/0/root"
        )

    def relation(parser, word):
        return parser.annotate([word, "left"], ["NOUN", "VERB"]).relations[0]

    first = fit(labelled[:20], dcrfae.read(tree("gull")), lr=0.05)
    first.save(tmp_path / "first")
    again = fit(labelled[:20], None, init=tmp_path / "first")
    states = (parser.steps[-1].model.networks[0].state_dict() for parser in (first, again))
    assert same_state(*states) and relation(again, "gulls") == "nsubj:gull"
    assert again.record.annotated == first.record.annotated

    more = fit(labelled[:20], dcrfae.read(tree("tern")), init=tmp_path / "first", lr=0)
    assert {"nsubj:gull", "nsubj:tern"} <= {*more.steps[-1].relations.names}
    assert relation(more, "gulls") == "nsubj:gull"


def test_init_of_another_kind_is_named(labelled, words_file, model_file, caplog):
    with pytest.raises(InputError, match=r"predicts tags.*add tags=predicted"):
        fit(labelled[:20], None, init=words_file)
    fit(labelled[:20], None, init=model_file)
    assert "init has no effect" in caplog.text


def test_nothing_keeps_the_network_from_a_gpu(labelled, monkeypatch):
    needs = []
    monkeypatch.setattr(training, "choose_device", lambda *a: needs.append(a[2]) or Choice(CPU))
    fit(labelled[:9], labelled[:1])
    assert needs == [None]


@pytest.mark.cuda
def test_it_trains_on_the_gpu(labelled):
    parser = fit(labelled[:60], labelled[:25], tags="predicted")
    assert parser.steps[-1].model.device.type == "cuda"
    assert dcrfae.score(labelled[200:], parser.process(labelled[200:]))["las"] > 80
