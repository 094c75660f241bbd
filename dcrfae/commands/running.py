"""Runs a command under Hydra, and turns each mistake of the user's into one line."""

import gc
import importlib
import io
import os
import re
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from importlib.util import find_spec
from types import ModuleType

import hydra
from hydra.core.config_store import ConfigStore
from hydra.errors import MissingConfigException, OverrideParseException
from omegaconf import DictConfig

from dcrfae import config
from dcrfae.commands import arguments
from dcrfae.commands.manual import help_of
from dcrfae.config import own_parts
from dcrfae.core import registry
from dcrfae.core.errors import InputError, first_line, needs_extra, unknown
from dcrfae.runs.splits import local_languages

_YOUNG_OBJECTS = 100_000  # between collections; reading and importing make many, and no garbage
_FROM_JOB = "from_job"  # marks an error as not Hydra's own, even once a worker has sent it back
_EXTRAS = {"joblib": "launcher/joblib", "submitit": "launcher/submitit", "optuna": "sweeper/optuna"}


def run(command: str) -> None:
    """Call the `main` of commands/<command>.py with the settings of each job."""
    if {"-h", "--help"} & set(sys.argv[1:]):
        with one_line_errors():
            print(help_of(command))
        return
    name = "config" if command == "train" else command  # of its file in conf/
    schema: type[config.Command] = getattr(config, command.capitalize())
    given, sweeping = arguments.for_hydra(sys.argv[1:], command), arguments.is_sweep(sys.argv)

    def job(values: DictConfig) -> object:
        # In a sweep Hydra runs the other jobs first, and says which one failed.
        with nullcontext() if sweeping else one_line_errors():
            try:
                arguments.empty_tables(values)
                call = arguments.call_of(given)
                settings = config.typed(schema, config.resolved(values, call.typed))
                registry.import_modules(arguments.modules_of(settings.imports))  # in a worker too
                # Not before now, so that a mistake is reported without waiting for PyTorch.
                return _imported(command).main(settings, call)
            except Exception as error:
                error.__dict__[_FROM_JOB] = True
                raise

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    gc.set_threshold(_YOUNG_OBJECTS)
    os.environ["HYDRA_FULL_ERROR"] = "1"  # so that Hydra hands errors on to us
    sys.argv[1:] = given
    with one_line_errors(), _tidy_termination():
        with _explained(name):
            modules = arguments.imports_in(given)
        registry.import_modules(modules)
        _offer_options(has_language=any(argument.startswith("+lang=") for argument in given))
        with _explained(name):
            hydra.main(str(config.CONF), name, version_base="1.3")(job)()
    gc.freeze()  # or Python collects once more as it exits


def _imported(command: str) -> ModuleType:
    """Imports make many objects that never die, and collecting among them takes seconds."""
    name = f"dcrfae.commands.{command}"
    if name not in sys.modules:
        gc.disable()
        try:
            importlib.import_module(name)
            gc.freeze()
        finally:
            gc.enable()
    return sys.modules[name]


def _offer_options(has_language: bool) -> None:
    """Tell Hydra of options that have no YAML file: the user's parts, and DCRFAE_DATA's folders."""
    store = ConfigStore.instance()
    for group in own_parts.KINDS:
        for name, content in own_parts.options(group).items():
            store.store(f"{name}.yaml", content, group, "_global_")
    if has_language:
        for language in set(local_languages()) - set(config.options("lang")):
            store.store(f"{language}.yaml", {"name": language, "treebank": None}, "lang")


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if hasattr(error, _FROM_JOB):
            raise
        raise InputError(_explain(error, name)) from error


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
