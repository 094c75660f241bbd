"""One run of `dcrfae.train`: from settings to a folder of results."""

import json
import logging
import zlib
from collections.abc import Sequence
from pathlib import Path
from statistics import mean, stdev
from typing import Any, NamedTuple

import numpy as np

from dcrfae import config
from dcrfae.core.arrays import Ragged, offsets_of
from dcrfae.core.errors import InputError
from dcrfae.corpus import synthetic
from dcrfae.corpus.punctuation import attach
from dcrfae.learning import splits
from dcrfae.learning.curves import Curves
from dcrfae.learning.folder import RunFolder, check_free
from dcrfae.learning.held_out import HeldOut
from dcrfae.learning.idle import warn_of_idle_data_keys
from dcrfae.learning.loop import train
from dcrfae.learning.preparing import prepare
from dcrfae.models.base import Figures
from dcrfae.pictures.diagram import diagrams
from dcrfae.pipeline.pipeline import predict
from dcrfae.scoring.accuracy import Accuracies, agreement

log = logging.getLogger(__name__)

_SHOWN = 6  # dev sentences in TensorBoard


class Outcome(NamedTuple):
    metrics: dict[str, Any]
    chain: str | None  # a line on the better chain, if there are trees to score it on


def run(
    settings: config.Train,
    path: Path,
    typed: Sequence[str] = (),
    folders: config.Folders = (),
    job: int | None = None,
) -> Outcome:
    """All input is checked before anything is written. The last arguments are `prepare`'s."""
    check_free(path, settings)
    corpora = splits.load(settings)
    training, annotated = corpora.pop("train"), corpora.pop("annotated", None)
    learner = prepare(training, settings, typed, folders, job, annotated)
    if training.sources[:1] == [synthetic.source("train")]:
        log.info("No language given: training on a small synthetic corpus. Try +lang=basque.")
    warn_of_idle_data_keys(settings, typed)
    held_out = {split: HeldOut(corpus, learner.classifier) for split, corpus in corpora.items()}
    for split, corpus in corpora.items():
        log.info(f"Read {len(corpus):,} {split} sentences")
    folder = RunFolder(path, learner)
    with folder.locked():
        history = folder.restore()
        if history is None:
            metrics = _earlier_metrics(path, held_out)
        else:
            if history:
                log.info(f"Resuming after epoch {len(history) - 1}")
            folder.begin(history)
            metrics = _train(folder, history, held_out)
    return Outcome(metrics, _better_chain(held_out))


def _earlier_metrics(path: Path, held_out: dict[str, HeldOut]) -> dict[str, Any]:
    log.info(f"{path} has finished already")
    try:
        metrics: dict[str, Any] = json.loads((path / "metrics.json").read_bytes())
    except ValueError as error:
        raise InputError(f"{path / 'metrics.json'} is damaged; delete it to train again") from error
    digests = _digests(held_out)
    scored = [split for split in splits.SPLITS if split in metrics]
    if scored != list(digests) or metrics.get("scored_on", digests) != digests:
        log.warning(
            "Warning: its figures are from other dev or test sentences than these; "
            "dcrfae parse and dcrfae evaluate score its model on new ones"
        )
    return metrics


def _digests(held_out: dict[str, HeldOut]) -> dict[str, str]:
    return {
        split: f"{zlib.crc32(repr((part.corpus.forms, part.corpus.heads)).encode()):08x}"
        for split, part in held_out.items()
    }


def _train(
    folder: RunFolder, history: list[Figures], held_out: dict[str, HeldOut]
) -> dict[str, Any]:
    """Train, save the models, and only then score them. Returns the metrics."""
    learner = folder.learner
    settings, trainer, model = learner.settings, learner.trainer, learner.trainer.model
    dev = held_out["dev"].short() if "dev" in held_out else None
    boards = [Curves(run.path, run.learner.settings) for run in folder.runs]

    def draw(epoch: int, figures: Figures) -> None:
        for run, curves in enumerate(boards):
            curves.add_epoch(epoch, figures, run)

    for epoch, figures in enumerate(history):
        draw(epoch, figures)
    for epoch, figures in train(learner, dev, len(history)):
        history.append(figures)
        folder.save_checkpoint(history)
        draw(epoch, figures)
    agreed = agreement(model.parse(trainer.text)) if model.runs > 1 else np.zeros(1)
    folder.save_models(int(agreed.argmax()))

    scored = {split: part.accuracies(model) for split, part in held_out.items()}
    results = [{split: runs[run] for split, runs in scored.items()} for run in range(model.runs)]
    for run, curves in enumerate(boards):
        curves.add_theta(settings.epochs, model.summary(run, learner.classifier.inventory))
        curves.add_results(settings.epochs, results[run])
    if dev:
        longest = np.argsort(-dev.gold.sentences.lengths, kind="stable")[:_SHOWN]
        shown = HeldOut(dev.corpus.select(longest), learner.classifier)
        for curves, heads in zip(
            boards, predict(model, shown.corpus, shown.classified), strict=True
        ):
            curves.add_parses(settings.epochs, diagrams(shown.corpus, heads, shown.gold))

    shared: dict[str, Any] = {"train_seconds": sum(f["time/seconds"][0] for f in history)}
    if held_out:
        shared["scored_on"] = _digests(held_out)
    each_run = [result | shared for result in results]
    metrics = each_run[0]
    if model.runs > 1:
        metrics = _over_seeds(settings.seed, each_run)
        metrics["agreement"] = float(agreed.mean())
        metrics["chosen_seed"] = settings.seed + int(agreed.argmax())
    folder.finish(metrics, each_run)
    return metrics


def _better_chain(held_out: dict[str, HeldOut]) -> str | None:
    """On the test sentences, or else on dev."""
    if not held_out:
        return None
    split, part = list(held_out.items())[-1]
    punctuation = part.classifier.universal.punctuation(part.corpus)
    words = Ragged(offsets_of(part.corpus.count(~punctuation)))
    before = np.arange(words.offsets[-1]) - words.per_word(words.offsets[:-1])
    chains = {"left": before, "right": (before + 2) % (words.per_word(words.lengths) + 1)}
    scores = {
        side: part.gold.accuracies(attach(heads, part.corpus, punctuation))
        for side, heads in chains.items()
    }
    side = max(scores, key=lambda side: scores[side]["all"] or 0)
    figures = " / ".join("-" if x is None else f"{x:.2f}" for x in scores[side].values())
    return (
        f"To compare with: the better chain, which attaches each word to the one on its {side}, "
        f"has {figures} on {split}"
    )


def _over_seeds(first: int, each_run: list[dict[str, Any]]) -> dict[str, Any]:
    means: dict[str, Accuracies] = {}
    deviations: dict[str, Accuracies] = {}
    for split in splits.SPLITS:
        for limit in each_run[0].get(split, ()):
            values = [run[split][limit] for run in each_run]
            is_scored = None not in values
            means.setdefault(split, {})[limit] = mean(values) if is_scored else None
            deviations.setdefault(split, {})[limit] = stdev(values) if is_scored else None
    seeds = {str(seed): run for seed, run in enumerate(each_run, first)}
    return each_run[0] | means | {"mean": means, "std": deviations, "seeds": seeds}
