"""One run of `dcrfae.train`: from settings to a folder of results."""

import json
import logging
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import mean, stdev
from typing import Any

import numpy as np

from dcrfae import config
from dcrfae.corpus import splits
from dcrfae.models.base import Figures
from dcrfae.parser import predict
from dcrfae.pictures.diagram import diagrams
from dcrfae.scoring.accuracy import agreement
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
        each_run = _train(folder, history, held_out)
        metrics, chosen = each_run[0], 0
        if settings.seeds > 1:
            agreed = agreement(fitting.trainer.model.parse(fitting.trainer.text))
            chosen = int(agreed.argmax())
            metrics = _over_seeds(settings.seed, each_run)
            metrics |= {"agreement": float(agreed.mean()), "chosen_seed": settings.seed + chosen}
        folder.finish(metrics, each_run, chosen)
    return metrics


def _train(
    folder: RunFolder, history: list[Figures], held_out: dict[str, HeldOut]
) -> list[dict[str, Any]]:
    """The metrics of each seed."""
    fitting = folder.fitting
    model, epochs = fitting.trainer.model, fitting.settings.epochs
    dev = held_out["dev"].short() if "dev" in held_out else None
    with ExitStack() as stack:
        boards = [
            stack.enter_context(closing(Curves(run.path, run.fitting.settings)))
            for run in folder.runs
        ]

        def draw(epoch: int, figures: Figures) -> None:
            for run, curves in enumerate(boards):
                curves.add_epoch(epoch, figures, run)

        for epoch, figures in enumerate(history):
            draw(epoch, figures)
        assess = (lambda: dev.curves(model)) if dev else dict
        for epoch, figures in train(fitting.trainer, fitting.earlier, len(history), assess):
            history.append(figures)
            folder.save_checkpoint(history)
            draw(epoch, figures)
        scored = {split: part.accuracies(model) for split, part in held_out.items()}
        results = [
            {split: runs[run] for split, runs in scored.items()} for run in range(model.runs)
        ]
        for run, curves in enumerate(boards):
            curves.add_theta(epochs, model.summary(run, fitting.tagger.tagset))
            curves.add_results(epochs, results[run])
        if dev:
            longest = np.argsort(-dev.gold.sentences.lengths, kind="stable")[:_SHOWN]
            shown = HeldOut(dev.corpus.select(longest), fitting.tagger)
            for curves, heads in zip(
                boards, predict(model, shown.corpus, shown.tagged), strict=True
            ):
                curves.add_parses(epochs, diagrams(shown.corpus, heads, shown.gold))
    seconds = sum(figures["time/seconds"][0] for figures in history)
    return [result | {"train_seconds": seconds} for result in results]


def _over_seeds(first: int, each_run: list[dict[str, Any]]) -> dict[str, Any]:
    means, deviations = (
        {
            split: {
                limit: None if value is None else statistic([run[split][limit] for run in each_run])
                for limit, value in each_run[0][split].items()
            }
            for split in splits.SPLITS
            if split in each_run[0]
        }
        for statistic in (mean, stdev)
    )
    seeds = {str(seed): run for seed, run in enumerate(each_run, first)}
    return each_run[0] | means | {"mean": means, "std": deviations, "seeds": seeds}
