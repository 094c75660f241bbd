"""Checks that with nothing given, `+preset=universal` beats the better chain on a small text.

DCRFAE_DATA=data python experiments/chains.py
"""

import logging
from pathlib import Path

import hydra
import studies.runner  # noqa: F401  (it tells the settings where the repository is)
from omegaconf import DictConfig
from studies.pages import fill
from studies.pretraining import measuring_model

import dcrfae
from dcrfae import Corpus
from dcrfae.commands.running import one_line_errors
from dcrfae.scoring.tables import markdown

_FOLDERS, _WORDS = ("conll18", "field", "small", "ud2", "world"), 2000


@hydra.main("conf", "universal_model", version_base="1.3")
def main(settings: DictConfig) -> None:
    with one_line_errors():
        logging.disable(logging.WARNING)
        weights, rows = measuring_model(settings, from_words=True), []
        for path in (
            own for name in _FOLDERS for own in sorted(Path(settings.data, name).glob("*/test.*"))
        ):
            gold = dcrfae.read(path)
            gold = gold[: int((gold.offsets[:-1] < _WORDS).sum())]
            text, name = Corpus.from_lists(own.words for own in gold), path.parent.name
            parser = dcrfae.fit(text, preset="universal", model={"weights": weights})
            chains = [
                dcrfae.fit(gold, model=f"{side}_chain").parse_corpus(gold)
                for side in ("left", "right")
            ]
            ours, *theirs = (
                dcrfae.score(gold, own)["all"] for own in (parser.parse_corpus(text), *chains)
            )
            is_seen = name in settings.treebanks and name not in settings.measured
            rows.append(
                (
                    ours - max(theirs),
                    [
                        f"{path.parents[1].name}/{name}",
                        "yes" * is_seen,
                        f"{ours:.1f}",
                        f"{max(theirs):.1f}",
                    ],
                )
            )
        heading = ["treebank", "seen by the weights", "UAS", "the better chain"]
        table = markdown([heading, *(row for _, row in sorted(rows))])
        fill(Path(settings.results).with_name("chains.md"), "chains", table)
        print(
            f"{sum(gain < 0 for gain, _ in rows)} of {len(rows)} treebanks fall under their chain"
        )


if __name__ == "__main__":
    main()
