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
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.punctuation import attach
from dcrfae.pictures.diagram import diagrams
from dcrfae.pipeline.held_out import HeldOut, measuring
from dcrfae.pipeline.training import prepare
from dcrfae.pipeline.without_gold import figures_without_gold
from dcrfae.runs import splits
from dcrfae.runs.curves import Curves
from dcrfae.runs.folder import RunFolder, as_begun, check_free
from dcrfae.runs.sweeps import WITHOUT_GOLD
from dcrfae.scoring.accuracy import Accuracies
from dcrfae.steps.parsing.epochs import STEP, epochs_in
from dcrfae.steps.parsing.trainer import Figures

log = logging.getLogger(__name__)

_SHOWN = 6  # dev sentences in TensorBoard


_Point = tuple[str, int, dict[str, float]]  # a report of a user's step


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
    settings = as_begun(path, settings)
    corpora, points = splits.load(settings), list[_Point]()
    text, annotated = corpora.pop("train"), corpora.pop("annotated", None)
    related = corpora.pop("related", None)
    training = prepare(
        text, settings, typed, folders, job, annotated, lambda *point: points.append(point), related
    )
    if text.sources[:1] == [synthetic.source("train")]:
        log.info("No language given: training on a small synthetic corpus. Try +lang=basque.")
    splits.warn_of_unused_data_keys(settings, typed)
    held_out = {
        split: HeldOut(corpus, training.so_far())
        for split, corpus in corpora.items()
        if splits.has_trees(corpus)
    }
    for split, corpus in corpora.items():
        log.info(f"Read {len(corpus):,} {split} sentences")
    folder = RunFolder(path, training)
    with folder.locked():
        history = folder.restore()
        if history is None:
            metrics = _earlier_metrics(path, held_out)
        else:
            if epochs := epochs_in(history):
                log.info(f"Resuming after epoch {epochs - 1}")
            elif history:
                log.info(f"Resuming after step {history[-1][STEP][0]} of the network")
            folder.begin(history)
            metrics = _train(folder, history, held_out, points, corpora.get("dev"))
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
    folder: RunFolder,
    history: list[Figures],
    held_out: dict[str, HeldOut],
    points: list[_Point],
    unseen: Corpus | None,
) -> dict[str, Any]:
    """Train, save the models, and only then score them. `unseen` is dev, with or without trees."""
    training, dev = folder.training, held_out.get("dev")
    settings, model = training.settings, training.trees.trainer.model
    boards = [Curves(run.path, run.training.settings) for run in folder.runs]

    def draw(number: int) -> None:
        for run, curves in enumerate(boards):
            curves.add_report(epochs_in(history[:number]), history[number], run)

    for number in range(len(history)):
        draw(number)
    measure = measuring(training.so_far(), dev.corpus if dev else None, training.data.annotated)
    for figures in training.trees.reports(history.copy(), measure):
        history.append(figures)
        folder.save_checkpoint(history)
        draw(len(history) - 1)

    without_gold = figures_without_gold(training, unseen)
    chosen = int(np.argmax([own.get("agreement", 0) for own in without_gold]))
    folder.save_models(chosen)
    scored = {split: part.accuracies() for split, part in held_out.items()}
    results = [{split: runs[run] for split, runs in scored.items()} for run in range(model.runs)]
    for run, curves in enumerate(boards):
        curves.add_theta(settings.epochs, model.summary(run, training.trees.classifier.inventory))
        curves.add_results(settings.epochs, results[run])
        for _, done, values in points:
            curves.add_points(done, values)
    if dev:
        short = dev.short()
        longest = np.argsort(-short.gold.sentences.lengths, kind="stable")[:_SHOWN]
        shown = HeldOut(short.corpus.select(longest), short.parser)
        for curves, heads in zip(boards, shown.heads(), strict=True):
            curves.add_parses(settings.epochs, diagrams(shown.corpus, heads, shown.gold))

    shared: dict[str, Any] = {"train_seconds": sum(f["time/seconds"][0] for f in history)}
    if held_out:
        shared["scored_on"] = _digests(held_out)
    each_run = [
        result | without_gold[run] | _of_network(history, run) | shared
        for run, result in enumerate(results)
    ]
    metrics = each_run[0]
    if model.runs > 1:
        metrics = _over_seeds(settings.seed, each_run)
        metrics["chosen_seed"] = settings.seed + chosen
    folder.finish(metrics, each_run)
    return metrics


def _of_network(history: list[Figures], run: int) -> dict[str, Any]:
    """Give the network's last loss and, if there was no dev set, the scores on its annotation."""
    rounds = [figures for figures in history if STEP in figures]
    if not rounds:
        return {}
    own = {"steps": rounds[-1][STEP][run], "loss": rounds[-1]["network/loss"][run]}
    scores = (name for name in history[-1] if name.startswith("annotated/"))
    return {"network": own | {name.replace("/", "_"): history[-1][name][run] for name in scores}}


def _better_chain(held_out: dict[str, HeldOut]) -> str | None:
    """Score the better chain on the test sentences, or else on dev."""
    if not held_out:
        return None
    split, part = list(held_out.items())[-1]
    punctuation = part.universal.punctuation(part.corpus)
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
    others = {
        name: mean(run[name] for run in each_run) for name in WITHOUT_GOLD if name in each_run[0]
    }
    others["collapsed"] = any(run["collapsed"] for run in each_run)
    return each_run[0] | means | others | {"mean": means, "std": deviations, "seeds": seeds}
