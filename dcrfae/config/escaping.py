"""Protects text from OmegaConf, which evaluates `${…}` unless a backslash precedes it."""

import re
from collections.abc import Callable
from typing import Any

_OPENING = re.compile(r"(\\*)\$\{")


def escaped(value: Any) -> Any:
    """Return the value with each string in it written so that OmegaConf reads it back as it is."""
    return _with_backslashes(value, lambda count: 2 * count + 1)


def unescaped(value: Any) -> Any:
    """Undo `escaped`, and evaluate nothing."""
    return _with_backslashes(value, lambda count: count // 2)


def _with_backslashes(value: Any, change: Callable[[int], int]) -> Any:
    if isinstance(value, dict):
        return {key: _with_backslashes(item, change) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_with_backslashes(item, change) for item in value]
    if isinstance(value, str):
        return _OPENING.sub(lambda found: "\\" * change(len(found[1])) + "${", value)
    return value
