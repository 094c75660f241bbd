"""The experiments of Spitkovsky et al. (2011): one DMV, on each way of grouping words."""

from dataclasses import replace
from typing import Any

from dcrfae.pictures import plots
from studies.jobs import Job, Scope
from studies.plan import Plan

_SIZED = ("lexical_partial", "brown", "clark", "untagger")
_REMAPPINGS = ("most_frequent", "most_frequent_pair", "union_all")
_PRIORS = {"no prior": "none", "prior=leaves": "leaves"}
_TABLE = {
    "gold tags": "gold",
    "each word's commonest gold tag": "most_frequent",
    "one induced class a word (`clark`)": "clark",
    "context-sensitive classes (`untagger`)": "untagger",
    "a class for each word": "lexical_full",
}
_TABLE_CLASSES = 50


def poster(plan: Plan) -> None:
    _plot(plan)
    heading, rows = plan.heading(plan.settings["poster"]), []
    for title, prior in _PRIORS.items():
        lines = {n: _line(plan, "test", prior, s, _TABLE_CLASSES) for n, s in _TABLE.items()}
        plan.run(f"table, {title}", lines)
        for name, jobs in lines.items():
            values = plan.ledger.values(jobs, "test_all")[:, 0]
            rows.append([title, name, *(f"{value:.1f}" for value in (*values, values.mean()))])
    plan.write("poster", [["", "", *heading, "mean"], *rows])


def _plot(plan: Plan) -> None:
    sizes = dict.fromkeys(_SIZED, plan.size["classes"])
    sizes |= {scheme: [0] for scheme in ("gold", *_REMAPPINGS, "lexical_none", "lexical_full")}
    heading = plan.heading(plan.settings["poster"])
    titles = [f"{language}, {title}" for title in _PRIORS for language in heading]
    figure, panels = plots.panels(titles, "classes", "accuracy (%)", columns=len(heading))
    for row, (title, prior) in enumerate(_PRIORS.items()):
        lines = {(s, n): _line(plan, "dev", prior, s, n) for s in sizes for n in sizes[s]}
        plan.run(f"plot, {title}", lines)
        for column, axes in enumerate(panels[row * len(heading) :][: len(heading)]):
            axes.set_xscale("log")
            for scheme, counts in sizes.items():
                jobs = [lines[scheme, count][column] for count in counts]
                x, y = (plan.ledger.values(jobs, name) for name in ("classes", "dev_le15"))
                plots.line(axes, scheme, dict(zip(x[:, 0], y, strict=True)))
    plots.save(figure, plan.docs / "figures/classes.png")


def _line(plan: Plan, scope: Scope, prior: str, scheme: str, classes: int) -> list[Job]:
    """Gold tags are the Penn tags where there are such, and else the universal ones."""

    def tags(job: Job) -> dict[str, Any]:
        gold = "xpos" if job.source.corpus == "wsj-sample" else "upos"
        keys = {"tags": gold if scheme == "gold" else scheme}
        keys |= {"tags.gold": gold} if scheme in _REMAPPINGS else {}
        return keys | ({"tags.classes": classes} if scheme in _SIZED else {})

    keys = {"model": "dmv", "prior": prior, "data.max_length": 15}
    jobs = plan.line(plan.settings["poster"], scope, keys)
    return [replace(job, settings={**job.settings, **tags(job)}) for job in jobs]
