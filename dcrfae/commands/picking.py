"""Which sentences `dcrfae show` draws."""

from difflib import get_close_matches
from typing import Any

import numpy as np

from dcrfae.core.arrays import Ints
from dcrfae.core.errors import InputError


def by_id(given: Any, ids: list[str | None]) -> Ints:
    """Each name is a `sent_id` or, if no sentence has that one, a number counted from 1."""
    chosen: list[int] = []
    for name in map(str, given if isinstance(given, list) else [given]):
        if name in ids:
            chosen += [index for index, own in enumerate(ids) if own == name]
        elif name.isdecimal() and len(name) < 10 and 1 <= int(name) <= len(ids):
            chosen.append(int(name) - 1)
        else:
            advice = f"give a sent_id, or a number from 1 to {len(ids)}"
            if "," in name:
                advice = f"write several as ids=[{name}]"
            elif close := get_close_matches(name, [own for own in ids if own], n=1):
                advice = f"did you mean '{close[0]}'?"
            raise InputError(f"no sentence has the id '{name}'; {advice}")
    return np.array(list(dict.fromkeys(chosen)), dtype=np.int64)


def highest(counts: Ints) -> Ints:
    """Return the sentences whose count is not 0, highest first. Ties keep the file's order."""
    order = np.argsort(-counts, kind="stable")
    return order[counts[order] > 0]
