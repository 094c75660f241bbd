"""The command line: what Hydra is given of it, and what it says beyond the settings' values."""

import glob
import os
import re
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, cast

from hydra.core.hydra_config import HydraConfig
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override, Quote, QuotedString
from omegaconf import DictConfig, OmegaConf

from dcrfae import config
from dcrfae.config.escaping import escaped
from dcrfae.config.keys import Role, having, is_table
from dcrfae.core.errors import InputError

_SWEEP = ("-m", "--multirun")
_WITH_VALUE = (  # Hydra's flags that take one
    *("--config-dir", "-cd", "--config-path", "-cp", "--config-name", "-cn"),
    *("--cfg", "-c", "--package", "-p", "--experimental-rerun"),
)
_APPENDED = ("lang", "preset", "tuned")  # groups that Hydra takes only with a +


class Call(NamedTuple):
    typed: list[str]  # the keys that the user gave
    swept: list[str]  # those of them that have several values
    folders: tuple[Path, ...]  # of --config-dir


def is_sweep(arguments: list[str]) -> bool:
    return not {*_SWEEP, "hydra.mode=MULTIRUN"}.isdisjoint(arguments)


def for_hydra(arguments: list[str], command: str) -> list[str]:
    if command == "report" and arguments and not re.search("=|^-", arguments[0]):
        arguments = [f"input={arguments[0]}", *arguments[1:]]
    flags, rest = [], []  # argparse takes no flag between two keys
    for before, argument in pairwise(["", *arguments]):
        is_value = before in _WITH_VALUE or (before in ("--info", "-i") and "=" not in argument)
        if argument.startswith("-") or is_value:
            flags.append(argument)
        else:
            rest.append(_one(argument, command, is_sweep(arguments)))
    defaults = []  # they come first, so that the user's own win
    if command == "train" and is_sweep(arguments):
        unnamed = ",".join(having(Role.NOT_IN_FOLDER_NAME))
        defaults.append(f"hydra.job.config.override_dirname.exclude_keys=[{unnamed}]")
    if command == "annotate" and not any(own.startswith("+preset=") for own in rest):
        defaults.append("+preset=universal")
    if "hydra/sweeper=optuna" in rest:
        defaults.append("hydra.sweeper.direction=maximize")
    return [*defaults, *rest, *flags]


def _one(argument: str, command: str, sweeping: bool) -> str:
    """Accept `lang=` for `+lang=`, and file names that Hydra's grammar takes only in quotes."""
    key, equals, value = argument.partition("=")
    bare = key.lstrip("+") if key.lstrip("+") in _APPENDED else key
    if bare in having(Role.NAME) and (quoted := re.fullmatch(r"""(['"])(.*)\1""", value)):
        value = _quoted(quoted[2]) if "${" in value and _is_text(bare, quoted[2]) else value
    is_hydras = re.search(r"""^(['"]).*\1|^\[['"]|^null$|^\[\]$""", value)
    if bare in having(Role.NAME) and equals and not is_hydras and _is_text(bare, value):
        if bare in having(Role.LIST) and value.startswith("[") and value.endswith("]"):
            value = f"[{','.join(_quoted(item.strip()) for item in value[1:-1].split(','))}]"
        elif not sweeping and bare != "lang":
            value = _quoted(value)
        elif not re.match(r"(glob|choice)\(", value):
            value = ",".join(map(_quoted, value.split(",")))
    if bare in _APPENDED:
        key = f"+{bare}"
    elif key == "model" and command not in ("train", "annotate"):
        key = "_model"  # a file's name, which Hydra would look for in the group conf/model
    return key + equals + value


def _is_text(key: str, value: str) -> bool:
    """Hydra evaluates a reference such as `${seed}`, unless a file really has that name."""
    if "${" not in value or key in having(Role.LITERAL):
        return True
    names = [value, *value.strip("[]").split(",")]
    patterns = (os.path.expanduser(name.strip()) for name in names if "${" in name)  # noqa: PTH111
    return any(glob.glob(pattern, recursive=True) for pattern in patterns)  # noqa: PTH207


def _quoted(name: str) -> str:
    name = escaped(os.path.expanduser(name))  # noqa: PTH111
    is_plain = re.fullmatch(r"[A-Za-z_/][\w./-]*", name, re.ASCII)
    return name if is_plain else QuotedString(name, Quote.single).with_quotes()


def imports_in(arguments: list[str]) -> list[str]:
    """They are needed before Hydra composes anything, since they bring options."""
    given = _overrides(argument for argument in arguments if argument.startswith("imports="))
    if given and given[-1].is_sweep_override():
        raise InputError("imports= cannot be swept; write imports=[first,second]")
    return modules_of(given[-1].value() if given else None)


def modules_of(value: object) -> list[str]:
    return [str(name) for name in (value if isinstance(value, list) else [value]) if name]


def call_of(arguments: list[str]) -> Call:
    state = HydraConfig.get()
    typed = [key for override in _task_overrides() for key in _keys(override)]
    given = [a for a in arguments if a.lstrip("+").partition("=")[0] in typed]
    swept = [
        override.key_or_group for override in _overrides(given) if override.is_sweep_override()
    ]
    sources = [source for source in state.runtime.config_sources if source.schema == "file"]
    folders = tuple(Path(source.path) for source in sources if Path(source.path) != config.CONF)
    return Call(typed, swept, folders)


def _task_overrides() -> list[Override]:
    """Return the job's arguments as they were typed, with no reference evaluated."""
    return _overrides(cast(list[str], OmegaConf.to_container(HydraConfig.get().overrides.task)))


def _overrides(arguments: Iterable[str]) -> list[Override]:
    return OverridesParser.create().parse_overrides(list(arguments))


def _keys(override: Override) -> list[str]:
    return [key.lstrip("_") for key, _ in config.flatten({override.key_or_group: override.value()})]


def empty_tables(values: DictConfig) -> None:
    """Hydra would merge `prior.leaves={}` into the table, and so change nothing."""
    for override in _task_overrides():
        if is_table(override.key_or_group) and override.value() == {}:
            OmegaConf.update(values, override.key_or_group, {}, merge=False)
