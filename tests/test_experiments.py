"""The experiments, at their quick size, on synthetic treebanks."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

EXPERIMENTS = Path(__file__).parents[1] / "experiments"


def experiment(name, folder, *arguments):
    places = f"data={folder}", f"results={folder}/runs.csv", f"docs={folder}/docs"
    command = [sys.executable, EXPERIMENTS / f"{name}.py", "size=quick", "workers=1", *places]
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    done = subprocess.run([*command, *arguments], cwd=folder, env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


@pytest.fixture
def folder(data, tmp_path):
    for language in ("one", "two"):
        shutil.copytree(data / "toy", tmp_path / "ud2" / language)
    return tmp_path


def test_the_paper(folder):
    arguments = "corpus.languages=[one,two]", f"tuned={folder}/tuned"
    experiment("paper", folder, *arguments)
    page = (folder / "docs/results.md").read_text(encoding="utf-8")
    for part in ("table 1", "table 2", "table 3", "table 4", "claims", "regulariser"):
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
