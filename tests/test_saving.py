"""The format of saved files."""

import json
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest
import safetensors.torch

import dcrfae
from dcrfae import InputError
from dcrfae.saving import container

V1 = Path(__file__).parent / "fixtures/v1"


def test_any_changed_byte_is_noticed(model_file, tmp_path):
    content, path = model_file.read_bytes(), tmp_path / "model"
    for place in range(0, len(content), 37):
        changed = bytearray(content)
        changed[place] ^= 1
        path.write_bytes(changed)
        with pytest.raises(InputError, match=r"damaged|format version"):
            container.read(path)


@pytest.mark.parametrize("case", ["best", "fl", "supervised"])
def test_a_model_of_format_1_with_a_zeroed_end_is_refused(case, tmp_path):
    content = (V1 / f"{case}.model").read_bytes()
    (tmp_path / "model").write_bytes(content[:-16] + bytes(16))
    with pytest.raises(InputError, match="truncated or damaged"):
        dcrfae.load(tmp_path / "model")


def test_a_migrated_model_is_saved_in_todays_format(small, tmp_path):
    old = dcrfae.load(V1 / "best.model")
    old.save(tmp_path / "model")
    with safetensors.safe_open(tmp_path / "model", "pt") as opened:
        assert json.loads(opened.metadata()["dcrfae"])["format_version"] == container.FORMAT_VERSION
    assert dcrfae.load(tmp_path / "model").parse_corpus(small) == old.parse_corpus(small)


@pytest.mark.parametrize(
    "place",
    [(), ("tokeniser",), ("tokeniser", "learned"), ("steps", 0), ("steps", 1, "fields", "tagger")]
    + [("steps", number, "fields") for number in range(4)]
    + [("steps", 3, "fields", *rest) for rest in (("classifier",), ("structure", "prior"))],
    ids=str,
)
def test_each_part_refuses_a_field_that_it_does_not_know(place, words_file, tmp_path, monkeypatch):
    header, tensors = container.read(words_file)
    reduce(getitem, place, header)["new"] = 1
    with monkeypatch.context() as patch:
        patch.setattr(container, "_check", lambda header: None)
        container.write(tmp_path / "model", header, tensors)
    with pytest.raises(InputError, match="damaged"):
        dcrfae.load(tmp_path / "model")


def test_a_step_of_a_later_release_asks_for_an_upgrade(model_file, tmp_path):
    header, tensors = container.read(model_file)
    header["steps"][0]["name"] = "induction.v2"
    container.write(tmp_path / "model", header, tensors)
    with pytest.raises(InputError, match=r"its step 'induction\.v2'; upgrade"):
        dcrfae.load(tmp_path / "model")


def test_a_file_names_no_code_to_run(model_file, tmp_path):
    header, tensors = container.read(model_file)
    header["steps"][0]["fields"]["structure"]["encoder"] = "collections.Counter"
    container.write(tmp_path / "model", header, tensors)
    with pytest.raises(InputError, match=r"unknown encoder 'collections\.Counter'"):
        dcrfae.load(tmp_path / "model")


def test_a_checkpoint_is_no_model():
    with pytest.raises(InputError, match="unfinished run; resume=true"):
        dcrfae.load(V1 / "fl.checkpoint")


def test_a_header_that_the_format_cannot_hold_gets_one_line(model_file, tmp_path, monkeypatch):
    monkeypatch.setattr(container, "_LARGEST_HEADER", 100)
    with pytest.raises(dcrfae.InputError, match="train on less text"):
        dcrfae.load(model_file).save(tmp_path / "model")
    assert not list(tmp_path.iterdir())
