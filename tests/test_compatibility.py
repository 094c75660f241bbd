"""Files that earlier releases saved."""

import json
import shutil
from pathlib import Path

import pytest

import dcrfae
from dcrfae import config
from dcrfae.training.run import run
from tests.support import succeeds

FIXTURES = Path(__file__).parent / "fixtures"


def arcs(path):
    rows = [line.split("\t") for line in path.read_text().splitlines() if line]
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
