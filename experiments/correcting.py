"""How many edits a treebank takes in `dcrfae annotate`, and in correcting UDPipe's output.

pip install ufal.udpipe
DCRFAE_DATA=data python experiments/correcting.py
"""

import json
import unicodedata
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import hydra
import studies.runner  # noqa: F401  (it tells the settings where the repository is)
from omegaconf import DictConfig
from studies.pages import fill
from studies.pretraining import measuring_model
from studies.simulated_user import RETRAINED, with_dcrfae, with_udpipe

import dcrfae
from dcrfae import Corpus
from dcrfae.commands.running import one_line_errors
from dcrfae.core.files import write_text
from dcrfae.scoring.tables import markdown

Results = dict[str, dict[str, list[int]]]  # each sentence's edits, by language and system


@hydra.main("conf", "correcting", version_base="1.3")
def main(settings: DictConfig) -> None:
    with one_line_errors():
        path, sizes = Path(settings.results), {}
        for language in settings.languages:
            gold = gold_of(Path(settings.data, "field", language), settings.sentences)
            sizes[language] = len(gold.forms)
            for system in settings.systems:
                if system not in read(path).get(language, {}):
                    is_ours = system == "dcrfae"
                    counts = (
                        with_dcrfae(gold, measuring_model(settings, True))
                        if is_ours
                        else with_udpipe(gold)
                    )
                    results = read(path)
                    results.setdefault(language, {})[system] = counts
                    write_text(path, json.dumps(results, sort_keys=True) + "\n")
        if len(settings.systems) == 2:
            fill(Path(settings.docs, "guide/accuracy.md"), "edits", table(read(path), sizes))


def gold_of(folder: Path, sentences: int) -> Corpus:
    """Take the first sentences, with their accents composed as the tokeniser composes them."""
    corpus = dcrfae.read([str(folder / "train.*"), str(folder / "test.*")])[:sentences]
    with TemporaryDirectory() as scratch:
        Path(scratch, "gold.conllu").write_text(
            unicodedata.normalize("NFC", corpus.to_conllu()), "utf-8"
        )
        return dcrfae.read(f"{scratch}/gold.conllu")


def read(path: Path) -> Results:
    return dict(json.loads(path.read_bytes())) if path.exists() else {}


def table(results: Results, sizes: dict[str, int]) -> str:
    """The last column leaves out each system's first sentences, for which UDPipe has no model."""
    figures = {}
    for language, words in sizes.items():
        ours, theirs = (results[language][system] for system in ("dcrfae", "UDPipe 1"))
        saved = (100 - 100 * sum(ours[n:]) / sum(theirs[n:]) for n in (0, RETRAINED[0]))
        figures[f"{language.title()}, {len(ours)}"] = [
            100 * sum(theirs) / words,
            100 * sum(ours) / words,
            *saved,
        ]
    figures["mean"] = list(map(mean, zip(*figures.values(), strict=True)))
    heading = [
        "sentences",
        "UDPipe 1",
        "dcrfae",
        "fewer edits (%)",
        f"after the first {RETRAINED[0]} (%)",
    ]
    return markdown(
        [heading, *([name, *(f"{x:.0f}" for x in own)] for name, own in figures.items())]
    )


if __name__ == "__main__":
    main()
