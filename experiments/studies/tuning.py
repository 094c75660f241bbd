"""Chooses each variant's settings on short dev sentences, and writes them as a config."""

from pathlib import Path
from typing import Any

import yaml

from dcrfae.core.errors import InputError
from dcrfae.core.files import write_text
from studies.design import RANGES, Design
from studies.runner import Runner

_HEADER = """\
# @package _global_
# Written by experiments/paper.py: the best of {trials} trials, by language, prior and variant.
defaults:
  - override /tags: {tags}

"""
_LOOK_UP = "${{tuned.${{lang.name}}.${{prior.name}}.${{variant.name}}.{}}}"


def tune(design: Design, runner: Runner, folder: Path) -> None:
    """Fill in `design.tuned`."""
    if other := design.corpus.tuned_on:
        _borrow(design, folder / f"{other}.yaml")
        return
    searches = design.tuning()
    runner.run("tuning", (job for trials in searches.values() for _, job in trials))
    table: dict[str, Any] = {}
    for (language, prior, variant), trials in searches.items():
        scores = runner.ledger.values((job for _, job in trials), "dev_le10").mean(1)
        best = design.default | ({"mu": 0} if variant == "da" else {}) | trials[scores.argmax()][0]
        design.tuned[language, prior, variant] = trials[scores.argmax()][0]
        by_variant = table.setdefault(language, {}).setdefault(
            design.corpus.prior if prior else "none", {}
        )
        by_variant[variant] = {_short(key): value for key, value in best.items()}
    keys: dict[str, Any] = {key: _LOOK_UP.format(key) for key in RANGES if key == _short(key)}
    keys["prior"] = {"weight": _LOOK_UP.format("weight")}
    text = _HEADER.format(trials=design.size.trials, tags=design.corpus.tags)
    text += yaml.safe_dump(keys, sort_keys=False) + "\n"
    text += yaml.safe_dump({"tuned": table}, sort_keys=False, default_flow_style=None)
    write_text(folder / f"{design.corpus.name}.yaml", text)


def _borrow(design: Design, path: Path) -> None:
    table = yaml.safe_load(path.read_text(encoding="utf-8"))["tuned"]
    for source in design.sources:
        if source.language not in table:
            raise InputError(f"{path} has no settings for {source.language}")
        for prior, variants in table[source.language].items():
            for variant, values in variants.items():
                settings = {key: values[_short(key)] for key in RANGES}
                design.tuned[source.language, prior != "none", variant] = settings


def _short(key: str) -> str:
    return key.removeprefix("prior.")
