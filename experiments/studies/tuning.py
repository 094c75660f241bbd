"""Chooses each variant's settings on dev, and writes them as a config.

Every trial is screened with one seed and a few epochs. The best are then trained in full, with
seeds of their own, and the best mean wins.
"""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from omegaconf import OmegaConf

from dcrfae import config
from dcrfae.core.files import write_text
from studies.design import FLAT_PRIOR, SCREENING_SEED, VARIANTS, Design, Settings
from studies.jobs import Job, Source
from studies.runner import Runner

Search = tuple[Source, bool, str]  # with the prior or not, and the variant

_HEADER = """\
# @package _global_
# Written by experiments/paper.py: the best of {trials} trials, by language, prior and variant.
defaults:
  - override /tags: {tags}

"""


def tune(design: Design, runner: Runner, folder: Path) -> None:
    """Fill in `design.tuned`."""
    trials = {
        (source, prior, variant): design.trials(variant, prior)
        for source in design.sources
        for prior in (False, True)
        for variant in VARIANTS.values()
    }
    first = SCREENING_SEED
    screened = _ranked(
        design, runner, trials, range(first, first + 1), design.size.screening_epochs
    )
    best = {search: ranked[: design.count("finalists")] for search, ranked in screened.items()}
    if design.count("finalists") > 1:
        best = _ranked(design, runner, best, range(first + 1, first + 1 + design.size.seeds))
    for (source, prior, variant), ranked in best.items():
        design.tuned[source.language, prior, variant] = ranked[0]
    write_text(folder / f"{design.corpus.name}.yaml", _as_config(design))


def _ranked(
    design: Design,
    runner: Runner,
    trials: dict[Search, list[Settings]],
    seeds: range,
    epochs: int | None = None,
) -> dict[Search, list[Settings]]:
    """Each search's trials, from the best on dev down."""
    shorter = {} if epochs is None else {"epochs": epochs}
    jobs: dict[Search, list[Job]] = {
        (source, prior, variant): [
            design.job(source, prior, "short", seeds, variant=variant, **trial, **shorter)
            for trial in own
        ]
        for (source, prior, variant), own in trials.items()
    }
    runner.run("screening" if epochs else "finalists", (j for own in jobs.values() for j in own))
    orders = {
        s: np.argsort(-runner.ledger.dev(own).mean(1), kind="stable") for s, own in jobs.items()
    }
    return {search: [trials[search][i] for i in order] for search, order in orders.items()}


def _as_config(design: Design) -> str:
    """Each key looks its value up in a table, whose own keys have _ for a dot."""
    tags = design.corpus["keys"]["tags"]
    defaults = dict(config.flatten(asdict(config.compose(tags=tags))))
    by_language = sorted({k for s in design.sources for k in design.keys(s.language)} - {"tags"})
    table: dict[str, Any] = {}
    for (language, has_prior, variant), winner in design.tuned.items():
        reading = {key: design.keys(language).get(key, defaults[key]) for key in by_language}
        own = table.setdefault(language, {"reading": _undotted(reading)} if reading else {})
        settings = design.default | ({"mu": 0} if variant == "da" else {}) | winner
        prior = design.special(language, "prior") if has_prior else "none"
        own.setdefault(prior, {})[variant] = _undotted(settings)

    keys = OmegaConf.create()
    for key in (*by_language, *design.default):
        row = "reading" if key in by_language else "${prior.name}.${variant.name}"
        OmegaConf.update(keys, key, f"${{tuned.${{lang.name}}.{row}.{key.replace('.', '_')}}}")
    for key, value in FLAT_PRIOR.items():
        OmegaConf.update(keys, key, value)
    text = _HEADER.format(trials=design.count("trials"), tags=tags) + OmegaConf.to_yaml(keys) + "\n"
    rows = yaml.safe_dump({"tuned": table}, sort_keys=False, default_flow_style=None, width=200)
    return f"{text}{rows}"


def _undotted(settings: Settings) -> Settings:
    return {key.replace(".", "_"): value for key, value in settings.items()}
