"""What training sets aside of the annotation: placeholders, slips and earlier versions."""

import pytest

import dcrfae
from dcrfae import Corpus, InputError, config
from dcrfae.corpus.placeholders import without_placeholders
from dcrfae.formats.reading import expand
from dcrfae.pipeline.training import prepare
from dcrfae.pipeline.training_data import gathered
from tests.support import conllu, evaluate, parse

GOOD = "She/PRON/2/nsubj read/VERB/0/root the/DET/4/det book/NOUN/2/obj"
UNIVERSAL = config.compose(preset="universal")


def given(*paths):
    return gathered(Corpus.of([]), dcrfae.read(list(paths)), UNIVERSAL, False)[0].annotated


def relations_learned(path, small):
    learner = prepare(small[:5], UNIVERSAL, annotated=dcrfae.read(path))
    return learner.trees.trainer.model.structure.relations


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("2/dep 0/root 2/dep 2/punct", "2/_ 0/_ 2/_ 2/_"),
        ("2/DEP _/ROOT", "2/_ 0/_"),
        ("0/_ 0/_", "_/_ _/_"),
        ("0/root 0/root 0/root", "_/_ _/_ _/_"),
        ("0/nsubj 0/root", "_/nsubj _/_"),
        ("2/det 0/_ 0/root 0/_", "2/det _/_ 0/root _/_"),
        ("0/_ 1/_ 2/_ 3/_ 4/_", "_/_ _/_ _/_ _/_ _/_"),
        ("0/root 1/dep 2/dep 3/dep 4/punct", "_/_ _/_ _/_ _/_ _/_"),
        ("0/root", None),
        ("0/root 1/punct", None),
        ("2/dep 0/root 2/obj", None),
        ("2/dep 0/root _/_", None),
        ("0/_ 1/_ 2/_ 3/_", None),
        ("0/root 1/obj 2/nmod 3/nmod 4/amod", None),
        ("2/_ 3/_ 4/_ 5/_ 0/_", None),
    ],
)
def test_each_kind_of_placeholder(before, after):
    def columns(text):
        return tuple(map(list, zip(*(word.split("/") for word in text.split()), strict=True)))

    judged = without_placeholders(*columns(before))
    assert judged[:2] == columns(after or before) and bool(judged.finding) == bool(after)


def test_gold_files_keep_what_treebanks_really_have():
    assert not without_placeholders(["0", "0"], ["ExD", "AuxK"], is_gold=True).finding
    assert not without_placeholders(["0", "1"], ["root", "dep"], is_gold=True).finding


def test_placeholders_beside_real_trees_are_named_and_set_aside(universal_file, tmp_path, caplog):
    zeros = "We/PRON/0/_ slept/VERB/0/_ well/ADV/0/_"
    path = conllu(tmp_path / "in.conllu", GOOD, zeros, "Gulls/NOUN/2/dep left/VERB/0/root")
    assert [s.heads[0] for s in given(path)] == [2, None, 2]
    assert [s.relations[0] for s in given(path)] == ["nsubj", "_", "_"]
    assert f"has head 0, in 1 sentence; the first is in {path}, line 6" in caplog.text
    assert f"'dep' throughout, in 1 sentence; the first is in {path}, line 10" in caplog.text
    filled = parse(universal_file, path, tmp_path / "out.conllu", keep=True)
    assert dcrfae.read(filled)[1].heads == [2, 0, 2]
    figures = evaluate(path, filled)
    assert (figures["all"], figures["unknown_heads"]) == (100, 3)


def test_capitals_are_uds_relations(small, tmp_path):
    upper = conllu(tmp_path / "upper.conllu", GOOD.replace("root", "ROOT").replace("det", "Det"))
    lower = conllu(tmp_path / "lower.conllu", GOOD)
    assert given(upper).relations == given(lower).relations
    assert evaluate(upper, lower)["las"] == evaluate(lower, upper)["las"] == 100
    own = conllu(tmp_path / "own.conllu", "a/DET/2/NMOD b/NOUN/3/SBJ c/VERB/0/ROOT d/X/3/A e/X/3/B")
    assert relations_learned(own, small).names == ["A", "B", "NMOD", "ROOT", "SBJ"]


@pytest.mark.parametrize(
    ("right", "slip"), [("obj", "dobj"), ("obj", "???"), ("nsubj", "nsbuj"), ("root", "advcl")]
)
def test_a_slip_in_a_relation_costs_only_its_word(right, slip, small, tmp_path, caplog):
    path = conllu(tmp_path / "slip.conllu", GOOD.replace(right, slip))
    blank = conllu(tmp_path / "blank.conllu", GOOD.replace(right, "_"))
    line = given(blank).relations.index("_") + 1
    assert given(path).relations == given(blank).relations
    assert f"{path}, line {line}: '{slip}'" in caplog.text
    assert relations_learned(path, small).rules


def test_a_repeated_slip_is_no_scheme_but_a_relation_of_ones_own_is_learned(small, tmp_path):
    sentences = [GOOD.replace("book", f"book{n}") for n in range(4)]
    for name, is_learned in (("dett", False), ("article", True)):
        changed = [sentence.replace("/det", f"/{name}") for sentence in sentences[1:]]
        relations = relations_learned(conllu(tmp_path / "a.conllu", GOOD, *changed), small)
        assert relations.rules and (name in relations.names) == is_learned


def test_a_slip_in_a_tag_costs_no_other_tag(tmp_path, caplog):
    path = conllu(tmp_path / "in.conllu", GOOD.replace("NOUN", "NOUM"))
    assert "SCONJ" in prepare(dcrfae.read(path), UNIVERSAL).trees.classifier.inventory.names
    assert f"{path}, line 4: 'NOUM' is no universal tag" in caplog.text


def test_the_later_version_counts_and_its_blanks_replace_nothing(tmp_path, caplog):
    conllu(tmp_path / "round2.conllu", GOOD)
    conllu(tmp_path / "round10.conllu", "She/_/_/_ read/VERB/_/_ the/DET/2/_ book/X/2/obl")
    (sentence,) = given(tmp_path / "round*.conllu")
    assert sentence.heads == [2, 0, 2, 2] and sentence.tags == ["PRON", "VERB", "DET", "X"]
    assert sentence.relations == ["nsubj", "root", "det", "obl"]
    first, second = expand(tmp_path / "round*.conllu")
    assert f"{first}, line 1 and {second}, line 1" in caplog.text and "round2" in first


def test_merged_versions_stay_a_tree(tmp_path):
    path = conllu(tmp_path / "in.conllu", GOOD, "She/_/0/_ read/_/_/_ the/_/_/_ book/_/3/_")
    (sentence,) = given(path)
    assert sentence.heads == [0, None, None, 3] and "root" not in sentence.relations[1:]


def test_a_draft_replaces_nothing_and_other_ids_are_other_sentences(model_file, tmp_path):
    path = conllu(tmp_path / "in.conllu", GOOD)
    draft = parse(model_file, path, tmp_path / "draft.conllu")
    assert given(path, draft).relations == given(path).relations
    path.write_text("".join(f"# sent_id = {n}\n{path.read_text()}" for n in (1, 2, 1)))
    assert len(given(path)) == 2


def test_a_second_root_is_refused_with_advice(tmp_path):
    path = conllu(tmp_path / "in.conllu", GOOD.replace("2/obj", "0/root"))
    with pytest.raises(InputError, match=r"line 4: a second root.*write _"):
        given(path)
