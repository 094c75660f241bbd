"""experiments/poster.py, at its quick size, on synthetic text."""

import csv
import shutil

import pytest

from dcrfae import InputError
from dcrfae.corpus import synthetic
from tests.test_experiments import EXPERIMENTS, experiment, folder, tables_of  # noqa: F401

PAGE = "docs/research/poster.md"


@pytest.fixture
def more_text(monkeypatch):
    monkeypatch.syspath_prepend(EXPERIMENTS)
    from studies import more_text

    return more_text


def test_text_is_tokenised_as_in_the_penn_treebank(more_text):
    article = (
        "A HEADLINE\n"
        "  \"We can't pay 1,000.5 mln dlrs (7-3/4 pct),\" Mr. Fox's\n"
        "  U.S. firm &lt;FOX> said. It left.\n"
        "      Net 5 vs 6\n"
    )
    assert [" ".join(sentence) for sentence in more_text.reuters(article)] == [
        r"`` We ca n't pay $ 1,000.5 million -LRB- 7-3\/4 % -RRB- , '' Mr. Fox 's U.S. firm said .",
        "It left .",
    ]
    assert list(more_text.brown("\n\tWho's/wps+bez in/in ?/. ?/.\n")) == [["Who", "'s", "in", "?"]]


def test_missing_corpora_are_refused(more_text, tmp_path):
    with pytest.raises(InputError, match="has no corpora/reuters; set nltk_data="):
        more_text.articles(tmp_path)


@pytest.mark.slow
def test_the_tables_and_the_plot(folder):  # noqa: F811
    sentences = [sentence.words for sentence in synthetic.sentences("train")[100:200]]
    texts = {
        "reuters/training/1": "TITLE\n" + "".join(f"    {' '.join(s)}.\n" for s in sentences),
        "brown/ca01": "".join("/x ".join(words) + "/x\n" for words in sentences),
    }
    for name, text in texts.items():
        (folder / "nltk/corpora" / name).parent.mkdir(parents=True)
        (folder / "nltk/corpora" / name).write_text(text, encoding="utf-8")
    arguments = f"nltk_data={folder}/nltk", "amounts=[0,900]", "classes=8"
    experiment("poster", folder, *arguments)
    tables = tables_of(folder / PAGE) | tables_of(folder / "runs.md")
    manual = tables_of(EXPERIMENTS.parent / PAGE) | tables_of(EXPERIMENTS / "results/poster.md")
    assert {name: [row[0] for row in rows] for name, rows in tables.items()} == {
        name: [row[0] for row in rows] for name, rows in manual.items()
    }
    with (folder / "runs.csv").open() as ledger:
        tested = [row for row in csv.DictReader(ledger) if row["scope"] == "test"]
    (clark,) = (row for row in tested if "tags=clark" in row["settings"])
    shown = [float(cell) for cell in tables["induced classes"][0][1:]]
    assert shown == pytest.approx([float(clark[f"{s}_all"]) for s in ("dev", "test")], abs=0.06)
    assert (folder / "docs/figures/amount-of-text.png").read_bytes().startswith(b"\x89PNG")

    # A second run finds every job done, and so needs no text.
    shutil.rmtree(folder / "nltk")
    experiment("poster", folder, *arguments)
    assert tables_of(folder / PAGE) | tables_of(folder / "runs.md") == tables
