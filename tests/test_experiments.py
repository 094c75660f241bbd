"""The experiments, at their quick size, on synthetic treebanks."""

import csv
import importlib
import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
import yaml
from scipy import stats

import dcrfae
from dcrfae.corpus import synthetic
from tests.processes import python
from tests.support import succeeds, with_relations, write_conllu

EXPERIMENTS = Path(__file__).parents[1] / "experiments"


def experiment(name, folder, *arguments):
    places = f"data={folder}", f"results={folder}/runs.csv", f"docs={folder}/docs"
    quick = EXPERIMENTS / f"{name}.py", "size=quick", "workers=1"
    done = python(*quick, *places, *arguments, cwd=folder, OMP_NUM_THREADS=1)
    assert done.returncode == 0, done.stderr


@pytest.fixture
def folder(data, tmp_path):
    languages = {
        "ud2": "one two basque english",
        "han2019": "basque czech japanese",
        "world": "afrikaans",
    }
    for corpus, names in languages.items():
        for name in names.split():
            shutil.copytree(data / "toy", tmp_path / corpus / name)
    (tmp_path / "wsj-sample").mkdir()
    penn = {"NOUN": "NN", "VERB": "VB", "DET": "DT", "ADJ": "JJ", "ADP": "IN", "PUNCT": "."}
    for split in ("train", "dev", "test"):
        blocks = (
            "".join(f"{row[1]}\t{penn.get(row[3], 'RB')}\t{row[6]}\n" for row in sentence.rows)
            for sentence in synthetic.sentences(split)[:50]
        )
        (tmp_path / f"wsj-sample/{split}.dp").write_text("\n".join(blocks), encoding="utf-8")
    return tmp_path


@pytest.mark.slow
def test_the_paper(folder):
    shutil.copytree(folder / "ud2", folder / "function-head")
    arguments = "corpus.languages=[one,two]", f"tuned={folder}/conf/tuned"
    experiment("paper", folder, *arguments)
    page = (folder / "docs/research/replication.md").read_text(encoding="utf-8")
    tables = tables_of(folder / "docs/research/replication.md")
    assert set(tables) == {f"function-head {name}" for name in ("means", "claims", "readings")}
    assert set(tables) < set(tables_of(EXPERIMENTS.parent / "docs/research/replication.md"))
    assert (folder / "function-head.md").read_text(encoding="utf-8").count("## Table") == 4
    assert {path.stem for path in folder.glob("docs/figures/*")} == {
        f"function-head-{n}" for n in range(2, 8)
    }
    tuned = yaml.safe_load((folder / "conf/tuned/function-head.yaml").read_text())["tuned"]
    assert set(tuned["two"]["function_head"]) == {"crfae", "da", "wl", "fl"}

    # A second run does only what is missing, and comes to the same.
    ledger = (folder / "runs.csv").read_text()
    heading, first, *rest = ledger.splitlines(keepends=True)
    marked = rest[-1].replace(",,\n", ",,1\n")
    (folder / "runs.csv").write_text("".join([heading, *rest[:-1], marked]))
    experiment("paper", folder, *arguments)
    assert (folder / "runs.csv").read_text() == "".join([heading, first, *rest[:-1], marked])
    assert (folder / "docs/research/replication.md").read_text(encoding="utf-8") == page


def tables_of(page):
    """By name, the rows below each heading."""
    parts = re.findall(r"<!-- (.*?) -->\n(.*?)\n<!-- end", page.read_text("utf-8"), re.DOTALL)
    return {
        name: [[cell.strip() for cell in row.split("|")[1:-1]] for row in text.splitlines()[2:]]
        for name, text in parts
    }


