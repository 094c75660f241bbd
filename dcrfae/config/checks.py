"""Checks of values, which name the key."""

import math

from dcrfae.core.errors import InputError, unknown


def require(holds: bool, key: str, value: object, what: str) -> None:
    if not holds:
        raise InputError(f"{key}={value}: it must be {what}")


def at_least(least: float, prefix: str, section: object, *keys: str) -> None:
    for key in keys:
        value = getattr(section, key)
        require(least <= value < math.inf, prefix + key, value, f"{least} or more")


def one_of(key: str, value: str, *choices: str) -> None:
    if value not in choices:
        raise unknown(key, value, choices)
