"""The epoch loop."""

import logging
from collections.abc import Callable, Iterator, Sequence
from math import isfinite
from statistics import fmean
from time import perf_counter

import torch
from tqdm.auto import tqdm

from dcrfae.errors import InputError
from dcrfae.models.base import Figures, Posteriors, Trainer
from dcrfae.models.harmonic import harmonic_counts

log = logging.getLogger(__name__)


def train(
    trainer: Trainer,
    earlier: Sequence[Trainer] = (),
    first: int = 0,
    assess: Callable[[], Figures] | None = None,
    quiet: bool = False,
) -> Iterator[tuple[int, Figures]]:
    """Train, yielding each epoch's number and figures.

    Epoch 0 is the start, and takes in the `earlier` stages. `first` skips the epochs that a
    restored trainer has behind it. `assess` gives further figures, which take no part in training
    or in its time; without it, the share of changed arcs is not measured either.
    """
    model, epochs = trainer.model, trainer.settings.epochs
    heads = model.parse(trainer.text) if first else None
    with tqdm(
        total=epochs,
        initial=max(first - 1, 0),
        desc="training",
        unit="epoch",
        disable=quiet or None,
    ) as bar:
        for epoch in range(first, epochs + 1):
            began, figures = perf_counter(), {}
            if epoch:
                figures = {f"train/{k}": v for k, v in trainer.train_epoch(epoch).items()}
                _check_finite(figures, epoch)
            else:
                trainer.start(_posteriors(earlier))
            figures["time/seconds"] = [perf_counter() - began] * model.runs
            if assess:
                before, heads = heads, model.parse(trainer.text)
                if before is not None:
                    figures["train/arcs_changed"] = (heads != before).mean(1).tolist()
                figures |= assess()
            _show(bar, epoch, epochs, figures)
            yield epoch, figures
    trainer.review(model.parse(trainer.text) if heads is None else heads)


def _posteriors(stages: Sequence[Trainer]) -> Posteriors:
    posteriors: Posteriors = harmonic_counts
    for number, stage in enumerate(stages, 1):
        log.info(f"stage {number}: {stage.settings.epochs} epochs of {stage.model.name}")
        stage.start(posteriors)
        for epoch in range(stage.settings.epochs):
            _check_finite(stage.train_epoch(epoch + 1), epoch + 1)
        posteriors = torch.no_grad()(stage.model.posteriors)
    return posteriors


def _check_finite(figures: Figures, epoch: int) -> None:
    if not all(isfinite(value) for values in figures.values() for value in values):
        raise InputError(
            f"training diverged in epoch {epoch}: its objective is not finite; "
            "lower lr, or any other setting that is huge"
        )


def _show(bar: tqdm, epoch: int, epochs: int, figures: Figures) -> None:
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