@pytest.mark.slow
def test_the_presets(folder):
    experiment("presets", folder)
    tables = tables_of(folder / "runs.md")
    assert tables.keys() == tables_of(EXPERIMENTS / "results/presets.md").keys()
    best, *_, chain = (float(row[1].split()[0]) for row in tables["ud2"])
    assert best > chain
    train, dev = (dcrfae.read(folder / f"ud2/basque/{name}.conllu") for name in ("train", "dev"))
    for row, keys in zip(tables["ablation"], ({}, {"variant": "crfae"}), strict=False):
        parser = dcrfae.fit(train, preset="best", epochs=1, data={"max_length": 4}, **keys)
        assert float(row[1]) == pytest.approx(
            dcrfae.score(dev, parser.parse_corpus(dev))["le15"], abs=0.06
        )
    assert len({row[1] for row in tables["ablation"]}) > 3


@pytest.mark.slow
def test_the_word_classes(folder):
    experiment("classes", folder)
    tables = tables_of(folder / "runs.md")
    assert {*tables, "embedding"} == tables_of(EXPERIMENTS / "results/classes.md").keys()
    assert tables["raw"][0][1] != tables["raw"][1][1]  # the word list takes effect
    assert [bool(row[1]) for row in tables["learning curve"]] == [True, False]
    assert (folder / "docs/figures/classes.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
def test_many_languages(tmp_path, small):
    corpus = with_relations(small)
    for number, name in enumerate("abcdef"):
        (tmp_path / "ud" / name).mkdir(parents=True)
        for split, first in ("train", 0), ("test", 100 + 20 * number):
            write_conllu(tmp_path / f"ud/{name}/{split}.conllu", corpus[first : first + 60])
    languages = "whole=[ud/a,ud/b,ud/c,ud/d,ud/e]", "halved=[ud/f]", f"tuned={tmp_path}/conf/tuned"
    sizes = "trials=2", "test_seeds=2", "choosing={mu:[0,0.3],p:[0.3],seeds:2}"
    experiment("languages", tmp_path, *languages, *sizes)
    with (tmp_path / "runs.csv").open() as ledger:
        scored = {(row["language"], row["scope"]) for row in csv.DictReader(ledger)}
    assert scored == {(name, "dev" if name in "ad" else "test") for name in "abcdef"}
    manual = tables_of(EXPERIMENTS.parent / "docs/research/replication.md")
    assert tables_of(tmp_path / "docs/research/replication.md").keys() < manual.keys()
    assert (tmp_path / "docs/figures/gain-by-language.png").read_bytes().startswith(b"\x89PNG")

    # The command that the manual gives repeats a cell.
    keys = (
        "+lang=b +tuned=many-languages variant=fl data.heads=function seeds=2 prior=function_head"
    )
    quick = "epochs=1", "data.max_length=4", "out=run", "--config-dir", "conf"
    (tmp_path / "conf/tuned/many-languages.yaml").rename(tmp_path / "conf/tuned/mine.yaml")
    succeeds(
        "train",
        *keys.replace("many-languages", "mine").split(),
        *quick,
        cwd=tmp_path,
        DCRFAE_DATA=tmp_path / "ud",
    )
    accuracy = json.loads((tmp_path / "run/metrics.json").read_text())["test"]["le10"]
    cell = tables_of(tmp_path / "runs.md")["function heads, prior"][0][2]
    assert float(cell.split()[0]) == pytest.approx(accuracy, abs=0.06)


@pytest.fixture
def claims(monkeypatch):
    monkeypatch.syspath_prepend(EXPERIMENTS)
    return importlib.import_module("studies.claims")


def test_an_interval_is_students_where_languages_differ_more_than_seeds(claims):
    values = np.array([[1.0, 1.1], [5, 5.1], [2, 2.1], [9, 9.1]])
    expected = stats.ttest_1samp(values.mean(1), 0).confidence_interval()
    assert claims.mean(values).interval() == pytest.approx(tuple(expected))


def test_languages_that_agree_by_chance_show_nothing(claims):
    noisy = np.array([[-9.0, 11], [-8, 10.1], [12, -9.9]])
    assert stats.ttest_1samp(noisy.mean(1), 0).pvalue < 0.001
    assert claims.mean(noisy).verdict() == "is not shown"
    steady, zero = claims.mean(noisy / 1000 + 1), claims.mean(noisy * 0)
    assert ((steady - zero).verdict(), (zero - steady).verdict()) == ("holds", "is reversed")
