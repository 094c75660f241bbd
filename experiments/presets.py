"""The presets for tagged text: their accuracy on test, what each part gives, and their seeds.

DCRFAE_DATA=data python experiments/presets.py ['studies=[ablation]']
"""

import hydra
import numpy as np
from omegaconf import DictConfig
from studies import published, tables
from studies.plan import CHAINS, Plan, carry_out


def accuracy(plan: Plan) -> None:
    ledger = plan.ledger
    for title, table in plan.settings["tables"].items():
        languages = table["languages"]
        presets = {
            name: plan.line(languages, "test", keys, plan.size["preset_seeds"])
            for name, keys in table["presets"].items()
        }
        rules = {name: plan.line(languages, "test", keys) for name, keys in table["rules"].items()}
        chains = {keys["model"]: plan.line(languages, "test", keys) for keys in CHAINS}
        plan.run(title, presets, rules, chains)

        rows = tables.short_and_all(ledger, presets | rules)
        for row, jobs in zip(rows, presets.values(), strict=False):
            spreads = (ledger.values(jobs, f"test_{k}").std(1, ddof=1) for k in ("le15", "all"))
            row.append(f"{np.max(list(spreads)):.2f}")
        better = (ledger.best(chains.values(), f"test_{k}") for k in ("le15", "all"))
        rows.append(tables.pairs("the better chain", *better))
        if [source.language for source in plan.sources(languages)] == published.LANGUAGES:
            rows += map(published.row, ("sibling neural DMV", "best of each cell"))
        heading = ["", *plan.heading(languages), "mean", "largest SD"]
        plan.write(title, (row + [""] * (len(heading) - len(row)) for row in (heading, *rows)))


def world(plan: Plan) -> None:
    """A row for each language, since there are many."""
    languages = plan.settings["world"]
    systems = {
        "`best`": {"preset": "best"},
        "`model=rules prior=strong`": {"model": "rules", "prior": "strong", "tags": "ud"},
    }
    lines = {name: plan.line(languages, "test", keys) for name, keys in systems.items()}
    chains = {keys["model"]: plan.line(languages, "test", keys) for keys in CHAINS}
    plan.run("world", lines, chains)
    columns = [plan.ledger.best([jobs], "test_all") for jobs in lines.values()]
    values = np.stack([*columns, plan.ledger.best(chains.values(), "test_all")], 1)
    rows = (
        [name, *(f"{value:.1f}" for value in own)]
        for name, own in zip(
            [*plan.heading(languages), "**mean**"], [*values, values.mean(0)], strict=True
        )
    )
    plan.write("world", [["", *systems, "the better chain"], *rows])


def ablation(plan: Plan) -> None:
    languages = plan.settings["chosen_on"]
    lines = {
        name: plan.line(languages, "dev", {"preset": "best"} | keys)
        for name, keys in plan.settings["ablation"].items()
    }
    plan.run("ablation", lines)
    values = {name: plan.ledger.values(jobs, "dev_le15")[:, 0] for name, jobs in lines.items()}
    whole = next(iter(values.values())).mean()
    rows = (
        [name, *(f"{v:.1f}" for v in (*own, own.mean())), f"{own.mean() - whole:+.1f}"]
        for name, own in values.items()
    )
    plan.write("ablation", [["", *plan.heading(languages), "mean", "change"], *rows])


def seeds(plan: Plan) -> None:
    lines = {
        name: plan.line(plan.settings["chosen_on"], "seeds", keys, plan.size["preset_seeds"])
        for name, keys in plan.settings["variance"].items()
    }
    plan.run("seeds", lines)
    rows = [
        ["", "a seed", "SD", "worst seed", "best seed", "the seed that agrees most", "ensemble"]
    ]
    for name, jobs in lines.items():
        each, agreed, together = (
            plan.ledger.values(jobs, column) for column in ("dev_le15", "agreement", "dev_ensemble")
        )
        chosen = np.take_along_axis(each, agreed.argmax(1, keepdims=True), 1)
        figures = each, each.std(1, ddof=1), each.min(1), each.max(1), chosen, together
        rows.append([name, *(f"{figure.mean():.1f}" for figure in figures)])
    plan.write("seeds", rows)


@hydra.main("conf", "presets", version_base="1.3")
def main(settings: DictConfig) -> None:
    carry_out(settings, accuracy, world, ablation, seeds)


if __name__ == "__main__":
    main()
