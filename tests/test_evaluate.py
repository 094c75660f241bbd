"""python -m dcrfae.evaluate."""

import json

import pytest

from tests.support import INPUTS, conllu, evaluate, parse, refusal, succeeds, write_conllu

CLEAN = INPUTS / "clean.conllu"


@pytest.mark.parametrize(("punctuation", "expected"), [("false", 4 / 5), ("true", 4 / 6)])
def test_scores_with_and_without_punctuation(punctuation, expected, tmp_path):
    wrong = CLEAN.read_bytes().replace(b"DET\t_\t_\t2", b"DET\t_\t_\t3").replace(b"3\tpu", b"2\tpu")
    (tmp_path / "system.out").write_bytes(wrong)
    arguments = f"gold={CLEAN}", "system=system.out", f"punctuation={punctuation}", "json=s.json"
    assert f"{100 * expected:.2f}" in succeeds("evaluate", *arguments, cwd=tmp_path).stdout
    assert json.loads((tmp_path / "s.json").read_text())["all"] == pytest.approx(100 * expected)


@pytest.mark.parametrize(
    ("gold", "system", "more"),
    [
        ("only-punctuation.conllu", "only-punctuation.conllu", []),
        ("two-roots.conll", "two-roots.conll", []),
        ("latin1.conllu", "latin1.conllu", ["encoding=latin-1"]),
        ("latin1.conllu", "bom-crlf.conllu", ["encoding=latin-1"]),
        ("clean.conllu", "latin1.conllu", ["system_encoding=latin-1"]),
    ],
)
def test_the_same_trees_score_100(gold, system, more):
    done = succeeds("evaluate", f"gold={gold}", f"system={system}", *more, cwd=INPUTS)
    assert "100.00" in done.stdout


@pytest.mark.parametrize(
    ("gold", "system", "cause"),
    [
        ("no-heads", "no-heads", "no-heads.conllu, line 1: the word has no head"),
        ("head-out-of-range", "cycle", "head-out-of-range.conllu, line 1: the head '7'"),
        ("cycle", "no-heads", "cycle.conllu, line 1: the heads from this word on form a cycle"),
        ("empty", "clean", "empty.conllu has no sentences"),
        ("clean", "empty", "sentence 1 (clean.conllu, line 2) is missing from the system file"),
        ("clean", "one-word", "sentence 1 differs at word 1: clean.conllu, line 2 has 'The'"),
        ("clean", "latin1", "system_encoding=latin-1"),
    ],
)
def test_refusals(gold, system, cause):
    message = refusal("evaluate", f"gold={gold}.conllu", f"system={system}.conllu", cwd=INPUTS)
    assert cause in message and message.count("\n") == 1


def test_whole_relations_get_a_figure_of_their_own(tmp_path):
    tree = "it/PRON/2/subj is/AUX/0/root being/AUX/2/comp:aux done/VERB/3/comp:{}"
    gold, system = (conllu(tmp_path / f"{n}.conllu", tree.format(n)) for n in ("aux", "pred"))
    figures = evaluate(gold, system)
    assert (figures["las"], figures["las_with_subtypes"]) == (100, 75)


def test_invisible_characters_in_the_gold_words_make_no_difference(words_file, tmp_path):
    gold = conllu(tmp_path / "gold.conllu", "fer\xadries/NOUN/2/nsubj left/VERB/0/root")
    (tmp_path / "text.raw").write_text("fer\xadries left", encoding="utf-8")
    system = parse(words_file, tmp_path / "text.raw", tmp_path / "out.conllu")
    assert evaluate(gold, system)["words"] == 2


def test_scoring_on_the_training_trees_is_named(universal_file, small, tmp_path, caplog):
    evaluate(write_conllu(tmp_path / "new.conllu", small[100:105]), universal_file)
    assert not caplog.messages
    evaluate(write_conllu(tmp_path / "old.conllu", small[3:8]), universal_file)
    assert "was trained on 2 of the 5 gold sentences" in caplog.text
