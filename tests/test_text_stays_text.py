"""No word, relation or file name is evaluated by OmegaConf."""

import pytest
from omegaconf import OmegaConf

import dcrfae
from dcrfae import Corpus, config
from dcrfae.config.escaping import escaped, unescaped
from dcrfae.pipeline.record import read_settings
from tests.support import conllu, succeeds

ODD = ["???", "${name}", "${oc.env:SECRET}", "${", "\\${a}", "\\\\${a}\\", "a${b${c}}", "\\???"]


@pytest.mark.parametrize("text", ODD)
def test_escaped_text_reads_back_with_and_without_omegaconf(text):
    values = {"one": text, "many": [text]}
    assert OmegaConf.to_container(OmegaConf.create(escaped(values)), resolve=True) == values
    assert unescaped(escaped(values)) == values


@pytest.mark.parametrize("text", ODD)
def test_python_settings_stay_as_they_are(text):
    settings = config.compose(text={"letters": text}, prior={"conjunctions": [text]})
    assert settings.text.letters == text and settings.prior.conjunctions == [text]


def test_a_model_with_such_words_and_relations_opens_as_it_was(tmp_path, monkeypatch):
    monkeypatch.setenv("SECRET", "hello")
    words, tags = [*ODD, "left"], ["NOUN"] * len(ODD) + ["VERB"]
    relations = [f"own:{word}" for word in ODD[:2]] + ODD[2:] + ["root"]
    heads = [len(words)] * len(ODD) + [0]
    # A spelling must occur twice to enter the vocabulary.
    words, tags = [*words, "???", "${name}"], [*tags, "NOUN", "NOUN"]
    heads, relations = heads + heads[:2], relations + relations[:2]
    few = Corpus.from_lists([words], [tags], heads=[heads], relations=[relations])
    text = Corpus.from_lists([["left"]], [["VERB"]])
    parser = dcrfae.fit(text, annotated=few, preset="universal")
    parser.save(tmp_path / "model")
    loaded = dcrfae.load(tmp_path / "model")
    structure = loaded.steps[-1].model.structure
    assert structure == parser.steps[-1].model.structure
    assert {"???", "${name}"} <= set(structure.vocabulary)
    assert "${oc.env:SECRET}" in structure.relations.names
    assert loaded.annotate(words, tags) == parser.annotate(words, tags)


@pytest.mark.parametrize("name", ["${oc.env:SECRET}.conllu", "a${.conllu", "???"])
def test_a_file_may_have_such_a_name(name, tmp_path):
    conllu(tmp_path / name, "Dogs/NOUN/2/nsubj bark/VERB/0/root")
    options = {"cwd": tmp_path, "SECRET": "hello"}
    train = f"data.train={name}", "format=conllu", "epochs=1", "out=run", "resume=true"
    succeeds("train", *train, **options)
    assert "finished already" in succeeds("train", *train, **options).stderr
    assert read_settings(tmp_path / "run")["data"]["train"] == name
    saved = OmegaConf.to_container(OmegaConf.load(tmp_path / "run/config.yaml"), resolve=True)
    assert saved["data"]["train"] == name
    files = f"input={name}", f"output=parsed/{name}"
    succeeds("parse", "model=run/model", "format=conllu", *files, **options)
    assert [path.name for path in (tmp_path / "parsed").iterdir()] == [name]


def test_a_reference_that_names_no_file_is_still_evaluated(tmp_path):
    conllu(tmp_path / "7.conllu", "Dogs/NOUN/2/nsubj bark/VERB/0/root")
    succeeds("train", "data.train=${seed}.conllu", "seed=7", "out=run${seed}", cwd=tmp_path)
    assert (tmp_path / "run7/model").exists()
