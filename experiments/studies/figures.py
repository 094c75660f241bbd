"""The paper's Figures 2 to 7, from the ledger. All show the dev sentences that are tuned on."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from dcrfae.pictures import plots
from studies.design import Design
from studies.ledger import Ledger
from studies.tables import PRIORS, names

_ACCURACY = "accuracy (%)"

Curves = Mapping[str, Mapping[Any, np.ndarray]]  # by label and x: `[languages, seeds]`


def over_mu(design: Design, ledger: Ledger, folder: Path) -> None:
    lines = {title: design.mu(prior) for prior, title in PRIORS.items()}
    for number, variant in ((2, "wl"), (3, "fl")):
        figure, panels = plots.panels([f"{variant.upper()}, {t}" for t in lines], "", _ACCURACY)
        figure.set_figwidth(11)
        for axes, part in zip(panels, lines.values(), strict=True):
            axes.tick_params("x", rotation=45)
            for label, mu in (("μ = 0", 0), ("tuned μ", None)):
                values = ledger.dev(part[variant, mu])
                plots.line(axes, label, dict(zip(names(design), values, strict=True)))
        plots.save(figure, folder / f"{design.corpus.name}-{number}.png")
    curves = {
        title: {mu: ledger.dev(part["fl", mu]) for mu in design.size.mu}
        for title, part in lines.items()
    }
    _by_language(design, folder, 4, curves, "μ", _ACCURACY)


def over_p(design: Design, ledger: Ledger, folder: Path) -> None:
    curves = {
        title: {p: ledger.dev(jobs) for p, jobs in design.p(prior).items()}
        for prior, title in PRIORS.items()
    }
    _by_language(design, folder, 5, curves, "p", _ACCURACY)


def over_epochs(design: Design, ledger: Ledger, folder: Path) -> None:
    for number, column, y in (
        (6, "accuracy_by_epoch", _ACCURACY),
        (7, "loss_by_epoch", "negative Viterbi log-likelihood"),
    ):
        curves = {
            f"{system}, {title}": dict(enumerate(np.moveaxis(ledger.values(jobs, column), -1, 0)))
            for prior, title in PRIORS.items()
            for system, jobs in design.curves(prior).items()
        }
        _by_language(design, folder, number, curves, "epoch", y)


def _by_language(design: Design, folder: Path, number: int, curves: Curves, x: str, y: str) -> None:
    figure, panels = plots.panels(names(design), x, y)
    for language, axes in enumerate(panels):
        for label, points in curves.items():
            plots.line(axes, label, {at: values[language] for at, values in points.items()})
    plots.save(figure, folder / f"{design.corpus.name}-{number}.png")
