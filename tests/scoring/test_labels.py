"""Relations and tags of a system that has the gold words."""

import re

import pytest

import dcrfae
from dcrfae import InputError, Parse
from dcrfae.scoring.printed import evaluation
from tests.scoring.test_own_words import write
from tests.support import evaluate

GOLD = "Her/PRON/2/nmod:poss boat/NOUN/3/nsubj left/VERB/0/root port/NOUN/3/obj ./PUNCT/3/punct"
HEADS = [2, 3, 0, 2, 3]
RELATIONS = ["nmod", "obj", "root", "obj", "punct"]
TAGS = ["DET", "NOUN", "VERB", "NOUN", "PUNCT"]


def score(path, relations=RELATIONS, tags=TAGS, **settings):
    return dcrfae.score(dcrfae.read(path), [Parse(HEADS, relations, tags, [])], **settings)


@pytest.fixture
def gold(tmp_path):
    return write(tmp_path / "gold.conllu", GOLD)


def test_a_worked_example(gold):
    figures = score(gold)
    assert (figures["all"], figures["las"], figures["upos"]) == (75, 50, 75)
    assert figures["by_relation"] == {
        "nmod": {"precision": 100, "recall": 100, "f1": 100, "words": 1},
        "nsubj": {"precision": None, "recall": 0, "f1": 0, "words": 1},
        "obj": {"precision": 0, "recall": 0, "f1": 0, "words": 1},
        "root": {"precision": 100, "recall": 100, "f1": 100, "words": 1},
    }
    assert re.search(r"UAS +LAS +UPOS\nsystem +75.00 +50.00 +75.00", evaluation(figures))
    assert [score(gold, punctuation=True)[key] for key in ("las", "upos")] == [60, 80]


def test_unknown_gold_labels_are_left_out(tmp_path):
    partial = GOLD.replace("nsubj", "_").replace("PRON", "_").replace("VERB", "AUX")
    figures = score(write(tmp_path / "gold.conllu", partial))
    assert (figures["all"], figures["las"], figures["upos"]) == (75, 200 / 3, 200 / 3)
    assert "LAS leaves out 1 of the words" in evaluation(figures)


def test_labels_that_are_not_the_systems_own_are_not_scored(gold, tmp_path):
    given = dcrfae.read(gold)[0].tags
    unlabelled = write(tmp_path / "bare.conllu", re.sub("nmod:poss|nsubj|obj", "dep", GOLD))
    for figures in (
        score(gold, ["dep", "dep", "root", "dep", "punct"], given),
        score(unlabelled, tags=["PRP$", "NN", "VBD", "NN", "."]),
        dcrfae.score(dcrfae.read(gold), [HEADS]),
    ):
        assert (figures["las"], figures["upos"], figures["by_relation"]) == (None, None, None)
        assert not re.search("LAS|UPOS|relation", evaluation(figures))


def test_two_systems_are_compared_in_las(gold, tmp_path):
    system = write(tmp_path / "system.conllu", GOLD.replace("nsubj", "obj"))
    figures = evaluate(gold, system, baseline=str(gold))
    assert (figures["difference"]["all"], figures["difference"]["las"]["gain"]) == (0, -25)
    assert re.search(r"\nLAS +-25.00", evaluation(figures))


def test_a_parse_needs_a_label_for_each_word(gold):
    with pytest.raises(InputError, match="parse 1 has 4 relations for 5 words"):
        score(gold, RELATIONS[1:])
