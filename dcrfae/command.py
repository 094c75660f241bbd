"""Runs a command under Hydra, and turns each mistake of the user's into one line."""

import io
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from importlib.util import find_spec
from typing import TypeVar

import hydra
from hydra.core.config_store import ConfigStore
from hydra.core.override_parser.types import Quote, QuotedString
from hydra.errors import MissingConfigException, OverrideParseException
from omegaconf import DictConfig

from dcrfae import config
from dcrfae.corpus.splits import local_languages
from dcrfae.errors import InputError, unknown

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
_FROM_JOB = "from_job"  # marks an error as not Hydra's own, even once a worker has sent it back
_EXTRAS = {"joblib": "launcher/joblib", "submitit": "launcher/submitit", "optuna": "sweeper/optuna"}


def run(name: str, schema: type[T], task: Callable[[T], object]) -> None:
    """Call `task` with the settings of conf/<name>.yaml and the command line, once a job."""
    sweeping = not {"-m", "--multirun", "hydra.mode=MULTIRUN"}.isdisjoint(sys.argv)

    def job(values: DictConfig) -> object:
        # In a sweep Hydra runs the other jobs first, and says which one failed.
        with nullcontext() if sweeping else one_line_errors():
            try:
                return task(config.typed(schema, values))
            except Exception as error:
                error.__dict__[_FROM_JOB] = True
                raise

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    os.environ["HYDRA_FULL_ERROR"] = "1"  # so that Hydra hands errors on to us
    sys.argv[1:] = [_for_hydra(argument, name, sweeping) for argument in sys.argv[1:]]
    if "hydra/sweeper=optuna" in sys.argv:  # it minimises by default
        place = sys.argv.index("hydra/sweeper=optuna")
        sys.argv.insert(place, "hydra.sweeper.direction=maximize")
    with one_line_errors():
        if any(argument.startswith("+lang=") for argument in sys.argv):
            _offer_local_languages()
        try:
            hydra.main(str(config.CONF), name, version_base="1.3")(job)()
        except Exception as error:
            if hasattr(error, _FROM_JOB):
                raise
            raise InputError(_explain(error, name)) from error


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
                return f"this sweep needs an extra: pip install 'dcrfae[{extra}]'"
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
    return text.strip().partition("\n")[0]
