"""The poster's claims, with a million words of text, and its constraints in other models.

DCRFAE_DATA=data python experiments/poster.py nltk_data=FOLDER ['studies=[claims]']
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

import hydra
import numpy as np
from omegaconf import DictConfig
from studies.claims import Estimate
from studies.jobs import Scope
from studies.plan import Plan, carry_out
from studies.text_jobs import TextJob

from dcrfae.pictures import plots

Keys = dict[str, Any]

PAGE = "research/poster.md"
POSTER: Keys = {"preset": "poster"}
_PLAIN = POSTER | {"model.lexicalize": 0}
_SHORT: Keys = {"model": "viterbi_dmv", "data": {"max_length": 15}, "epochs": 30}

_ABLATION: dict[str, tuple[Keys, str]] = {  # with the published figures
    "two stages of Viterbi EM": (
        _PLAIN | {"constraint.training": "none", "constraint.parsing": "none"},
        "52.0",
    ),
    "with loose in training": (_PLAIN | {"constraint.parsing": "none"}, "55.6"),
    "and sprawl in parsing": (_PLAIN, "57.4"),
    "and frequent words: `+preset=poster`": (POSTER, "58.4"),
}
GOLD, COMMONEST, WORDS = "gold tags", "each word's commonest tag", "a class for each word"
CLARK, UNTAGGER = "one induced class a word", "context-sensitive classes"
_SCHEMES = {GOLD: "xpos", COMMONEST: "most_frequent", WORDS: "lexical_full"}
_SCHEMES |= {CLARK: "clark", UNTAGGER: "untagger"}
_PUBLISHED = {GOLD: "58.4", CLARK: "58.2", UNTAGGER: "59.1"}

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


def job(
    plan: Plan, name: str, words: int, keys: Keys, scope: Scope = "test", **more: Any
) -> TextJob:
    settings, [source] = plan.settings, plan.sources(["wsj-sample"])
    own: Keys = {"classes": settings["classes"] if name in (CLARK, UNTAGGER) else None} | more
    own |= {place: Path(settings[place]).expanduser() for place in ("nltk_data", "cache")}
    keys, samples = keys | plan.size["settings"], range(settings["samples"])
    return TextJob(source, keys, samples, scope, words=words, scheme=_SCHEMES[name], **own)


def three_stages(plan: Plan, name: str, words: int) -> TextJob:
    """Viterbi EM finds an optimum, soft EM improves it, and the last stage takes long sentences."""
    smoothing = plan.settings["smoothing"][_SCHEMES[name]]
    first = _SHORT | {"model.smoothing": round(smoothing * words / 1e6, 6)}
    second = _SHORT | {"em": "soft", "model.smooth_in_training": False}
    keys = POSTER | {"stages": [first, second], "em": "soft", "epochs": 3}
    if name == WORDS:  # add-one smoothing would drown the counts of so many classes
        second["model.smoothing"] = keys["model.smoothing"] = smoothing
    return job(plan, name, words, keys)


def accuracies(plan: Plan, title: str, jobs: dict[Any, TextJob]) -> dict[Any, Any]:
    """Run each sample on its own, and return each job's accuracy by sample."""
    each = (replace(own, seeds=range(n, n + 1)) for own in jobs.values() for n in own.seeds)
    plan.runner.run(title, each)
    return {key: plan.ledger.values([own], f"{own.scope}_all")[0] for key, own in jobs.items()}


def with_range(values: Any) -> str:
    return f"{values.mean():.1f} ({values.min():.1f} to {values.max():.1f})"


def smoothing(plan: Plan) -> None:
    """Score the first stage alone on dev, by the number of classes and the smoothing."""
    settings, jobs = plan.settings, {}
    rows = {GOLD: (GOLD, None)} | {f"{n} classes": (UNTAGGER, n) for n in settings["class_counts"]}
    for row, (name, classes) in rows.items():
        for value in settings["smoothings"]:
            keys = _SHORT | {"tags": "xpos", "model.smoothing": value}
            keys |= _CONSTRAINTS[-1]
            words = max(settings["amounts"])
            jobs[row, value] = job(plan, name, words, keys, "dev", classes=classes)
    found = accuracies(plan, "smoothing", jobs)
    cells = ([row, *(with_range(found[row, x]) for x in settings["smoothings"])] for row in rows)
    plan.write("smoothing", [["smoothing", *map(str, settings["smoothings"])], *cells], PAGE)


def claims(plan: Plan) -> None:
    words = max(plan.settings["amounts"])
    ours = accuracies(plan, "claims", {name: three_stages(plan, name, words) for name in _SCHEMES})
    jobs = {name: job(plan, name, words, POSTER | {"epochs": 10}) for name in _PUBLISHED}
    theirs = accuracies(plan, "the poster's parser", jobs)
    rows = [["", "three stages", "the poster's two stages", "published"]]
    for name, values in ours.items():
        others = (with_range(theirs[name]), _PUBLISHED[name]) if name in theirs else ("", "")
        rows.append([name, with_range(values), *others])
    plan.write("classes", rows, PAGE)

    rows = [["claim", "measured as", "difference", "verdict"]]
    grouping, disambiguation = ours[COMMONEST] - ours[WORDS], ours[GOLD] - ours[COMMONEST]
    for claim, measure, values in (
        ("grouping is vital", "commonest tag − a class for each word", grouping),
        ("disambiguation helps", "gold tags − commonest tag", disambiguation),
        ("but less than grouping", "the first row − the second", grouping - disambiguation),
        (
            "induced classes match gold tags",
            "context-sensitive − gold",
            ours[UNTAGGER] - ours[GOLD],
        ),
        (
            "context helps them",
            "context-sensitive − one class a word",
            ours[UNTAGGER] - ours[CLARK],
        ),
    ):
        estimate = Estimate(values, np.zeros(len(values)))
        margin = 1 if "match" in claim else 0  # to match is to lose less than a point
        verdict = Estimate(values + margin, estimate.variance).verdict(is_decisive=True)
        rows.append([claim, measure, str(estimate), f"**{verdict}**"])
    plan.write("claims", rows, PAGE)


def amounts(plan: Plan) -> None:
    names, sizes = list(_PUBLISHED), sorted(plan.settings["amounts"])
    jobs = {(name, words): three_stages(plan, name, words) for name in names for words in sizes}
    found = accuracies(plan, "amounts", jobs)
    rows = [["words", GOLD, UNTAGGER, "gap"]]
    for words in sizes:
        gold, induced = found[GOLD, words], found[UNTAGGER, words]
        rows.append([f"{words:,}", *map(with_range, (gold, induced, gold - induced))])
    plan.write("amounts", rows, PAGE)
    figure, [axes] = plots.panels(["WSJ sample, test"], "thousands of words", "accuracy (%)")
    figure.set_figwidth(9)
    for name in names:
        plots.line(axes, name, {words / 1000: found[name, words] for words in sizes})
    plots.save(figure, plan.docs / "figures/amount-of-text.png")


def constraints(plan: Plan) -> None:
    words = min(plan.settings["amounts"])
    jobs = {name: job(plan, GOLD, words, keys) for name, (keys, _) in _ABLATION.items()}
    found = accuracies(plan, "constraints", jobs)
    rows = ([name, with_range(found[name]), theirs] for name, (_, theirs) in _ABLATION.items())
    plan.write("constraints", [["", "here", "published"], *rows], PAGE)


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
    carry_out(settings, claims, amounts, smoothing, constraints, other_models)


if __name__ == "__main__":
    main()
