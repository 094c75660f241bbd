"""The five smallest languages of the CoNLL 2018 shared task, from running text to labelled trees.

pip install udtools
DCRFAE_DATA=data python experiments/shared_task.py
"""

import gzip
import subprocess
import sys
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import hydra
import studies.runner  # noqa: F401  (it tells the settings where the repository is)
from omegaconf import DictConfig
from studies.pages import fill
from studies.pretraining import measuring_model

from dcrfae import read
from dcrfae.commands.running import one_line_errors
from dcrfae.corpus.spacing import running_text
from dcrfae.scoring.tables import markdown

_METRICS = ("Sentences", "Words", "UPOS", "UAS", "LAS")


@hydra.main("conf", "shared_task", version_base="1.3")
def main(settings: DictConfig) -> None:
    with one_line_errors():
        rows = {}
        for language, best in settings.best_in_task.items():
            weights = measuring_model(settings, from_words=True)
            with TemporaryDirectory() as folder:
                scores = run(Path(settings.data, "conll18", language), weights, Path(folder))
            rows[language.replace("_", " ").title()] = [*scores, best]
        rows["mean"] = list(map(mean, zip(*rows.values(), strict=True)))
        cells = ([name, *(f"{value:.1f}" for value in row)] for name, row in rows.items())
        table = markdown([["F1", *_METRICS, "best LAS in 2018"], *cells])
        fill(Path(settings.results).with_name("conll18.md"), "shared task", table)
        print(table)


def run(treebank: Path, weights: str, folder: Path) -> list[float]:
    """The test set's running text is also the text that training learns from."""
    gold = gzip.decompress((treebank / "test.conllu.gz").read_bytes())
    (folder / "gold.conllu").write_bytes(gold)
    (folder / "text.txt").write_text(running_text(read(folder / "gold.conllu")), encoding="utf-8")
    annotated = f"data.annotated='{treebank.resolve() / 'train.conllu.gz'}'"
    training = "+preset=universal", annotated, f"model.weights='{weights}'", "out=run"
    for arguments in (
        ["train", "data.train=text.txt", *training],
        ["parse", "model=run/model", "input=text.txt", "output=parsed.conllu"],
    ):
        command = [sys.executable, "-m", "dcrfae", *arguments, "format=raw"]
        subprocess.run(command, cwd=folder, check=True)
    scorer = [str(Path(sys.executable).with_name("udeval")), "-v", "gold.conllu", "parsed.conllu"]
    printed = subprocess.check_output(scorer, cwd=folder, text=True)
    rows = {cells[0].strip(): cells for cells in (line.split("|") for line in printed.splitlines())}
    return [float(rows[metric][3]) for metric in _METRICS]


if __name__ == "__main__":
    main()
