"""Relations on the arcs, and scripts that run from the right."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest

from dcrfae.commands import show as command
from dcrfae.scoring.predicted import Predicted
from tests.pictures.showing import show
from tests.scoring.test_own_words import write

SVG = "{http://www.w3.org/2000/svg}"
GOLD = "a/PRON/2/nmod:poss b/NOUN/3/nsubj c/VERB/0/root d/NOUN/3/obj"
SYSTEM = "a/DET/2/nmod b/NOUN/3/obj c/VERB/0/root d/NOUN/2/<a&b_c>"


@pytest.fixture
def gold(tmp_path):
    return write(tmp_path / "gold.conllu", GOLD)


@pytest.fixture
def system(tmp_path):
    return write(tmp_path / "system.conllu", SYSTEM)


def texts(**settings):
    return list(ElementTree.fromstring(show(output="a.svg", **settings)).iter(f"{SVG}text"))


def labels(**settings):
    return [
        (t.get("class")[6:], t.text) for t in texts(**settings) if "label" in t.get("class", "")
    ]


def test_a_wrong_relation_is_marked_and_a_subtype_is_not(gold, system):
    assert labels(input=system, gold=gold) == [
        ("arc", "nmod"),
        ("mislabelled", "obj (nsubj)"),
        ("arc", "root"),
        ("gold", "obj"),
        ("wrong", "<a&b_c>"),
    ]
    page = show(input=system, gold=gold)
    assert "3 of 4 right, 1 of them with a wrong relation" in page and "purple" in page


def test_only_real_relations_are_drawn(gold, system, tmp_path):
    bare = write(tmp_path / "bare.conllu", "a/X/2/dep b/X/3/dep c/X/0/root d/X/2/dep")
    assert labels(input=bare, gold=gold) == [("gold", "obj")]
    assert {kind for kind, _ in labels(input=system, gold=bare)} == {"arc"}
    assert "purple" not in show(input=bare, gold=gold)


def test_a_models_relations_and_tags_are_drawn(gold, model_file, monkeypatch):
    own = Predicted(np.array([2, 3, 0, 3]), ["det", "nsubj", "root", "obj"], ["DET", *"___"])
    monkeypatch.setattr(command, "predicted_by", lambda *_: own)
    drawn = [text.text for text in texts(model=model_file, gold=gold)]
    assert drawn[:4] == ["a", "DET", "b", "NOUN"] and "det (nmod:poss)" in drawn


def test_words_move_apart_for_a_long_label(tmp_path):
    path = write(tmp_path / "a.conllu", f"a/X/2/{'n' * 30} b/X/0/root")
    places = {text.text: int(text.get("x")) for text in texts(input=path)}
    assert places["a"] + 90 < places["n" * 30] < places["b"] - 90


def test_tikz_has_the_labels(gold, system):
    tikz = show(input=system, gold=gold, output="a.tex")
    assert re.search(r"violet.*\{3}\{2}{obj \(nsubj\)}", tikz)
    assert re.search(r"edge below.*\{3}\{4}{obj}", tikz)
    assert r"a\symbol{38}b\_c" in tikz and "hide label" not in tikz


def test_a_right_to_left_sentence_starts_at_the_right(tmp_path):
    path = write(tmp_path / "a.conllu", "ئا/PRON/3/nsubj x/X/3/obj بې/VERB/0/root", GOLD)
    places = {text.text: int(text.get("x")) for text in texts(input=path)}
    assert places["ئا"] > places["x"] > places["بې"] and places["a"] < places["b"]
    assert show(input=path).count('<figure dir="rtl">') == 1
    tikz = show(input=path, output="a.tex", sentences=1)
    assert tikz.index("بې") < tikz.index("ئا") and "{1}{3}{nsubj}" in tikz and "]{1}{root}" in tikz
