"""Gold files in which only some heads are known, and files that spell accents differently."""

import numpy as np
import pytest

import dcrfae
from dcrfae import InputError, config
from dcrfae.pipeline.held_out import HeldOut
from dcrfae.runs import splits
from dcrfae.scoring.printed import evaluation
from tests.pictures.showing import show
from tests.support import INPUTS, evaluate

MORE = INPUTS / "more"
GOLD, SYSTEM = MORE / "partly-annotated.conllu", MORE / "partly-annotated-system.conllu"


def test_evaluate_scores_the_known_heads(tmp_path):
    wrong = tmp_path / "wrong.conllu"
    wrong.write_text(SYSTEM.read_text().replace("2\tdet", "3\tdet"))
    figures = evaluate(GOLD, wrong, baseline=str(SYSTEM))
    assert (figures["words"], figures["unknown_heads"]) == (5, 1)
    assert (figures["all"], figures["undirected"], figures["complete_match"]) == (80, 80, 0)
    assert figures["difference"]["all"] == -20
    assert sum(row["words"] for row in figures["by_head_tag"].values()) == 5
    assert "5 words scored in 2 sentences, leaving out 1 " in evaluation(figures)
    assert evaluate(GOLD, GOLD)["all"] == 100


def test_the_system_needs_a_head_wherever_gold_has_one():
    with pytest.raises(InputError, match=r"annotated\.conllu, line 7: the word has no head"):
        evaluate(SYSTEM, GOLD)


def test_a_word_under_a_mark_with_no_head_has_no_known_head(tmp_path):
    (tmp_path / "a.dp").write_text("go\tVERB\t0\n,\tPUNCT\t_\nnow\tADV\t2\n")
    assert evaluate(tmp_path / "a.dp", tmp_path / "a.dp")["words"] == 1


@pytest.mark.parametrize(
    ("source", "gold", "note", "arcs"),
    [(SYSTEM, GOLD, "5 words are scored", 6), (GOLD, None, "5 of the 6 words have a known", 5)],
)
def test_show_uses_the_known_heads(source, gold, note, arcs):
    page = show(input=source, gold=gold, max_words=1)
    assert note in page and page.count("<g ") == arcs and '<g class="wrong"' not in page


def test_dev_uses_the_known_heads(model_file, caplog):
    dev = splits.load(config.compose(data={"train": str(GOLD), "dev": str(GOLD)}))["dev"]
    (warning,) = caplog.messages
    assert "5 of 6 words have a known head" in warning
    gold = HeldOut(dev, dcrfae.load(model_file)).short().gold
    assert gold.accuracies(np.array([3, 3, 0, 2, 0, 1]))["all"] == 80


def test_supervised_training_needs_whole_trees():
    with pytest.raises(InputError, match="line 7: the word has no head, and supervised training"):
        dcrfae.fit(dcrfae.read(GOLD), model="supervised", device="cpu")


def test_composed_and_decomposed_accents_align():
    assert (
        evaluate(MORE / "accent-composed.conllu", MORE / "accent-decomposed.conllu")["all"] == 100
    )
