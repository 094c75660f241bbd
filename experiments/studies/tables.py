"""The paper's tables, from the ledger."""

import numpy as np
from numpy.typing import NDArray

from dcrfae import config
from dcrfae.classes.classifier import Classifier
from dcrfae.scoring.tables import markdown
from studies.design import OPEN_POINTS, Design, Lines
from studies.jobs import load
from studies.ledger import Ledger
from studies.pages import spread

# Means of eight languages in the paper's Tables 2 and 3, by prior: at most 10 words, and all.
PAPER = {
    False: {
        "DMV": (38.4, 30.7),
        "neural DMV": (43.0, 35.1),
        "Convex-MST": (37.1, 33.1),
        "CRFAE": (46.6, 38.9),
        "DA": (45.3, 37.3),
        "WL": (51.9, 41.5),
        "FL": (52.7, 43.9),
    },
    True: {
        "Convex-MST": (49.2, 42.4),
        "CRFAE": (56.5, 46.8),
        "DA": (55.8, 45.3),
        "WL": (57.5, 47.8),
        "FL": (58.2, 49.8),
    },
}
PRIORS = {False: "no prior", True: "prior"}
LENGTHS = {"le10": "at most 10 words", "all": "all sentences"}


def names(design: Design) -> list[str]:
    return [source.language.capitalize() for source in design.sources]


def data(design: Design) -> str:
    rows = [["", "training sentences of at most 10 words", "dev", "test", "tags"]]
    for name, source in zip(names(design), design.sources, strict=True):
        training, *others = (load(source, split) for split in ("train", "dev", "test"))
        assert training is not None
        text = (
            Classifier.fit(training, config.compose(tags=design.corpus.tags).tags)
            .classify(training)
            .text
        )
        text = text.select(np.flatnonzero((text.lengths >= 1) & (text.lengths <= 10)))
        counts = len(text), *(len(part or ()) for part in others), len(np.unique(text.classes))
        rows.append([name, *(f"{count:,}" for count in counts)])
    return markdown(rows)


def accuracy(design: Design, ledger: Ledger, prior: bool) -> str:
    parts = []
    for number, (limit, title) in enumerate(LENGTHS.items()):
        rows = [[title, *names(design), "mean", "paper"]]
        for system, jobs in design.tables(prior).items():
            values = ledger.values(jobs, f"test_{limit}")
            paper = str(PAPER[prior][system][number]) if system in PAPER[prior] else ""
            rows.append([system, *map(spread, values), f"**{values.mean():.1f}**", paper])
        parts.append(markdown(rows))
    return "\n\n".join(parts)


def one_language(design: Design, ledger: Ledger) -> str:
    """Tables 2 and 3 side by side."""
    lines = {prior: design.tables(prior) for prior in PRIORS}
    rows = [["", *(f"{p}, {length}" for p in PRIORS.values() for length in LENGTHS.values())]]
    for system in {**lines[False], **lines[True]}:
        cells = (
            spread(ledger.values(part[system], f"test_{limit}")[0]) if system in part else ""
            for part in lines.values()
            for limit in LENGTHS
        )
        rows.append([system, *cells])
    return markdown(rows)


def head_scores(design: Design, ledger: Ledger) -> str:
    rows = [["nouns / verbs", *names(design), "mean"]]
    for prior, title in PRIORS.items():
        for system in ("CRFAE", "WL", "FL"):
            jobs = design.tables(prior)[system]
            scores = np.stack([ledger.values(jobs, f"{t}_f1").mean(1) for t in ("noun", "verb")], 1)
            cells = (f"{noun:.1f} / {verb:.1f}" for noun, verb in (*scores, scores.mean(0)))
            rows.append([f"{system}, {title}", *cells])
    return markdown(rows)


def regularizer(design: Design, ledger: Ledger) -> str:
    columns = {
        f"{variant.upper()}, {title}": {
            name: ledger.values(jobs, "dev_le10").mean()
            for (of, name), jobs in design.regularizer(prior).items()
            if of == variant
        }
        for variant in ("wl", "fl")
        for prior, title in PRIORS.items()
    }
    rows = [["", *columns, "mean"]]
    for name in next(iter(columns.values())):
        values = [column[name] for column in columns.values()]
        rows.append([name, *(f"{value:.1f}" for value in (*values, np.mean(values)))])
    return markdown(rows)


def open_points(design: Design, ledger: Ledger) -> str:
    lines, variants = design.open_points(prior=False), ("crfae", "fl", "wl")
    means = {key: f"{ledger.values(jobs, 'dev_le10').mean():.1f}" for key, jobs in lines.items()}
    rows = ([name, *(means.get((name, v), "") for v in variants)] for name in OPEN_POINTS)
    return markdown([["", *map(str.upper, variants)], *rows])


def short_and_all(ledger: Ledger, lines: Lines, short: str = "le15") -> list[list[str]]:
    """Rows of test accuracy as "short sentences / all", by language and then their mean."""
    return [
        pairs(name, *(ledger.values(jobs, f"test_{limit}").mean(1) for limit in (short, "all")))
        for name, jobs in lines.items()
    ]


def pairs(name: str, *columns: NDArray[np.float64]) -> list[str]:
    both = np.stack(columns, 1)
    return [name, *(f"{first:.1f} / {second:.1f}" for first, second in (*both, both.mean(0)))]
