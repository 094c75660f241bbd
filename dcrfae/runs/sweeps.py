"""The finished runs under a folder, grouped by the settings in which they differ."""

import json
import logging
from collections import defaultdict
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from dcrfae import config
from dcrfae.config.escaping import unescaped
from dcrfae.config.keys import Role, has, having
from dcrfae.core.errors import InputError
from dcrfae.runs.splits import SPLITS

log = logging.getLogger(__name__)

WITHOUT_GOLD = ("held_out_likelihood", "agreement", "arc_length")  # figures of metrics.json
_CHOICES = having(Role.CHOICE)
_FOLLOWERS = {"p_feature": "p", "p_word": "p"}  # by default each has the other's value
_FOLLOWERS |= {f"tags.{key}": key for key in ("format", "encoding", "device")}

Values = dict[str, Any]


class Sweep(NamedTuple):
    keys: list[str]
    runs: dict[tuple[Any, ...], list[Values]]  # by the keys' values: each seed's figures


def read_sweep(folder: Path) -> Sweep:
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    paths = sorted(folder.rglob("metrics.json"))
    runs = {path.parent: run for path in paths if (run := _read_run(path))}
    if not runs:
        raise InputError(f"{folder} holds no finished run that has figures")
    for path in sorted(folder.rglob("checkpoint")):
        log.warning(f"Warning: {path.parent} has not finished, and is left out")
    keys = _differing([settings for settings, _ in runs.values()])
    grouped, first = defaultdict(list), dict[Any, Path]()
    for path, (settings, metrics) in runs.items():
        values = tuple(settings.get(key) for key in keys)
        if (twin := first.setdefault((values, settings.get("seed")), path)) == path:
            grouped[values].append(metrics)
        else:
            log.warning(f"Warning: {path} has the settings and seed of {twin}, and is left out")
    order = sorted(grouped, key=lambda values: [rank(value) for value in values])
    return Sweep(keys, {values: grouped[values] for values in order})


def is_number(value: object) -> bool:
    return type(value) in (int, float)


def rank(value: Any) -> tuple[float, str]:
    return value if is_number(value) else 0, str(value)


def _read_run(path: Path) -> tuple[Values, Values] | None:
    """Read a scored run. It returns None for any other folder, and for a summary of seeds."""
    if not (written := path.with_name("config.yaml")).exists():
        return None
    try:
        metrics = json.loads(path.read_bytes())
        settings = _flat(unescaped(yaml.safe_load(written.read_bytes())))
        accuracies = config.flatten(
            {k: metrics[k] for k in (*SPLITS, *WITHOUT_GOLD, "collapsed") if k in metrics}
        )
        scored = {name: float(value) for name, value in accuracies if value is not None}
    except (ValueError, TypeError, AttributeError, yaml.YAMLError) as error:
        raise InputError(f"{path.parent}: metrics.json or config.yaml is damaged") from error
    return (settings, scored) if scored and "seeds" not in metrics else None


def _flat(nested: Values) -> Values:
    settings = {
        key.removesuffix(".name"): str(value) if isinstance(value, list | dict) else value
        for key, value in config.flatten(nested)
    }
    for key in _FOLLOWERS.keys() & settings.keys():
        if settings[key] == settings.get(_FOLLOWERS[key]):
            settings[key] = _FOLLOWERS[key]
    return settings


@cache
def _defaults(choices: tuple[tuple[str, Any], ...]) -> Values | None:
    """Return the defaults that these choices bring, or None if one of them is the user's own."""
    given = {key: value for key, value in choices if value is not None}
    model = given.pop("model", None)
    try:
        settings = config.compose(**given)  # a preset's model may go by another's name
        if model not in (None, settings.model["name"]):
            settings = config.compose(**given, model=model)
    except InputError:
        return None
    return _flat(asdict(settings))


def _differing(settings: list[Values]) -> list[str]:
    """List the swept keys, without those that only follow from a choice such as `model`."""

    def count(keys: list[str]) -> int:
        return len({tuple(run.get(key) for key in keys) for run in settings})

    chosen: list[str] = []
    for key in _CHOICES:
        if count([*chosen, key]) > count(chosen):
            chosen.append(key)

    def is_set_by_hand(key: str, run: Values) -> bool:
        defaults = _defaults(tuple((k, run.get(k)) for k in _CHOICES if k != "lang"))
        return defaults is not None and key in run and run[key] != defaults.get(key)

    others = {key: None for run in settings for key in run if not has(key, Role.NOT_IN_REPORT)}
    return chosen + [
        key
        for key in others
        if key not in _CHOICES
        and count([key]) > 1
        and (
            count([*chosen, key]) > count(chosen)
            or any(is_set_by_hand(key, run) for run in settings)
        )
    ]
