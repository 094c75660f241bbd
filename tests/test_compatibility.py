"""Files that earlier releases saved."""

import json
import shutil
from pathlib import Path
from unittest import mock

import pytest
import torch

import dcrfae
from dcrfae import config
from dcrfae.core import registry
from dcrfae.core.tensors import prefixed
from dcrfae.runs.folder import RunFolder
from dcrfae.runs.run import run
from dcrfae.saving import container
from tests.fixtures import save
from tests.own_parts import PARTS
from tests.support import succeeds

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture
def in_fixtures(monkeypatch, commands_in_process):
    monkeypatch.chdir(FIXTURES)
    monkeypatch.setattr(registry, "_own", {kind: {} for kind in registry.KINDS})
    for part in PARTS:
        dcrfae.register(*part)


def arcs(path):
    rows = [line.split("\t") for line in path.read_text().splitlines() if line[:1].isdigit()]
    return [row[6] for row in rows], [float(row[9].partition("=")[2] or 0) for row in rows]


def test_a_model_of_format_1_parses_as_it_did(tmp_path):
    arguments = "model=model-v1", "input=toy.conllu", "confidence=true", "device=cpu"
    succeeds("parse", *arguments, f"output={tmp_path / 'out.conllu'}", cwd=FIXTURES)
    heads, confidences = arcs(tmp_path / "out.conllu")
    expected_heads, expected_confidences = arcs(FIXTURES / "toy-parsed.conllu")
    assert heads == expected_heads
    assert confidences == pytest.approx(expected_confidences, abs=2e-4)


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("others-v1/*")), ids=lambda path: path.name)
def test_other_models_and_taggers_of_format_1_parse_as_they_did(path):
    expected = json.loads((FIXTURES / "others-v1.json").read_text())[path.name]
    heads = dcrfae.load(path, device="cpu").parse_corpus(dcrfae.read(FIXTURES / "toy.conllu"))
    assert " ".join(str(head) for sentence in heads for head in sentence) == expected


def test_a_checkpoint_of_format_1_resumes(tmp_path, caplog):
    caplog.set_level("INFO")
    shutil.copy(FIXTURES / "checkpoint-v1", tmp_path / "checkpoint")
    settings = config.compose(
        variant="wl_fl",
        tags="fine",
        prior={"name": "ud", "at_parse": True},
        epochs=2,
        data={"train": str(FIXTURES / "toy.conllu")},
        device="cpu",
        resume=True,
    )
    run(settings, tmp_path)
    assert "Resuming after epoch 1" in caplog.text
    corpus = dcrfae.read(FIXTURES / "toy.conllu")
    resumed, saved = (dcrfae.load(path) for path in (tmp_path / "model", FIXTURES / "model-v1"))
    assert resumed.parse_corpus(corpus) == saved.parse_corpus(corpus)


RELEASED = [
    pytest.param(path.parent, case, expected, id=f"{path.parent.name}-{case}")
    for path in sorted(FIXTURES.glob("v*/expected.json"))
    for case, expected in json.loads(path.read_text()).items()
]


@pytest.mark.parametrize(("release", "case", "expected"), RELEASED)
def test_a_released_model_parses_as_it_did(release, case, expected, tmp_path, in_fixtures):
    heads, confidence = save.parse(release / f"{case}.model", tmp_path / "parsed.conllu")
    assert heads == expected["heads"]
    assert confidence == pytest.approx(expected["confidence"], abs=2e-4)


def newest(case):
    return max(FIXTURES.glob(f"v*/{case}.checkpoint")).parent


def resuming(param):
    """One checkpoint of each case is enough for `make test`."""
    release, case, _ = param.values
    marks = [] if release == newest(case) else [pytest.mark.slow]
    return pytest.param(release, case, id=param.id, marks=marks)


@pytest.mark.parametrize(("release", "case"), list(map(resuming, RELEASED)))
def test_a_released_checkpoint_resumes(release, case, tmp_path, in_fixtures, capsys):
    if case == "embedding":
        pytest.skip("training it needs a download")
    shutil.copy(release / f"{case}.checkpoint", tmp_path / "checkpoint")
    header, saved = container.read(tmp_path / "checkpoint")
    restored, restore = {}, RunFolder.restore

    def watched(folder):
        history = restore(folder)
        for seed in range(folder.training.settings.seeds):
            state = prefixed(f"{seed}/", folder.training.trees.checkpoint(seed))
            restored.update({name: tensor.clone() for name, tensor in state.items()})
        return history

    with mock.patch.object(RunFolder, "restore", watched):
        save.train(case, tmp_path, "resume=true")
    said = capsys.readouterr().err
    if (release.name, case) == (
        "v2",
        "odd_text",
    ):  # it took two slips for a scheme
        assert "learned what is now set aside, so it starts again" in said
    else:
        epochs = sum("step" not in report for report in header["history"])
        assert f"Resuming after {f'epoch {epochs - 1}' if epochs else 'step'}" in said
        torch.testing.assert_close(restored, saved, atol=0, rtol=0)
    heads = save.parse(tmp_path / "model", tmp_path / "parsed.conllu")[0]
    assert len(heads.split()) == len(dcrfae.read("toy.conllu").forms)


def test_an_old_run_whose_tags_came_from_other_weights_starts_again(tmp_path, in_fixtures, capsys):
    """Its tagger is fitted anew at each start, and the shipped one has changed since."""
    old = Path(shutil.copy(FIXTURES / "v2/from_words.checkpoint", tmp_path / "checkpoint"))
    content = old.read_bytes()
    with mock.patch("dcrfae.saving.digest.of_classes", lambda *_: "other tags"):
        save.train("from_words", tmp_path, "resume=true")
    assert "so it starts again" in capsys.readouterr().err and (tmp_path / "model").exists()
    assert (tmp_path / "checkpoint.old").read_bytes() == content
