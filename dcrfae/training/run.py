"""One run of `dcrfae.train`: from settings to a folder of results."""

import logging
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from omegaconf import OmegaConf

from dcrfae import config
from dcrfae.corpus import splits
from dcrfae.corpus.sentences import Corpus
from dcrfae.errors import InputError
from dcrfae.files import write_json, write_text
from dcrfae.models.base import Figures, Model
from dcrfae.parser import predict
from dcrfae.scoring.accuracy import LENGTH_LIMITS, Accuracies, Gold
from dcrfae.tags.tagger import Tagger
from dcrfae.training.curves import EVENT_FILES, Curves
from dcrfae.training.fitting import prepare
from dcrfae.training.loop import train

log = logging.getLogger(__name__)


class HeldOut:
    """Sentences with gold trees, ready to be parsed and scored again and again."""

    def __init__(self, corpus: Corpus, tagger: Tagger) -> None:
        self.gold = Gold(corpus, ~tagger.universal.punctuation(corpus))
        self.tagged = tagger.tag(corpus)

    def accuracies(self, model: Model) -> list[Accuracies]:
        return [self.gold.accuracies(h) for h in predict(model, self.gold.corpus, self.tagged)]

    def short(self, tagger: Tagger) -> "HeldOut":
        """The sentences that the paper tunes on."""
        chosen = np.flatnonzero(self.gold.sentences.lengths <= LENGTH_LIMITS["le10"])
        return HeldOut(self.gold.corpus.select(chosen), tagger)

    def curves(self, model: Model) -> Figures:
        if not len(self.gold.heads):
            return {}
        return {
            "dev/accuracy": [run["all"] or 0.0 for run in self.accuracies(model)],
            "dev/negative_viterbi_log_likelihood": model.mean_viterbi_loss(self.tagged.text),
        }


def run(settings: config.Train, folder: Path) -> dict[str, Any]:
    """Train, and return the metrics. All input is checked before anything is written."""
    if not settings.overwrite and any((folder / n).exists() for n in ("model", "metrics.json")):
        raise InputError(f"{folder} holds a finished run; choose another out=, or overwrite=true")
    corpora = splits.load(settings)
    fitting = prepare(corpora.pop("train"), settings)
    model = fitting.trainer.model
    held_out = {split: HeldOut(corpus, fitting.tagger) for split, corpus in corpora.items()}
    dev = held_out["dev"].short(fitting.tagger) if "dev" in held_out else None

    for events in folder.glob(EVENT_FILES):
        events.unlink()
    write_text(folder / "config.yaml", OmegaConf.to_yaml(asdict(settings)))
    seconds = 0.0
    with closing(Curves(folder, settings)) as curves:
        for epoch, figures in train(
            fitting.trainer, settings.epochs, assess=lambda: dev.curves(model) if dev else {}
        ):
            curves.add_epoch(epoch, figures)
            seconds += figures["time/seconds"][0]
        fitting.parser().save(folder / "model")
        results = {split: part.accuracies(model)[0] for split, part in held_out.items()}
        curves.add_results(settings.epochs, results)
    metrics = results | {"train_seconds": seconds}
    write_json(folder / "metrics.json", metrics)
    return metrics
