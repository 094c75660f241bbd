"""The poster's parser: on gold tags, on classes from much text, and its constraints elsewhere.

DCRFAE_DATA=data python experiments/poster.py nltk_data=FOLDER ['studies=[gold_tags]']
"""

from pathlib import Path
from typing import Any

import hydra
from omegaconf import DictConfig
from studies.jobs import Job
from studies.plan import Plan, carry_out
from studies.text_jobs import TextJob, run_text_jobs

from dcrfae.pictures import plots

Keys = dict[str, Any]

PAGE = "research/poster.md"
WSJ = ["wsj-sample"]
POSTER: Keys = {"preset": "poster"}
SOFT = POSTER | {"em": "soft", "epochs": 15}
_PLAIN = POSTER | {"model.lexicalize": 0}


def first_stage(**keys: Any) -> Keys:
    return {"stages": [{"model": "viterbi_dmv", "data": {"max_length": 15}} | keys]}


_GOLD: dict[str, Keys] = {
    "`model=dmv`, on at most 15 words": {"model": "dmv", "tags": "xpos", "data.max_length": 15},
    "two stages of Viterbi EM": _PLAIN
    | {"constraint.training": "none", "constraint.parsing": "none"},
    "with loose in training": _PLAIN | {"constraint.parsing": "none"},
    "and sprawl in parsing": _PLAIN,
    "and frequent words: `+preset=poster`": POSTER,
    "`+preset=poster em=soft epochs=15`": SOFT,
    "the preset, with a first stage of at most 10 words": POSTER
    | first_stage(data={"max_length": 10}),
    "the preset, with a first stage of at most 20 words": POSTER
    | first_stage(data={"max_length": 20}),
    "the preset, with each word's commonest gold tag": POSTER
    | {"tags": "most_frequent", "tags.gold": "xpos"},
}
_PUBLISHED = ["", "52.0", "55.6", "57.4", "58.4", "", "", "", ""]

_LIGHT = SOFT | first_stage(**{"model.smoothing": 0.1})
_INDUCED = {  # the scheme, the parser's keys, and whether it learns from the further text
    "clark": ("clark", POSTER, False),
    "untagger": ("untagger", POSTER, False),
    "untagger, soft EM and less smoothing": ("untagger", _LIGHT, False),
    "untagger, and the parser reads the text": ("untagger", POSTER, True),
}

_MODELS: dict[str, Keys] = {
    "`model=dmv`": {"model": "dmv", "data.max_length": 15},
    "`variant=fl`": {"variant": "fl"},
    "`+preset=best`": {"preset": "best"},
    "`+preset=raw`": {"preset": "raw"},
}
_CONSTRAINTS = [
    {},
    {"constraint.parsing": "sprawl"},
    {"constraint.training": "loose", "constraint.parsing": "sprawl"},
]


def dev_and_test(plan: Plan, job: Job) -> list[str]:
    return [f"{plan.ledger.values([job], f'{split}_all').mean():.1f}" for split in ("dev", "test")]


def gold_tags(plan: Plan) -> None:
    lines = {name: plan.line(WSJ, "test", keys) for name, keys in _GOLD.items()}
    plan.run("gold tags", lines)
    rows = (
        [name, *dev_and_test(plan, job), published]
        for (name, [job]), published in zip(lines.items(), _PUBLISHED, strict=True)
    )
    plan.write("gold tags", [["", "dev", "test", "published"], *rows], PAGE)


def induced_classes(plan: Plan) -> None:
    """Only the largest amount of text is scored on test."""
    amounts, [source] = sorted(plan.settings["amounts"]), plan.sources(WSJ)

    def job(amount: int, scheme: str, keys: Keys, parser_reads: bool) -> TextJob:
        tags = {"tags": scheme, "tags.classes": plan.settings["classes"]}
        return TextJob(
            source,
            keys | tags | plan.size["settings"],
            range(1),
            "test" if amount == amounts[-1] else "dev",
            further=amount,
            parser_reads=parser_reads and amount > 0,
        )

    lines = {name: [job(amount, *way) for amount in amounts] for name, way in _INDUCED.items()}
    gold = plan.line(WSJ, "test", POSTER)
    jobs = [job for line in lines.values() for job in line]
    run_text_jobs(jobs, Path(plan.settings["nltk_data"]).expanduser(), plan.ledger)
    plan.run("gold tags", {"gold": gold})
    rows = ([name, *dev_and_test(plan, line[-1])] for name, line in lines.items())
    plan.write("induced classes", [["", "dev", "test"], *rows], PAGE)

    figure, [axes] = plots.panels(["WSJ sample, dev"], "millions of further tokens", "accuracy (%)")
    figure.set_figwidth(9)
    for name, line in (lines | {"gold tags": gold * len(amounts)}).items():
        values = plan.ledger.values(line, "dev_all")
        plots.line(axes, name, {n / 1e6: value for n, value in zip(amounts, values, strict=True)})
    plots.save(figure, plan.docs / "figures/amount-of-text.png")


def other_models(plan: Plan) -> None:
    languages, rows = plan.settings["languages"], []
    for name, keys in _MODELS.items():
        seeds = 1 if keys.get("model") == "dmv" else plan.size["seeds"]
        lines = [plan.line(languages, "dev", keys | more, seeds) for more in _CONSTRAINTS]
        plan.run(name, dict(enumerate(lines)))
        means = (plan.ledger.values(line, "dev_all").mean(1) for line in lines)
        cells = (" / ".join(f"{mean:.1f}" for mean in own) for own in zip(*means, strict=True))
        rows.append([name, *cells])
    plan.write("other models", [["", *plan.heading(languages)], *rows])


@hydra.main("conf", "poster", version_base="1.3")
def main(settings: DictConfig) -> None:
    carry_out(settings, gold_tags, induced_classes, other_models)


if __name__ == "__main__":
    main()
