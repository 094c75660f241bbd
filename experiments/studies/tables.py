"""The paper's tables, from the ledger."""

import numpy as np
from numpy.typing import NDArray

from dcrfae import config
from dcrfae.scoring.tables import markdown
from dcrfae.word_classes.classifier import Classifier
from studies.design import OPEN_POINTS, VARIANTS, Design, Lines
from studies.jobs import load
from studies.ledger import Ledger
from studies.pages import spread

# Means of the paper's Tables 2 and 3 over a corpus's languages: on test sentences of at most 10
# words and on all, without the prior and then with it.
PAPER = {
    "function-head": {
        "DMV": ("42.9 / 33.3", ""),
        "neural DMV": ("45.6 / 36.7", ""),
        "Convex-MST": ("37.4 / 34.2", "47.1 / 41.3"),
        "CRFAE": ("50.0 / 40.3", "58.2 / 46.4"),
        "DA": ("47.2 / 37.0", "57.5 / 45.2"),
        "WL": ("54.9 / 43.8", "57.3 / 47.0"),
        "FL": ("53.8 / 43.7", "57.0 / 47.6"),
    },
}
PRIORS = {False: "no prior", True: "prior"}
LENGTHS = {"le10": "at most 10 words", "all": "all sentences"}


def names(design: Design) -> list[str]:
    return [s.language.capitalize().replace("Wsj-", "WSJ ") for s in design.sources]


def data(design: Design) -> str:
    rows = [["", "training sentences of at most 10 words", "dev", "test", "tags"]]
    for name, source in zip(names(design), design.sources, strict=True):
        training, *others = (load(source, split) for split in ("train", "dev", "test"))
        assert training is not None
        tags = config.compose(**design.keys(source.language)).tags
        text = Classifier.fit(training, tags).classify(training).text
        text = text.select(np.flatnonzero((text.lengths >= 1) & (text.lengths <= 10)))
        counts = len(text), *(len(part or ()) for part in others), len(np.unique(text.classes))
        rows.append([name, *(f"{count:,}" for count in counts)])
    return markdown(rows)


def accuracy(design: Design, ledger: Ledger, prior: bool) -> str:
    parts = []
    small = [number for number, source in enumerate(design.sources) if source.is_small]
    for limit, title in LENGTHS.items():
        extra = small if limit == "le10" else []
        rows = [
            [title, *names(design), "mean", *(f"{names(design)[i]}, every split" for i in extra)]
        ]
        for system, jobs in design.tables(prior).items():
            values = ledger.values(jobs, f"test_{limit}")
            every = list(map(spread, ledger.values(jobs, "every_le10")[extra]))
            if jobs[0].settings.get("model") == "supervised":  # it has trained on their trees
                every = [""] * len(every)
            rows.append([system, *map(spread, values), f"**{values.mean():.1f}**", *every])
        parts.append(markdown(rows))
    return "\n\n".join(parts)


def means(design: Design, ledger: Ledger) -> str:
    """Tables 2 and 3 in short, beside the paper's."""
    lines, paper = [design.tables(prior) for prior in PRIORS], PAPER.get(design.corpus.name, {})
    rows = [["", *PRIORS.values(), *(f"paper, {title}" for title in PRIORS.values() if paper)]]
    for system in ("DMV", "neural DMV", "Convex-MST", *VARIANTS):
        if system in lines[0]:
            cells = (
                row[-1]
                for part in lines
                for row in short_and_all(ledger, {"": part[system]}, "le10")
            )
            rows.append([system, *cells, *(paper[system] if paper else ())])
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


def readings(design: Design, ledger: Ledger) -> str:
    lines, variants = design.readings(prior=False), ("crfae", "fl", "wl")
    means = {key: f"{ledger.dev(jobs).mean():.1f}" for key, jobs in lines.items()}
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
