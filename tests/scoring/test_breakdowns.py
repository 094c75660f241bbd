import pytest

from tests.support import evaluate

WORDS = ["the\tDT", "gull\tNN", ",\t,", "saw\tVBD", "boats\tNNS", "", "go\tVB"]


def malt_tab(path, heads):
    lines = (word and f"{word}\t{head}" for word, head in zip(WORDS, heads, strict=True))
    path.write_text("\n".join(lines))
    return path


def test_figures_worked_by_hand(tmp_path):
    gold = malt_tab(tmp_path / "gold.dp", "24404 0")
    system = malt_tab(tmp_path / "system.dp", "41104 0")  # "the gull" is reversed
    figures = evaluate(gold, system, baseline=str(gold))
    assert (figures["words"], figures["all"], figures["undirected"]) == (5, 60, 80)
    assert figures["complete_match"] == 50
    assert figures["by_sentence_length"] == {"1-5": {"accuracy": 60, "words": 5}}
    assert figures["by_arc_length"] == {
        "root": {"accuracy": 100, "words": 2},
        "1": {"accuracy": pytest.approx(100 / 3), "words": 3},
    }
    assert figures["by_head_tag"] == {
        "DET": {"precision": 0, "recall": None, "f1": 0, "words": 0},
        "NOUN": {"precision": None, "recall": 0, "f1": 0, "words": 1},
        "ROOT": {"precision": 100, "recall": 100, "f1": 100, "words": 2},
        "VERB": {"precision": 50, "recall": 50, "f1": 50, "words": 2},
    }
    assert [figures["difference"][key] for key in ("all", "low", "high")] == [-40, -50, 0]
