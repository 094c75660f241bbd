"""How well the figures that need no gold trees would choose μ and p."""

from itertools import product

import numpy as np

from studies import claims
from studies.many_languages import STYLES, Languages
from studies.plan import Plan

_FIGURES = {  # the ledger's column, and whether its highest value is chosen
    "the highest held-out likelihood": ("held_out_likelihood", 1),
    "the highest agreement of seeds": ("agreement", 1),
    "the shortest arcs": ("arc_length", -1),
    "the lowest training objective": ("objective", -1),
}


def choosing(plan: Plan) -> None:
    """Each figure picks one cell of a grid for each judged language."""
    languages, grid = Languages(plan), plan.settings["choosing"]
    tuned = languages.tuned["FL"]
    defaults = {key: plan.settings["search"][key][0] for key in ("mu", "p")}
    lines = [languages.jobs("test", tuned, grid["seeds"])]
    for values in product(grid["mu"], grid["p"]):
        cell = dict(zip(defaults, values, strict=True))
        keys = {k: v for k, v in (tuned | cell).items() if v != defaults.get(k)}
        lines.append(languages.jobs("test", keys, grid["seeds"]))
    plan.run("choosing", dict(enumerate(lines)))

    # All are [cells, languages], and the first cell is the tuned one.
    accuracy = np.array(
        [np.mean([languages.accuracy(jobs, s).mean(1) for s in STYLES], 0) for jobs in lines]
    )
    figures = {
        column: np.array([plan.ledger.values(jobs, column).mean(1) for jobs in lines])
        for column, _ in _FIGURES.values()
    }
    each = np.arange(accuracy.shape[1])
    picked = {
        name: accuracy[1 + (sign * figures[column][1:]).argmax(0), each]
        for name, (column, sign) in _FIGURES.items()
    }
    picked |= {"chance": accuracy[1:].mean(0), "the gold trees themselves": accuracy[1:].max(0)}
    rows = [["μ and p are chosen by", "gain over the tuned setting"]]
    for name, values in picked.items():
        rows.append([name, str(claims.Estimate(values - accuracy[0], np.zeros(len(each))))])
    plan.write("choosing", rows, "research/runs.md")
