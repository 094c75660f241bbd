"""Runs a command under Hydra, and turns each mistake of the user's into one line."""

import io
import os
import re
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple, TypeVar

import hydra
from hydra.core.config_store import ConfigStore
from hydra.core.hydra_config import HydraConfig
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override, Quote, QuotedString
from hydra.errors import MissingConfigException, OverrideParseException
from omegaconf import DictConfig, OmegaConf

from dcrfae import config
from dcrfae.corpus.splits import local_languages
from dcrfae.errors import InputError, first_line, needs_extra, unknown

T = TypeVar("T")

_FILE_LISTS = {
    "data.train",
    "data.dev",
    "data.test",
    "tags.text",
    "input",
    "gold",
    "system",
    "baseline",
}
_NAMES = _FILE_LISTS | {"+lang", "out", "output", "model", "json", "data.url"}
_NAMES |= {"tags.map", "tags.file", "tags.words", "tags.encoder"}
_SWEEP = ("-m", "--multirun")
_FROM_JOB = "from_job"  # marks an error as not Hydra's own, even once a worker has sent it back
_EXTRAS = {"joblib": "launcher/joblib", "submitit": "launcher/submitit", "optuna": "sweeper/optuna"}


class Call(NamedTuple):
    """What the command line says beyond the values of the settings."""

    typed: list[str]  # the keys that the user gave
    swept: list[str]  # those of them that have several values
    folders: tuple[Path, ...]  # of --config-dir


def run(name: str, schema: type[T], task: Callable[[T, Call], object]) -> None:
    """Call `task` with the settings of conf/<name>.yaml and the command line, once a job."""
    sweeping = not {*_SWEEP, "hydra.mode=MULTIRUN"}.isdisjoint(sys.argv)
    arguments = [_for_hydra(argument, name, sweeping) for argument in sys.argv[1:]]

    def job(values: DictConfig) -> object:
        # In a sweep Hydra runs the other jobs first, and says which one failed.
        with nullcontext() if sweeping else one_line_errors():
            try:
                _empty_tables(values)
                return task(config.typed(schema, values), _call(arguments))
            except Exception as error:
                error.__dict__[_FROM_JOB] = True
                raise

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    os.environ["HYDRA_FULL_ERROR"] = "1"  # so that Hydra hands errors on to us
    sys.argv[1:] = sorted(arguments, key=lambda a: a not in _SWEEP)  # argparse wants it outside
    if "hydra/sweeper=optuna" in sys.argv:  # it minimises by default
        place = sys.argv.index("hydra/sweeper=optuna")
        sys.argv.insert(place, "hydra.sweeper.direction=maximize")
    with one_line_errors(), _tidy_termination():
        if any(argument.startswith("+lang=") for argument in sys.argv):
            _offer_local_languages()
        try:
            hydra.main(str(config.CONF), name, version_base="1.3")(job)()
        except Exception as error:
            if hasattr(error, _FROM_JOB):
                raise
            raise InputError(_explain(error, name)) from error


def _call(arguments: list[str]) -> Call:
    state = HydraConfig.get()
    typed = [key for override in _overrides(state.overrides.task) for key in _keys(override)]
    given = [a for a in arguments if a.lstrip("+").partition("=")[0] in typed]
    swept = [
        override.key_or_group for override in _overrides(given) if override.is_sweep_override()
    ]
    sources = [source for source in state.runtime.config_sources if source.schema == "file"]
    folders = tuple(Path(source.path) for source in sources if Path(source.path) != config.CONF)
    return Call(typed, swept, folders)


def _overrides(arguments: Iterable[str]) -> list[Override]:
    return OverridesParser.create().parse_overrides(list(arguments))


def _keys(override: Override) -> list[str]:
    return [key.lstrip("_") for key, _ in config.flatten({override.key_or_group: override.value()})]


def _empty_tables(values: DictConfig) -> None:
    """Hydra would merge `prior.leaves={}` into the table, and so change nothing."""
    for override in _overrides(HydraConfig.get().overrides.task):
        if override.key_or_group in config.TABLES and override.value() == {}:
            OmegaConf.update(values, override.key_or_group, {}, merge=False)


@contextmanager
def _tidy_termination() -> Iterator[None]:
    """Let `kill` unwind the command as Ctrl-C does, so that no half-written file stays behind."""
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


@contextmanager
def one_line_errors() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # as with `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")


def _for_hydra(argument: str, command: str, sweeping: bool) -> str:
    """Accept `lang=` for `+lang=`, and file names that Hydra's grammar takes only in quotes."""
    key, equals, value = argument.partition("=")
    key = f"+{key.lstrip('+')}" if key.lstrip("+") in ("lang", "preset", "tuned") else key
    if key in _NAMES and equals and not re.search(r"""^['"]|^\[['"]|\$\{|^null$""", value):
        if key in {*_FILE_LISTS, "model"} and value.startswith("[") and value.endswith("]"):
            value = f"[{','.join(_quoted(item.strip()) for item in value[1:-1].split(','))}]"
        elif not sweeping and key != "+lang":
            value = _quoted(value)
        elif not re.match(r"(glob|choice)\(", value):
            value = ",".join(map(_quoted, value.split(",")))
    if key == "model" and command != "config":
        key = "_model"  # a file's name, which Hydra would look for in the group conf/model
    return key + equals + value


def _quoted(name: str) -> str:
    name = os.path.expanduser(name)  # noqa: PTH111
    is_plain = re.fullmatch(r"[A-Za-z_/][\w./-]*", name, re.ASCII)
    return name if is_plain else QuotedString(name, Quote.single).with_quotes()


def _offer_local_languages() -> None:
    """Any folder of DCRFAE_DATA is a value of `+lang`, with no YAML file."""
    for language in set(local_languages()) - set(config.options("lang")):
        ConfigStore.instance().store(
            f"{language}.yaml", {"name": language, "treebank": None}, "lang"
        )


def _explain(error: Exception, command: str) -> object:
    """Hydra's own messages have several lines, and advise adding a mistyped key with `+`."""
    text = str(error)
    if isinstance(error, MissingConfigException) and "/" in (error.missing_cfg_file or ""):
        for extra, option in _EXTRAS.items():
            if str(error.missing_cfg_file).startswith(f"hydra/{option}") and not find_spec(extra):
                return needs_extra("this sweep", extra)
        group, _, choice = str(error.missing_cfg_file).partition("/")
        if known := config.options(group):
            known += local_languages() if group == "lang" else []
            return unknown("language" if group == "lang" else group, choice, set(known))
    if isinstance(error, OverrideParseException):
        return f"cannot read the argument {error.override}; write key=value, and see --help"
    if found := re.match(r"Ambiguous value for argument '(.*)'", text):
        return f"{found[1]} has several values; add -m to sweep over them"
    if found := re.match(r"Could not override '(.*)'", text):
        return config.unknown_key(found[1], command)
    return first_line(error)
