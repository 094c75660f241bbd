"""The loop over a trainer's epochs."""

import logging
from collections.abc import Callable, Iterator, Sequence
from math import isfinite
from statistics import fmean
from time import perf_counter

from dcrfae.core.errors import InputError
from dcrfae.core.progress import Progress
from dcrfae.steps.parsing.trainer import Figures, Trainer

log = logging.getLogger(__name__)

Measure = Callable[[], Figures]  # scores the model as it stands; this takes no part in training

STEP = "step"  # only a report from the network's loop has this figure; any other ends an epoch

_SHOWN = {
    "network/loss": "loss",
    "train/objective": "objective",
    "train/duality_gap": "duality gap",
    "held_out/las": "held-out LAS",
    "dev/accuracy": "dev accuracy",
    "dev/las": "dev LAS",
    "dev/upos": "dev UPOS",
}


def epochs_in(history: Sequence[Figures]) -> int:
    """Count the epochs that these reports have ended, the start included."""
    return sum(STEP not in figures for figures in history)


def train_epochs(
    trainer: Trainer, start: Callable[[], None], first: int, measure: Measure | None, quiet: bool
) -> Iterator[Figures]:
    """Train from the `first` epoch on, and yield the figures of each. Epoch 0 is the `start`."""
    model, epochs = trainer.model, trainer.settings.epochs
    heads = model.parse(trainer.text) if first else None
    initial = max(first - 1, 0)
    with Progress(
        total=epochs, initial=initial, desc="training", unit="epoch", disable=quiet or None
    ) as bar:
        for epoch in range(first, epochs + 1):
            if trainer.has_converged:
                log.info(f"converged after epoch {epoch - 1}")
                break
            began, figures = perf_counter(), {}
            if epoch:
                figures = {f"train/{k}": v for k, v in trainer.train_epoch(epoch).items()}
                check_finite(figures, epoch)
            else:
                start()
            figures["time/seconds"] = [perf_counter() - began] * model.runs
            if measure:
                before, heads = heads, model.parse(trainer.text)
                if before is not None:
                    figures["train/arcs_changed"] = (heads != before).mean(1).tolist()
                figures |= measure()
            if not bar.disable:
                bar.set_postfix_str(shown(figures), refresh=False)
                bar.update(epoch - bar.n)
            elif shown(figures):
                log.info(f"epoch {epoch}/{epochs}: {shown(figures)}")
            yield figures
    trainer.review(model.parse(trainer.text) if heads is None else heads)


def check_finite(figures: Figures, epoch: int) -> None:
    if not all(isfinite(value) for values in figures.values() for value in values):
        raise InputError(
            f"training diverged in epoch {epoch}: its objective is not finite; "
            "lower lr, or any other setting that is huge"
        )


def shown(figures: Figures) -> str:
    """Write the main figures for a progress bar or a log, each as its mean over the runs."""
    return ", ".join(
        f"{name} {fmean(figures[k]):.4g}" for k, name in _SHOWN.items() if k in figures
    )
