"""One run of `dcrfae.train`: from settings to a folder of results."""

import json
import logging
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np

from dcrfae import config
from dcrfae.corpus import splits
from dcrfae.models.base import Figures
from dcrfae.parser import predict
from dcrfae.pictures.diagram import diagrams
from dcrfae.training.curves import Curves
from dcrfae.training.fitting import prepare
from dcrfae.training.folder import RunFolder, check_free
from dcrfae.training.held_out import HeldOut
from dcrfae.training.loop import train

log = logging.getLogger(__name__)

_SHOWN = 6  # dev sentences in TensorBoard


def run(settings: config.Train, path: Path) -> dict[str, Any]:
    """Train, and return the metrics. All input is checked before anything is written."""
    check_free(path, settings)
    corpora = splits.load(settings)
    fitting = prepare(corpora.pop("train"), settings)
    held_out = {split: HeldOut(corpus, fitting.tagger) for split, corpus in corpora.items()}
    for split, corpus in corpora.items():
        log.info(f"Read {len(corpus):,} {split} sentences")
    folder = RunFolder(path, fitting)
    with folder.locked():
        history = folder.restore()
        if history is None:
            log.info(f"{path} has finished already")
            metrics: dict[str, Any] = json.loads((path / "metrics.json").read_bytes())
            return metrics
        if history:
            log.info(f"Resuming after epoch {len(history) - 1}")
        folder.begin(history)
        metrics = _train(folder, history, held_out)
        folder.finish(metrics)
    return metrics


def _train(
    folder: RunFolder, history: list[Figures], held_out: dict[str, HeldOut]
) -> dict[str, Any]:
    fitting = folder.fitting
    model, epochs = fitting.trainer.model, fitting.settings.epochs
    dev = held_out["dev"].short() if "dev" in held_out else None
    with closing(Curves(folder.path, fitting.settings)) as curves:
        for epoch, figures in enumerate(history):
            curves.add_epoch(epoch, figures)
        assess = (lambda: dev.curves(model)) if dev else dict
        for epoch, figures in train(fitting.trainer, epochs, first=len(history), assess=assess):
            history.append(figures)
            folder.save_checkpoint(history)
            curves.add_epoch(epoch, figures)
        fitting.parser().save(folder.path / "model")
        results = {split: part.accuracies(model)[0] for split, part in held_out.items()}
        curves.add_theta(epochs, model.summary(0, fitting.tagger.tagset))
        if dev:
            longest = np.argsort(-dev.gold.sentences.lengths, kind="stable")[:_SHOWN]
            shown = HeldOut(dev.corpus.select(longest), fitting.tagger)
            heads = predict(model, shown.corpus, shown.tagged)[0]
            curves.add_parses(epochs, diagrams(shown.corpus, heads, shown.gold))
        curves.add_results(epochs, results)
    return results | {"train_seconds": sum(figures["time/seconds"][0] for figures in history)}
