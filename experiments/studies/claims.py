"""The paper's claims, each as a difference that is positive if the claim is true."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from dcrfae.scoring.tables import markdown
from studies.design import Design
from studies.ledger import Ledger
from studies.tables import PRIORS

Values = NDArray[np.float64]
_EARLY = 5  # epochs
# The paper's Table 2, for the four languages of the corpus function-head.
_PAPER = {
    "CRFAE": [49.86, 56.31, 34.66, 59.25],
    "DA": [53.69, 45.52, 35.71, 53.82],
    "WL": [52.65, 51.26, 60.69, 55.08],
    "FL": [54.04, 55.82, 49.65, 55.72],
}


@dataclass(frozen=True)
class Estimate:
    """A figure for each language, and the variance that the choice of seeds gives it."""

    value: Values
    variance: Values

    def __sub__(self, other: "Estimate") -> "Estimate":
        return Estimate(self.value - other.value, self.variance + other.variance)

    def interval(self) -> tuple[float, float]:
        """Student's 95% interval for the mean over languages.

        The spread between languages includes that of the seeds, but a few languages can agree by
        chance, so it counts as no less than the seeds' own.
        """
        count = len(self.value)
        variance = max(self.value.var(ddof=1), self.variance.mean())
        reach = stats.t.ppf(0.975, count - 1) * np.sqrt(variance / count)
        return float(self.value.mean() - reach), float(self.value.mean() + reach)

    def __str__(self) -> str:
        low, high = self.interval()
        return f"{self.value.mean():+.1f} ({low:+.1f} to {high:+.1f})"

    def verdict(self, is_decisive: bool = False) -> str:
        """A test `is_decisive` if it is strong enough that a claim which it does not show fails."""
        low, high = self.interval()
        if is_decisive:
            return "holds" if low > 0 else "fails"
        return "holds" if low > 0 else "is reversed" if high < 0 else "is not shown"


def mean(values: Values) -> Estimate:
    """Of `[languages, seeds]`."""
    return Estimate(values.mean(1), values.var(1, ddof=1) / values.shape[1])


def deviation(values: Values) -> Estimate:
    return Estimate(values.std(1, ddof=1), values.var(1, ddof=1) / (2 * values.shape[1] - 2))


Claims = Iterator[tuple[str, str, Estimate]]  # with how each is measured


def claims(design: Design, ledger: Ledger, studies: list[str]) -> str:
    """Those that the studies bear on, without the prior and with it."""
    rows: dict[tuple[str, str], list[str]] = {}
    for prior in PRIORS:
        for study in (study for study in _BY_STUDY if study in studies):
            for claim, measure, estimate in _BY_STUDY[study](design, ledger, prior):
                cells = rows.setdefault((claim, measure), ["", ""])
                cells[prior] = f"{estimate}: **{estimate.verdict()}**"
    heading = ["claim", "measured as", *PRIORS.values()]
    if design.corpus.name == "function-head":
        heading.append("the paper's own figures, no prior")
        for (claim, _), cells in rows.items():
            better, _, worse = claim.partition(" beats ")
            gains = np.subtract(_PAPER[better], _PAPER[worse]) if worse else None
            cells.append("" if gains is None else str(Estimate(gains, 0 * gains)))
    return markdown([heading, *([*claim, *cells] for claim, cells in rows.items())])


def _of_tables(design: Design, ledger: Ledger, prior: bool) -> Claims:
    def test(system: str, prior: bool = prior) -> Values:
        return ledger.values(design.tables(prior)[system], "test_le10")

    for better, worse in ("FL", "CRFAE"), ("WL", "CRFAE"), ("CRFAE", "DA"):
        difference = mean(test(better)) - mean(test(worse))
        yield f"{better} beats {worse}", f"test, {better} − {worse}", difference
    if prior:
        difference = deviation(test("FL", False)) - deviation(test("FL"))
        yield "the prior steadies FL", "test, SD of seeds, without − with", difference


def _of_mu(design: Design, ledger: Ledger, prior: bool) -> Claims:
    for variant in ("fl", "wl"):
        tuned, zero = (mean(ledger.dev(design.mu(prior)[variant, mu])) for mu in (None, 0))
        yield f"μ > 0 helps {variant.upper()}", "dev, tuned μ − 0", tuned - zero


def _of_p(design: Design, ledger: Ledger, prior: bool) -> Claims:
    by_p = {p: mean(ledger.dev(jobs)) for p, jobs in design.p(prior).items()}
    papers = by_p.pop(0.3)
    rival = max(by_p.values(), key=lambda estimate: estimate.value.mean())
    yield "p = 0.3 is best for FL", "dev, 0.3 − the best other", papers - rival


def _of_curves(design: Design, ledger: Ledger, prior: bool) -> Claims:
    curves = (ledger.values(jobs, "accuracy_by_epoch") for jobs in design.curves(prior).values())
    plain, noisy = (mean(own[..., -1] - own[..., : _EARLY + 1][..., -1]) for own in curves)
    yield (
        "FL keeps learning for longer",
        f"dev, gain after epoch {_EARLY}, FL − CRFAE",
        noisy - plain,
    )


_BY_STUDY = {"tables": _of_tables, "mu": _of_mu, "p": _of_p, "curves": _of_curves}
