"""The one table of keys that are treated specially. A key that it lacks is an ordinary setting."""

from collections.abc import Iterator, Mapping
from enum import Flag, auto
from typing import Any


class Role(Flag):
    CHOICE = auto()  # picks an option, which brings defaults of its own
    TABLE = auto()  # its keys are the user's; entries are merged into it, and `{}` empties it
    NAME = auto()  # may have characters that Hydra takes only in quotes
    LIST = auto()  # may also be a `[list]` of such names
    LITERAL = auto()  # a `${` in it is always text, and never refers to another key
    NOT_IN_FIT = auto()
    NOT_IN_STAGE = auto()
    NOT_RECORDED = auto()  # does not decide the model, or does so by what it reads
    NOT_COMPARED = auto()  # two runs that differ only in it are the same run
    NOT_IN_FOLDER_NAME = auto()  # of a sweep's job
    NOT_IN_HPARAMS = auto()
    NOT_IN_REPORT = auto()


_COMMAND = Role.NOT_IN_FIT | Role.NOT_IN_STAGE | Role.NOT_RECORDED
_FILE = Role.NAME | Role.NOT_RECORDED | Role.NOT_IN_FOLDER_NAME
_FILES = _FILE | Role.LIST
_MACHINE = Role.NOT_RECORDED | Role.NOT_COMPARED
_FOLDER = _COMMAND | _MACHINE | Role.NOT_IN_FOLDER_NAME | Role.NOT_IN_HPARAMS | Role.NOT_IN_REPORT

KEYS = {
    # A report's columns start with these, in this order.
    "lang": Role.CHOICE | Role.NAME | _COMMAND,
    "preset": Role.CHOICE | Role.NOT_IN_STAGE | Role.NOT_RECORDED,
    "model": Role.CHOICE | Role.NAME | Role.LIST,  # a file, in the commands that load one
    "encoder": Role.CHOICE,
    "decoder": Role.CHOICE,
    "variant": Role.CHOICE,
    "prior": Role.CHOICE,
    "tags": Role.CHOICE | Role.NOT_IN_STAGE,
    "em": Role.CHOICE,
    # Learning
    "init": _FILE | Role.NOT_IN_STAGE,
    "model.decoder_options": Role.TABLE,
    "model.encoder_options": Role.TABLE,
    "model.options": Role.TABLE,
    "model.templates": Role.NOT_IN_FOLDER_NAME,
    "model.weights": Role.NAME | Role.NOT_IN_FOLDER_NAME,
    "prior.conjunctions": Role.NOT_IN_HPARAMS,
    "prior.leaves": Role.TABLE | Role.NOT_IN_HPARAMS,
    "prior.match": Role.NOT_IN_HPARAMS,
    "prior.preferences": Role.NOT_IN_HPARAMS,
    "prior.punctuation_free": Role.NOT_IN_HPARAMS,
    "prior.rules": Role.TABLE | Role.NOT_IN_HPARAMS,
    "prior.terms": Role.TABLE,
    "seed": Role.NOT_IN_STAGE | Role.NOT_IN_REPORT,
    "seeds": Role.NOT_IN_FIT | Role.NOT_IN_STAGE | Role.NOT_IN_REPORT,
    "stages": Role.NOT_IN_STAGE | Role.NOT_IN_FOLDER_NAME,
    "step_options": Role.TABLE | Role.NOT_IN_STAGE,
    "steps": Role.NOT_IN_STAGE | Role.NOT_IN_FOLDER_NAME,
    "tags.options": Role.TABLE,
    "tags.split": Role.TABLE | Role.NOT_IN_HPARAMS,
    "variant.corrupt_output": Role.NOT_IN_HPARAMS | Role.NOT_IN_REPORT,
    "variant.corruptions": Role.TABLE | Role.NOT_IN_HPARAMS | Role.NOT_IN_REPORT,
    "word_order": Role.NOT_IN_STAGE,
    # Reading
    "data.annotated": _FILES | _COMMAND,
    "data.dev": _FILES | _COMMAND,
    "data.heads": Role.NOT_IN_STAGE,
    "data.hold_out": _COMMAND,
    "data.related": _FILES | _COMMAND,
    "data.test": _FILES | _COMMAND,
    "data.train": _FILES | _COMMAND,
    "data.treebank": _COMMAND,
    "data.url": _FILE | _COMMAND | Role.NOT_IN_HPARAMS,
    "encoding": _COMMAND,
    "format": _COMMAND,
    "lang.treebank": Role.NOT_IN_REPORT,
    "max_words": _COMMAND | _MACHINE | Role.NOT_IN_REPORT,
    "tags.encoder": Role.NAME | Role.NOT_IN_FOLDER_NAME,
    "tags.encoding": Role.NOT_RECORDED,
    "tags.file": _FILE,
    "tags.format": Role.NOT_RECORDED,
    "tags.map": _FILE,
    "tags.text": _FILES,
    "tags.words": _FILE,
    "text": Role.NOT_IN_STAGE,
    "text.letters": Role.NAME | Role.LITERAL | Role.NOT_IN_FOLDER_NAME,
    "text.stops": Role.NAME | Role.LITERAL | Role.NOT_IN_FOLDER_NAME,
    "text.tiers": _COMMAND | _FILE | Role.LITERAL | Role.NOT_IN_HPARAMS | Role.NOT_IN_REPORT,
    # Running
    "device": _MACHINE | Role.NOT_IN_STAGE,
    "imports": _FOLDER | _FILES,
    "out": _FOLDER | _FILE,
    "overwrite": _FOLDER,
    "resume": _FOLDER,
    "tags.device": _MACHINE,
    "trees.name": _MACHINE,
    # The other commands
    "baseline": _FILES,
    "exclude": _FILES,
    "gold": _FILES,
    "host": Role.NAME | Role.LITERAL,
    "ids": Role.NAME | Role.LITERAL | Role.LIST,
    "input": _FILES,
    "json": _FILE | Role.LITERAL,
    "name": Role.NAME | Role.LITERAL,
    "output": _FILE | Role.LITERAL,
    "system": _FILES,
    "treebank": _FILE | Role.LITERAL,
}


def having(role: Role) -> list[str]:
    return [key for key, roles in KEYS.items() if role in roles]


def has(key: str, role: Role) -> bool:
    """Say whether the key, or a section that holds it, has the role."""
    if role in KEYS.get(key, Role(0)):
        return True
    return "." in key and has(key.rpartition(".")[0], role)


def is_table(key: str) -> bool:
    return Role.TABLE in KEYS.get(key, Role(0))


def in_table(key: str) -> bool:
    return has(key.rpartition(".")[0], Role.TABLE)


def flatten(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Dotted keys and their values. An empty table is a value."""
    for key, value in settings.items():
        if isinstance(value, Mapping) and (value or not is_table(f"{prefix}{key}")):
            yield from flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def without(settings: Mapping[str, Any], role: Role, prefix: str = "") -> dict[str, Any]:
    """Nested settings, less the keys that have the role."""
    return {
        key: without(value, role, f"{prefix}{key}.") if isinstance(value, Mapping) else value
        for key, value in settings.items()
        if not has(f"{prefix}{key}", role)
    }
