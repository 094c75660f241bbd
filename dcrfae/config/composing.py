"""From conf/ and given values to typed settings, without Hydra and its global state."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, TypeVar, cast

from omegaconf import MISSING, DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from dcrfae.config import own_parts
from dcrfae.config.conversion import UnknownKey, converted, required
from dcrfae.config.escaping import escaped
from dcrfae.config.folder import CONF, Folders, files_of
from dcrfae.config.keys import flatten, in_table
from dcrfae.config.schema import Tags, Train
from dcrfae.core.errors import InputError, first_line, unknown

T = TypeVar("T")


def typed(schema: type[T], values: Mapping[str, Any], section: str = "") -> T:
    """Check plain values against a dataclass, and make one. `section` names them in errors."""
    try:
        return cast(T, converted(schema, values, section))
    except UnknownKey as error:
        raise unknown_key(str(error)) from error


def resolved(config: DictConfig, given: Collection[str] = ()) -> dict[str, Any]:
    """Evaluate the references in composed settings, and return plain values.

    In conf/, `???` marks a key that is required. In one of the `given` keys, it is text.
    """
    try:
        values = cast(dict[str, Any], OmegaConf.to_container(config, resolve=True))
    except OmegaConfBaseException as error:
        if "tuned" in config:
            raise InputError(
                "+tuned= has no settings for this +lang, prior and variant; see conf/tuned"
            ) from error
        raise InputError(f"{error.full_key or 'a setting'}: {first_line(error)}") from error
    values = {key.lstrip("_"): value for key, value in values.items()}
    values.pop("tuned", None)  # the table that other keys have looked their values up in
    for key, value in values.items():
        if value == MISSING and key not in given:
            raise required(key)
    return values


def options(group: str, folders: Folders = ()) -> list[str]:
    """The names of a group's files, and of the user's parts for it; none if it is no group."""
    return sorted({*files_of(group, folders), *own_parts.options(group)})


def compose(folders: Folders = (), /, **settings: Any) -> Train:
    """Settings as `dcrfae.train` would make them.

    A section's keys are given dotted or in a dict: `prior={"name": "ud", "weight": 2}`.
    Strings stay as they are. `folders` are the user's own, with further options.
    """
    flat = own_parts.named(dict(flatten(settings)))
    config = _compose("config", flat, folders)
    config.out = ""
    OmegaConf.set_struct(config, True)
    for key, value in flat.items():
        try:
            literal = escaped(_plain(value))
            OmegaConf.update(config, key, literal, merge=False, force_add=in_table(key))
        except OmegaConfBaseException as error:
            if key in dict(flatten(_container(config))):
                raise InputError(f"{key}: {first_line(error)}") from error
            raise unknown_key(key) from error
    return typed(Train, resolved(config, flat))


def keys_of(command: str) -> list[str]:
    """List the keys of conf/<command>.yaml, dotted."""
    return list(defaults_of(command, {}))


def defaults_of(command: str, choices: Mapping[str, str]) -> dict[str, Any]:
    """Return a command's values under these choices, by dotted key, with no reference evaluated."""
    values = flatten(_container(_compose(command, dict(choices))))
    return {name.lstrip("_").removesuffix(".name"): value for name, value in values}


def unknown_key(key: str, command: str = "config") -> InputError:
    if key in keys_of(command) or key.removeprefix("tags.") in Tags.__annotations__:
        return InputError(f"{key} is no key of the chosen {key.partition('.')[0]}")
    return unknown("key", key, keys_of(command))


def _compose(name: str, choices: dict[str, Any], folders: Folders = ()) -> DictConfig:
    """Merge the defaults list of conf/<name>.yaml. Takes the groups' choices out of `choices`."""
    own = cast(DictConfig, OmegaConf.load(CONF / f"{name}.yaml"))
    parts: list[Any] = []
    overrides: dict[str, Any] = {}  # an option may choose for the groups before its own
    if (preset := choices.pop("preset", None)) is not None:
        parts += _option("preset", preset, overrides, folders)
    for entry in reversed(own.pop("defaults")):
        if entry == "config":  # the keys of training, which has a defaults list of its own
            parts.append(_compose(entry, {"preset": "universal"}, folders))
            continue
        if isinstance(entry, str):
            parts.append(own if entry == "_self_" else OmegaConf.load(CONF / f"{entry}.yaml"))
            continue
        ((group, default),) = entry.items()
        if not group.startswith("override hydra/"):
            default = choices.pop(f"{group}.name", overrides.get(group, default))
            parts += _option(group, choices.pop(group, default), overrides, folders)
    config = cast(DictConfig, OmegaConf.merge(*reversed(parts)))
    config.pop("hydra", None)
    return config


def _option(group: str, choice: object, overrides: dict[str, Any], folders: Folders) -> list[Any]:
    """Return an option's content, then that of the options it builds on. It adds to `overrides`."""
    name = "none" if choice is None else str(choice)
    if name not in options(group, folders):
        raise unknown(group, name, options(group, folders))
    if path := files_of(group, folders).get(name):
        text = path.read_text(encoding="utf-8")
        content = cast(DictConfig, OmegaConf.create(text))
        is_global = bool(re.search(r"^#\s*@package\s+_global_", text, re.MULTILINE))
    else:
        content, is_global = OmegaConf.create(own_parts.options(group)[name]), True
    parts: list[Any] = []
    for entry in reversed(content.pop("defaults", [])):
        if not isinstance(entry, str):
            ((other, option),) = entry.items()
            overrides.setdefault(other.removeprefix("override /"), option)
        elif entry.startswith("/"):
            parts.append(OmegaConf.load(CONF / f"{entry[1:]}.yaml"))
        elif entry != "_self_":
            parts += _option(group, entry, overrides, folders)
    return [content if is_global else {group: content}, *parts]


def _container(config: DictConfig) -> dict[str, Any]:
    return cast(dict[str, Any], OmegaConf.to_container(config))


def _plain(value: Any) -> Any:
    """NumPy and PyTorch scalars, as a loop over a grid gives them, become Python's."""
    if isinstance(value, Path):
        return str(value)
    return value.tolist() if hasattr(value, "tolist") else value
