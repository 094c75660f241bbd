"""The `text` keys, from training to a saved model and its output."""

import logging

import pytest
from hydra.core.override_parser.overrides_parser import OverridesParser
from udtools import Validator

import dcrfae
from dcrfae import Corpus
from dcrfae.commands.arguments import for_hydra
from dcrfae.pipeline.processing import Processing
from tests.support import INPUTS, parse

TURKISH = INPUTS / "more/turkish-capitals.txt"
QUICK = {"model": "dmv", "epochs": 0, "device": "cpu"}


@pytest.fixture(scope="module")
def turkish(tmp_path_factory):
    path = tmp_path_factory.mktemp("turkish") / "model"
    corpus = dcrfae.read(TURKISH, text={"letters": "-", "stops": "|"})
    dcrfae.fit(corpus, tags="lexical_full", text={"language": "tr"}, **QUICK).save(path)
    return path


def test_the_language_decides_which_words_are_one_type(turkish):
    parser, corpus = dcrfae.load(turkish), Corpus.from_lists([["İKİ", "iki", "IŞIK", "ışık"]])
    classifier, (text, _, unseen) = (
        parser.steps[-1].classifier,
        Processing(parser).classified(corpus)[1],
    )
    names = [classifier.inventory.names[own] for own in text.classes]
    assert names == ["iki", "iki", "ışık", "ışık"] and not unseen
    assert len(set(text.hashed("word"))) == 2
    assert {"i\u0307ki", "iki", "işık", "ışık"} <= set(dcrfae.read(TURKISH).types())


def test_a_word_list_is_folded_as_the_text_is(tmp_path, caplog):
    caplog.set_level(logging.INFO)
    (tmp_path / "list").write_text("NOUN: IŞIK\nVERB: GELDİ\n", encoding="utf-8")
    tags = {"name": "lexical_full", "words": tmp_path / "list"}
    dcrfae.fit(dcrfae.read(TURKISH), tags=tags, text={"language": "tr"}, **QUICK)
    assert "Found 2 of the 2 words" in caplog.text


@pytest.mark.parametrize(("typed", "lengths"), [({}, [2, 2]), ({"letters": ""}, [4, 2])])
def test_parsing_splits_as_training_did_unless_told(typed, lengths, turkish, tmp_path):
    (tmp_path / "a.raw").write_text("gemi-gemi| iki|")
    output = parse(turkish, tmp_path / "a.raw", tmp_path / "a.conllu", text=typed)
    assert dcrfae.read(output).lengths.tolist() == lengths


@pytest.mark.parametrize("marks", ["'-", "'", '"', "-", "፡፡", ",;", "\\", "[]|", ""])
def test_marks_need_no_quotes_for_hydra(marks):
    (override,) = OverridesParser.create().parse_overrides(
        for_hydra([f"text.letters={marks}"], "parse")
    )
    assert override.value() == marks


@pytest.mark.parametrize("format", ["raw", "lines"])
def test_output_lacks_nothing_for_the_validator_but_tags(format, turkish, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.txt").write_text(
            "\ufeff Cafe\u0301\u00a0ac\u0327ık.\u200f\tBu\u2028gu\u0308n\u200b\u200biki"
            "  \x0c# _ = .\n\u200f\n\u200b \n我们学习。你好。\u3000x\u200b y \u0301\x1a\n",
            encoding="utf-8",
        )
    output = parse(turkish, tmp_path / "?.txt", tmp_path / "a.conllu", format=format)
    rows = [line.split("\t") for line in output.read_text(encoding="utf-8").split("\n")]
    tagged = ("\t".join([*row[:3], "X", *row[4:]] if len(row) > 1 else row) for row in rows)
    output.write_text("\n".join(tagged), encoding="utf-8")
    state = Validator(lang="ud", level=2, output=None).validate_files([str(output)])
    assert not [incident.testid for incident in state.error_tracker]


@pytest.mark.parametrize(
    ("long", "cause"),
    [
        ("a b c " * 20, "format=lines"),
        ("A b c . " * 20, "several sentences"),
        ("a b c . " * 20, "text.stops=."),
        ("a b c " * 5, None),
    ],
)
def test_text_that_is_too_long_to_train_on_gets_its_cause(long, cause, caplog):
    dcrfae.fit(Corpus.from_lists([["a", "b"], long.split()]), tags="lexical_none", **QUICK)
    assert cause in caplog.text if cause else "Warning" not in caplog.text
