"""Parsing without gold tags: the poster's experiments, and the preset for plain text.

DCRFAE_DATA=data python experiments/classes.py ['studies=[poster,embedding]']
"""

import hydra
import numpy as np
from omegaconf import DictConfig
from studies import poster, tables
from studies.jobs import Job, load
from studies.plan import CHAINS, Plan, carry_out

RAW = {"preset": "raw"}


def raw(plan: Plan) -> None:
    ledger, seeds = plan.ledger, plan.size["preset_seeds"]
    for title, languages in plan.settings["languages"].items():
        lines = {
            "`+preset=raw`": plan.line(languages, "test", RAW, seeds),
            "with a word list": plan.line(languages, "test", RAW, seeds, word_list=True),
        }
        chains = {keys["model"]: plan.line(languages, "test", keys) for keys in CHAINS}
        plan.run(title, lines, chains)
        rows = tables.short_and_all(ledger, lines, "le10")
        better = (ledger.best(chains.values(), f"test_{limit}") for limit in ("le10", "all"))
        heading = ["", *plan.heading(languages), "mean"]
        plan.write(title, [heading, *rows, tables.pairs("the better chain", *better)])


def learning_curve(plan: Plan) -> None:
    """A language that has too few tokens gets an empty cell."""
    languages = [name for names in plan.settings["languages"].values() for name in names]
    lines = {n: plan.line(languages, "test", RAW, tokens=n) for n in plan.size["tokens"]}

    def has_enough(job: Job) -> bool:
        training = load(job.source, "train")
        return training is not None and len(training.forms) >= (job.tokens or 0)

    def cell(job: Job) -> str:
        figures = (plan.ledger.values([job], f"test_{limit}") for limit in ("le10", "all"))
        return " / ".join(f"{np.mean(figure):.1f}" for figure in figures) if has_enough(job) else ""

    plan.run("learning curve", {n: list(filter(has_enough, jobs)) for n, jobs in lines.items()})
    rows = ([f"{tokens:,}", *map(cell, jobs)] for tokens, jobs in lines.items())
    plan.write("learning curve", [["tokens", *plan.heading(languages)], *rows])


def embedding(plan: Plan) -> None:
    languages = plan.settings["languages"]["raw"]
    keys = RAW | {"tags": "embedding", "tags.classes": 30}
    lines = {
        name.split("/")[-1]: plan.line(languages, "test", keys | {"tags.encoder": name})
        for name in plan.settings["encoders"]
    }
    plan.run("embedding", lines)
    rows = tables.short_and_all(plan.ledger, lines, "le10")
    plan.write("embedding", [["", *plan.heading(languages), "mean"], *rows])


@hydra.main("conf", "classes", version_base="1.3")
def main(settings: DictConfig) -> None:
    carry_out(settings, raw, learning_curve, poster.poster, embedding)


if __name__ == "__main__":
    main()
