"""The Python interface."""

import json
import subprocess
import sys
from random import Random

import pytest
import safetensors.torch
import torch

import dcrfae
from dcrfae.corpus import synthetic
from tests import oracles
from tests.support import same_state


def test_parses_a_sentence(model_file):
    parser = dcrfae.load(model_file)
    assert parser.parse(["The", "ferry", "left"], tags=["DET", "NOUN", "VERB"]) == [2, 3, 0]
    assert parser.parse(["we", "left", "."], tags=["pron", "verb", "punct"]) == [2, 0, 2]
    assert parser.parse([], tags=[]) == []


def test_unseen_tags_get_a_tree_and_one_warning(model_file, caplog):
    heads = dcrfae.load(model_file).parse(list("abcd"), tags=["Q", "NOUN", "INTJ", "Q"])
    assert oracles.is_tree(heads)
    (warning,) = caplog.messages
    assert "75.0% of the words" in warning


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((["a", "b"], ["DET"]), "2 words but 1 tags"),
        (("a b", ["DET", "X", "X"]), "words must be a list"),
        ((["a"],), "pass tags="),
    ],
)
def test_refuses_a_malformed_sentence(model_file, arguments, cause):
    with pytest.raises(dcrfae.InputError, match=cause):
        dcrfae.load(model_file).parse(*arguments)


@pytest.mark.parametrize(
    "settings",
    [
        {"tags": "upos", "model": {"hash_bits": 8}},
        {"tags": "fine", "variant": "wl_fl"},
        {"tags": "xpos", "prior": {"name": "penn", "at_parse": True}},
    ],
    ids=str,
)
def test_a_saved_parser_is_the_same_parser(small, settings, tmp_path):
    parser, dev = dcrfae.fit(small, epochs=2, device="cpu", **settings), synthetic.splits()["dev"]
    parser.save(tmp_path / "new folder/model")
    loaded = dcrfae.load(tmp_path / "new folder/model", device="cpu")
    assert same_state(loaded.steps[-1].model.state(0), parser.steps[-1].model.state(0))
    parses = parser.parse_corpus(dev)
    assert loaded.parse_corpus(dev) == parses
    tags = dev.xpos if settings["tags"] == "xpos" else dev.upos
    for span, heads in list(zip(dev.spans(), parses, strict=True))[:30]:
        assert loaded.parse(dev.forms[span], tags[span], dev.feats[span]) == heads


def test_a_model_remembers_whether_its_arcs_may_cross(small, tmp_path):
    dcrfae.fit(small, epochs=0, trees={"projective": False}, device="cpu").save(tmp_path / "model")
    tags = Random(0).choices(["DET", "NOUN", "VERB", "ADJ", "PUNCT"], k=40)
    for projective in (None, True):
        heads = dcrfae.load(tmp_path / "model", projective=projective).parse(tags, tags)
        assert oracles.is_tree(heads) and oracles.is_projective(heads) == bool(projective)


def test_refuses_what_is_not_a_whole_model(model_file, tmp_path):
    content, path = model_file.read_bytes(), tmp_path / "model"
    foreign = safetensors.torch.save({"w": torch.ones(1)})
    hollow = safetensors.torch.save({}, {"dcrfae": json.dumps({"format_version": 1})})
    for broken in (b"", content[:50], content[:-1], b"1\tword\n" * 9, foreign, hollow):
        path.write_bytes(broken)
        with pytest.raises(dcrfae.InputError, match="truncated or damaged"):
            dcrfae.load(path)
    with pytest.raises(dcrfae.InputError, match="is a folder; the model of a run is"):
        dcrfae.load(tmp_path)


def test_refuses_a_newer_format(tmp_path):
    newer = {"dcrfae": json.dumps({"format_version": 99})}
    safetensors.torch.save_file({}, tmp_path / "model", newer)
    with pytest.raises(dcrfae.InputError, match=r"format version 99.*upgrade"):
        dcrfae.load(tmp_path / "model")


def test_importing_the_package_and_its_commands_does_not_import_torch():
    program = (
        "import sys, dcrfae.train, dcrfae.parse, dcrfae.commands.evaluate; print(*sys.modules)"
    )
    assert b"torch" not in subprocess.check_output([sys.executable, "-c", program]).split()
    assert all(getattr(dcrfae, name) for name in dcrfae.__all__)
