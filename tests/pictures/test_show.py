"""Picking sentences, drawing two systems, and exporting trees."""

import re
from xml.etree import ElementTree

import pytest

from dcrfae import InputError
from tests.pictures.showing import show
from tests.support import command

SVG = "{http://www.w3.org/2000/svg}"
IDS = ["first", "007", "1"]


def conllu(path, *trees):
    """Each tree is a digit for each word's head. The last word of four is a full stop."""
    lines = []
    for sent_id, heads in zip(IDS, trees, strict=True):
        lines.append(f"# sent_id = {sent_id}")
        for word, head in enumerate(heads, 1):
            form, tag = (".", "PUNCT") if word == 4 else (f"w{word}", "NOUN")
            lines.append(f"{word}\t{form}\t_\t{tag}\t_\t_\t{head}\t_\t_\t_")
        lines.append("")
    path.write_text("\n".join(lines))
    return path


@pytest.fixture
def gold(tmp_path):
    return conllu(tmp_path / "gold.conllu", "20", "2022", "2022")


@pytest.fixture
def system(tmp_path):
    return conllu(tmp_path / "system.conllu", "20", "2012", "0121")


def captions(page):
    return re.findall("<figcaption>(.*?)</figcaption>", page)


def test_ids_are_sent_ids_before_they_are_numbers(gold):
    assert captions(show(input=gold, ids=["1", "2", "first"])) == ["3 (1)", "2 (007)", "1 (first)"]


def test_the_most_errors_come_first(gold, system):
    page = show(input=system, gold=gold, pick="errors")
    assert captions(page) == ["3 (1): 1 of 3 right", "2 (007): 2 of 3 right"]
    assert captions(show(input=system, gold=gold, max_length=2)) == ["1 (first): 2 of 2 right"]


def test_two_systems_against_gold_and_one_has_no_punctuation(gold, system, tmp_path):
    bare = conllu(tmp_path / "bare.conllu", "01", "201", "012")
    page = show(input=system, baseline=bare, gold=gold, pick="differences")
    assert captions(page) == [
        "1 (first), system: 2 of 2 right",
        "1 (first), baseline: 0 of 2 right",
    ]
    assert captions(show(input=bare, gold=gold, ids="007")) == ["2 (007): 2 of 3 right"]


def test_without_gold_the_differences_are_marked(gold, system):
    assert show(input=system, baseline=gold, ids="007").count('<g class="differs">') == 2


def test_the_baseline_may_be_a_model_or_its_folder(gold, model_file):
    for baseline in (model_file, model_file.parent):
        page = show(model=model_file, baseline=baseline, input=gold)
        assert len(captions(page)) == 6 and '<g class="differs">' not in page


def test_svg_stands_alone(tmp_path):
    (tmp_path / "a.dp").write_text("<a&\tNOUN\t2\nb\x01\tVERB\t0\n")
    root = ElementTree.fromstring(show(input=tmp_path / "a.dp", output="tree.svg"))
    assert [text.text for text in root.iter(f"{SVG}text")] == ["<a&", "NOUN", "b ", "VERB"]
    assert len(list(root.iter(f"{SVG}path"))) == 2
    assert "fill: none" in root.find(f"{SVG}style").text


def test_tikz_escapes_words_and_has_every_arc(tmp_path):
    for name, heads in (("gold", "202"), ("system", "302")):
        words = zip(["[R&D", "50%_\\", "a--b"], heads, strict=True)
        (tmp_path / f"{name}.dp").write_text("".join(f"{w}\tPRP$\t{h}\n" for w, h in words))
    tikz = show(input=tmp_path / "system.dp", gold=tmp_path / "gold.dp", output="tree.tex")
    assert r"{[}R\symbol{38}D \& 50\%\_\textbackslash{} \& a-{}-b \\" in tikz and r"PRP\$" in tikz
    arcs = re.findall(r"\]((?:{\d})+){}", tikz)
    assert arcs == ["{3}{1}", "{2}", "{2}{3}", "{2}{1}"]
    assert tikz.count("red!") == tikz.count("edge below") == 1


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"ids": "frist"}, "did you mean 'first'"),
        ({"ids": "4"}, "a number from 1 to 3"),
        ({"ids": "2,3"}, r"ids=\[2,3\]"),
        ({"pick": "errors"}, "set gold="),
        ({"pick": "differences"}, "set baseline="),
        ({"max_length": 1}, "no sentence is that short"),
        ({"output": "a.svg", "sentences": 0}, "no sentence to draw"),
        ({"output": "a.pdf"}, "show writes .html, .svg or .tex"),
    ],
)
def test_refusals(gold, settings, cause):
    with pytest.raises(InputError, match=cause):
        show(input=gold, **settings)


def test_the_command_keeps_an_id_as_it_is_typed(gold, tmp_path):
    done = command("show", f"input={gold}", "ids=[007]", "sentences=2", cwd=tmp_path)
    assert "sentences has no effect" in done.stderr
    assert captions((tmp_path / "dcrfae.html").read_text(encoding="utf-8")) == ["2 (007)"]
