"""Converts plain values, from settings or from a saved model, into a dataclass.

OmegaConf could do this too, but it would take the word `???` for a missing value and evaluate
`${…}`. Here a string is only ever a string.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import MISSING, fields, is_dataclass
from types import NoneType, UnionType
from typing import Any, get_args, get_origin

from dcrfae.core.errors import InputError

_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_BOOLEANS |= {"1": True, "0": False}
_DESCRIPTIONS = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


class UnknownKey(InputError):
    """The dataclass has no field for the key, which is the error's only argument."""


def required(key: str) -> InputError:
    return InputError(f"{key}= is required; see --help")


def converted(kind: Any, value: Any, key: str) -> Any:
    """Return the value as the type `kind`. Errors name it as `key`."""
    origin, arguments = get_origin(kind), get_args(kind)
    if kind is Any or type(value) is kind:
        return value
    if origin is UnionType:
        (other,) = set(arguments) - {NoneType}
        return None if value is None else converted(other, value, key)
    if origin is list:
        if not isinstance(value, list | tuple):
            raise _refusal(key, value, "a list")
        return [converted(arguments[0], item, key) for item in value]
    if origin is dict or is_dataclass(kind):
        if not isinstance(value, Mapping):
            raise _refusal(key, value, "a table of keys and values")
        if origin is not dict:
            return _dataclass(kind, value, f"{key}." if key else "")
        return {str(k): converted(arguments[1], v, f"{key}.{k}") for k, v in value.items()}
    if isinstance(value, str | int | float):
        with suppress(KeyError, ValueError):  # by way of text, so that 2.5 is no whole number
            return _BOOLEANS[str(value).lower()] if kind is bool else kind(str(value))
    raise _refusal(key, value, _DESCRIPTIONS[kind])


def _dataclass(kind: Any, values: Mapping[str, Any], prefix: str) -> Any:
    types = {field.name: field.type for field in fields(kind)}
    for name in values:
        if name not in types:
            raise UnknownKey(f"{prefix}{name}")
    for field in fields(kind):
        if field.name not in values and field.default is field.default_factory is MISSING:
            raise required(prefix + field.name)
    return kind(**{name: converted(types[name], values[name], prefix + name) for name in values})


def _refusal(key: str, value: object, description: str) -> InputError:
    return InputError(f"{key}: it must be {description}, not {value!r:.60}")
