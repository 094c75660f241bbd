"""Checks the fields of a saved part, so that a new field cannot slip into the file format."""

from typing import Any

NUMBER = int | float


def check_fields(value: Any, expected: Any, place: str) -> None:
    """Raise ValueError unless the value has just these fields. `expected` has the type of each."""
    if not isinstance(expected, dict):
        if not isinstance(value, expected):
            raise ValueError(f"{place} must be {expected}")
    elif not isinstance(value, dict) or value.keys() != expected.keys():
        raise ValueError(f"{place} must have the fields {', '.join(expected)}")
    else:
        for name, own in expected.items():
            check_fields(value[name], own, f"{place}.{name}")
