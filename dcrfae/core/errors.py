"""The error that a user can put right."""

import logging
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

log = logging.getLogger(__name__)


class InputError(ValueError):
    """A file or a setting is wrong. The message is one line, and names the cause."""


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """Make the error for a name that is not `known`. It suggests the nearest one, or else all."""
    choices = sorted(known)
    close = get_close_matches(name.lower(), choices, n=1)
    advice = f"did you mean '{close[0]}'?" if close else f"choose from {', '.join(choices)}"
    return InputError(f"unknown {kind} '{name}'; {advice}")


def first_line(error: object) -> str:
    """Return the first line of a library's error or warning, or else its kind."""
    return str(error).strip().partition("\n")[0] or type(error).__name__


def needs_extra(what: str, extra: str) -> InputError:
    return InputError(f"{what} needs an extra; in the clone, run: pip install '.[{extra}]'")


def warn_of_no_effect(keys: Iterable[str], reason: str) -> None:
    """Warn that these settings, which the user gave, have no effect."""
    for key in keys:
        log.warning(f"Warning: {key} has no effect, since {reason}")


def warn_of_each(findings: Sequence[str], most: int = 20) -> None:
    """Give a warning for each finding, and only count those past the `most`."""
    for finding in findings[:most]:
        log.warning(f"Warning: {finding}")
    if len(findings) > most:
        log.warning(f"Warning: there are {len(findings) - most:,} more of that kind")
