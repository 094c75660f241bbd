"""The paper's claims, each as a difference by language."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from dcrfae.scoring.tables import markdown
from studies.design import Design
from studies.jobs import Job
from studies.ledger import Ledger
from studies.tables import PRIORS

Differences = NDArray[np.float64]
_EARLY = 5  # epochs


def interval(differences: Differences) -> tuple[float, float]:
    """Student's 95% interval for their mean."""
    reach = stats.t.ppf(0.975, len(differences) - 1) * stats.sem(differences)
    return float(differences.mean() - reach), float(differences.mean() + reach)


def claims(design: Design, ledger: Ledger) -> str:
    rows = [["claim", "measured as", "", "difference", "95% interval", "here"]]
    for claim, measure, prior, differences in sorted(_all(design, ledger), key=lambda c: c[0]):
        low, high = interval(differences)
        verdict = "holds" if low > 0 else "is reversed" if high < 0 else "is not shown"
        if claim.endswith("does not beat CRFAE"):
            verdict = "is reversed" if low > 0 else "holds"
        figures = f"{differences.mean():+.1f}", f"{low:+.1f} to {high:+.1f}"
        rows.append([claim[2:], measure, prior, *figures, verdict])
    return markdown(rows)


def _all(design: Design, ledger: Ledger) -> Iterator[tuple[str, str, str, Differences]]:
    """A claim starts with its place in the table."""

    def mean(jobs: list[Job], column: str = "dev_le10") -> Differences:
        return np.asarray(ledger.values(jobs, column).mean(1))

    deviations = {}
    for prior, title in PRIORS.items():
        test = {s: ledger.values(jobs, "test_le10") for s, jobs in design.tables(prior).items()}
        deviations[prior] = np.mean([test[s].std(1, ddof=1) for s in ("DA", "WL", "FL")], 0)
        for system, claim in (
            ("FL", "1 FL beats"),
            ("WL", "2 WL beats"),
            ("DA", "3 DA does not beat"),
        ):
            difference = test[system].mean(1) - test["CRFAE"].mean(1)
            yield f"{claim} CRFAE", f"test, {system} − CRFAE", title, difference

        lines = design.mu(prior)
        for variant in ("fl", "wl"):
            difference = mean(lines[variant, None]) - mean(lines[variant, 0])
            yield "4 μ > 0 helps", f"dev, {variant.upper()}, tuned μ − μ = 0", title, difference

        by_p = {p: mean(design.p(prior)[None, p]) for p in design.size.p}
        rival = max(set(by_p) - {0.3}, key=lambda p: by_p[p].mean())
        measure = f"dev, FL, p = 0.3 − the best other, {rival}"
        yield "5 p = 0.3 is best", measure, title, by_p[0.3] - by_p[rival]

        plain, noisy = (mean(jobs, "accuracy_by_epoch") for jobs in design.curves(prior).values())
        lead = noisy - plain
        later = lead[:, -1] - lead[:, : _EARLY + 1][:, -1]
        measure = f"dev, gain after epoch {_EARLY}, FL − CRFAE"
        yield "7 corruption escapes early convergence", measure, title, later
    measure = "test, standard deviation of DA, WL and FL, without − with"
    yield "6 the prior lowers variance", measure, "", deviations[False] - deviations[True]
