"""The settings that a run has recorded, and whether they are those of another."""

from collections.abc import Mapping
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from dcrfae import config

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)  # a sweep may have a thousand runs


def read_settings(folder: Path) -> dict[str, Any] | None:
    """Its config.yaml, if it has one that a run wrote."""
    try:
        settings = yaml.load((folder / "config.yaml").read_bytes(), _LOADER)
    except (OSError, yaml.YAMLError):
        return None
    return settings if isinstance(settings, dict) and "regularizer" in settings else None


def difference(saved: Mapping[str, Any], given: Mapping[str, Any]) -> str | None:
    """The first setting that differs. A key that an older release lacked means its default."""
    before, now = dict(config.flatten(saved)), dict(config.flatten(given))
    for key in sorted(now | before, key=lambda key: key in config.TABLES):  # entries say more
        if key in before or key in config.TABLES or config.in_table(key):
            old = before.get(key)
        else:
            old = _defaults(now.get("model.name"), now.get("tags.name")).get(key)
        if old != now.get(key):
            if key == "data.digest":
                return "it was trained on other sentences"
            name = key.removesuffix(".name")
            if key not in before and config.in_table(key):
                return f"it has no {name}"
            return f"it has {name}={old}, not {now.get(key)}"
    return None


@cache
def _defaults(model: str, tags: str) -> dict[str, Any]:
    choices = {"model": model, "tags": tags}
    known = {group: name for group, name in choices.items() if name in config.options(group)}
    return dict(config.flatten(asdict(config.compose(**known))))
