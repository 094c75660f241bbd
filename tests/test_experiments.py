"""The experiments, at their quick size, on synthetic treebanks."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from dcrfae.corpus import synthetic

EXPERIMENTS = Path(__file__).parents[1] / "experiments"


def experiment(name, folder, *arguments):
    places = f"data={folder}", f"results={folder}/runs.csv", f"docs={folder}/docs"
    command = [sys.executable, EXPERIMENTS / f"{name}.py", "size=quick", "workers=1", *places]
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    done = subprocess.run([*command, *arguments], cwd=folder, env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


@pytest.fixture
def folder(data, tmp_path):
    languages = {"ud2": "one two basque english", "han2019": "basque czech japanese"}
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


def test_the_paper(folder):
    arguments = "corpus.languages=[one,two]", f"tuned={folder}/tuned"
    experiment("paper", folder, *arguments)
    page = (folder / "docs/results.md").read_text(encoding="utf-8")
    for part in (
        "table 1",
        "table 2",
        "table 3",
        "table 4",
        "claims",
        "regulariser",
        "open points",
    ):
        assert f"<!-- ud2 {part} -->\n|" in page
    assert {path.stem for path in folder.glob("docs/figures/*")} == {
        f"ud2-{n}" for n in range(2, 8)
    }
    tuned = yaml.safe_load((folder / "tuned/ud2.yaml").read_text())["tuned"]
    assert set(tuned["two"]["ud"]) == {"crfae", "da", "wl", "fl"}

    # A second run does only what is missing, and comes to the same.
    ledger = (folder / "runs.csv").read_text()
    heading, first, *rest = ledger.splitlines(keepends=True)
    marked = rest[-1].replace(",,\n", ",,1\n")
    (folder / "runs.csv").write_text("".join([heading, *rest[:-1], marked]))
    experiment("paper", folder, *arguments)
    assert (folder / "runs.csv").read_text() == "".join([heading, first, *rest[:-1], marked])
    assert (folder / "docs/results.md").read_text(encoding="utf-8") == page


def tables_of(page):
    """By name, the rows below each heading."""
    parts = re.findall(r"<!-- (.*?) -->\n(.*?)\n<!-- end", page.read_text("utf-8"), re.DOTALL)
    return {
        name: [[cell.strip() for cell in row.split("|")[1:-1]] for row in text.splitlines()[2:]]
        for name, text in parts
    }


def test_the_presets(folder):
    experiment("presets", folder)
    tables = tables_of(folder / "docs/presets.md")
    assert tables.keys() == tables_of(EXPERIMENTS.parent / "docs/presets.md").keys()
    best, *_, chain = (float(row[1].split()[0]) for row in tables["ud2"])
    assert best > chain
    assert len({row[1] for row in tables["ablation"]}) > 3


def test_the_word_classes(folder):
    experiment("classes", folder)
    tables = tables_of(folder / "docs/plain-text.md")
    assert {*tables, "embedding"} == tables_of(EXPERIMENTS.parent / "docs/plain-text.md").keys()
    assert tables["raw"][0][1] != tables["raw"][1][1]  # the word list takes effect
    assert [bool(row[1]) for row in tables["learning curve"]] == [True, False]
    assert (folder / "docs/figures/classes.png").read_bytes().startswith(b"\x89PNG")
