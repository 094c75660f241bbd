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
        r"`` We ca n't pay $ 1,000.5 million ( 7-3\/4 % ) , '' Mr. Fox 's U.S. firm said .",
        "It left .",
    ]


def test_missing_corpora_are_refused(more_text, tmp_path, small):
    with pytest.raises(InputError, match="has no corpora/conll2000; set nltk_data="):
        more_text.further_text(tmp_path, small)


def test_a_sample_fills_up_from_each_corpus_in_turn(more_text, small):
    one, other = (more_text.sample([small[:100], small[100:]], 900, seed) for seed in (0, 1))
    assert 900 <= len(one.forms) - one.upos.count("PUNCT") < 920 and one.forms != other.forms
    assert sum(line <= 100 for line in one.lines[one.offsets[:-1]]) == 90


def test_the_tagger_learns_from_one_corpus_and_tags_another(more_text, small):
    tags = more_text.penn_tags(small[:200], small[200:].without_tags())
    assert sum(map(str.__eq__, tags, small[200:].xpos)) > 0.98 * len(tags)


@pytest.mark.slow
def test_the_tables_and_the_plot(folder):  # noqa: F811
    sentences = synthetic.sentences("train")[100:200]
    texts = {
        "reuters/training/1": "TITLE\n" + "".join(f"    {' '.join(s.words)}\n" for s in sentences),
        "conll2000/train.txt": "\n".join(
            "".join(f"{word} {tag} O\n" for word, tag in zip(s.words, s.xpos, strict=True))
            for s in sentences[:30]
        ),
    }
    for name, text in texts.items():
        (folder / "nltk/corpora" / name).parent.mkdir(parents=True)
        (folder / "nltk/corpora" / name).write_text(text, encoding="utf-8")
    arguments = f"nltk_data={folder}/nltk", f"cache={folder}/cache", "amounts=[200,700]"
    arguments += "samples=2", "classes=8", "class_counts=[4,8]", "smoothings=[1]"
    experiment("poster", folder, *arguments)
    tables = tables_of(folder / PAGE) | tables_of(folder / "runs.md")
    manual = tables_of(EXPERIMENTS.parent / PAGE) | tables_of(EXPERIMENTS / "results/poster.md")
    assert tables.keys() == manual.keys()
    for name in ("classes", "claims", "constraints"):
        assert [row[0] for row in tables[name]] == [row[0] for row in manual[name]]
    with (folder / "runs.csv").open() as ledger:
        rows = [row for row in csv.DictReader(ledger) if "=most_frequent" in row["settings"]]
    low, high = sorted(float(row["test_all"]) for row in rows)
    assert tables["classes"][1][1] == f"{(low + high) / 2:.1f} ({low:.1f} to {high:.1f})"
    assert (folder / "docs/figures/amount-of-text.png").read_bytes().startswith(b"\x89PNG")

    # A second run finds every job done, and so needs no text.
    shutil.rmtree(folder / "nltk")
    shutil.rmtree(folder / "cache")
    experiment("poster", folder, *arguments)
    assert tables_of(folder / PAGE) | tables_of(folder / "runs.md") == tables
