"""The epoch loop."""

import logging
from collections.abc import Iterator
from itertools import pairwise
from math import isfinite
from statistics import fmean
from time import perf_counter

from dcrfae.core.errors import InputError
from dcrfae.core.progress import Progress
from dcrfae.learning.held_out import HeldOut
from dcrfae.learning.preparing import Learner
from dcrfae.models.base import Figures

log = logging.getLogger(__name__)


def train(
    learner: Learner,
    dev: HeldOut | None = None,
    first: int = 0,
    measures: bool = True,
    quiet: bool = False,
) -> Iterator[tuple[int, Figures]]:
    """Train, yielding each epoch's number and figures.

    Epoch 0 is the start, and takes in the earlier stages. `first` skips the epochs that a restored
    trainer has behind it. `measures` adds the share of changed arcs and the curves of `dev`, which
    take no part in training or in its time.
    """
    trainer = learner.trainer
    model, epochs = trainer.model, trainer.settings.epochs
    heads = model.parse(trainer.text) if first else None
    with Progress(
        total=epochs,
        initial=max(first - 1, 0),
        desc="training",
        unit="epoch",
        disable=quiet or None,
    ) as bar:
        for epoch in range(first, epochs + 1):
            if trainer.has_converged:
                log.info(f"converged after epoch {epoch - 1}")
                break
            began, figures = perf_counter(), {}
            if epoch:
                figures = {f"train/{k}": v for k, v in trainer.train_epoch(epoch).items()}
                _check_finite(figures, epoch)
            else:
                _start(learner)
            figures["time/seconds"] = [perf_counter() - began] * model.runs
            if measures:
                before, heads = heads, model.parse(trainer.text)
                if before is not None:
                    figures["train/arcs_changed"] = (heads != before).mean(1).tolist()
                if dev:
                    figures |= dev.curves(model)
            _show(bar, epoch, epochs, figures)
            yield epoch, figures
    trainer.review(model.parse(trainer.text) if heads is None else heads)


def _start(learner: Learner) -> None:
    """Train the earlier stages. Each, and then the run's own model, starts from the one before."""
    trainers = [*learner.earlier, learner.trainer]
    if learner.warm_start:
        learner.warm_start.apply(trainers[0])
    else:
        trainers[0].start(None)
    for number, (stage, following) in enumerate(pairwise(trainers), 1):
        log.info(f"stage {number}: {stage.settings.epochs} epochs of {stage.model.name}")
        for epoch in range(1, stage.settings.epochs + 1):
            _check_finite(stage.train_epoch(epoch), epoch)
            if stage.has_converged:
                log.info(f"stage {number}: converged after epoch {epoch}")
                break
        following.start(stage.model.posteriors)


def _check_finite(figures: Figures, epoch: int) -> None:
    if not all(isfinite(value) for values in figures.values() for value in values):
        raise InputError(
            f"training diverged in epoch {epoch}: its objective is not finite; "
            "lower lr, or any other setting that is huge"
        )


def _show(bar: Progress, epoch: int, epochs: int, figures: Figures) -> None:
    """A bar on a terminal, and a line an epoch in a log; with the mean over runs."""
    names = {
        "train/objective": "objective",
        "train/duality_gap": "duality gap",
        "dev/accuracy": "dev accuracy",
    }
    shown = ", ".join(
        f"{name} {fmean(figures[k]):.4g}" for k, name in names.items() if k in figures
    )
    if not bar.disable:
        bar.set_postfix_str(shown, refresh=False)
        bar.update(epoch - bar.n)
    elif shown:
        log.info("epoch %d/%d: %s", epoch, epochs, shown)
