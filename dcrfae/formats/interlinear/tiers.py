"""Finds what each marker, tier or column holds: by `text.tiers`, or else by its name."""

import re
from collections.abc import Mapping, Sequence
from functools import cache

import yaml

from dcrfae.config import CONF
from dcrfae.core.errors import InputError
from dcrfae.corpus.words import unaccented

Chosen = Mapping[str, str]  # the value of `text.tiers`


@cache
def usual_names() -> dict[str, list[str]]:
    return dict(yaml.safe_load((CONF / "glosses/tiers.yaml").read_bytes()))


def plain(name: str) -> str:
    """Write a name as conf/glosses/tiers.yaml does."""
    return "_".join(re.findall(r"[^\W_]+", unaccented(name).casefold()))


def roles_of(names: Sequence[str], chosen: Chosen, source: str, kind: str) -> dict[str, str]:
    """Return the marker or column that holds each role. `kind` says which of the two they are."""
    found, by_plain = {}, {plain(name): name for name in reversed(names)}
    for role, name in chosen.items():
        if name not in names and plain(name) not in by_plain:
            raise ambiguous(source, f"no {kind} is named '{name}'", kind, names, role)
        found[role] = name if name in names else by_plain[plain(name)]
    for role, usual in usual_names().items():
        free = (by_plain[n] for n in usual if n in by_plain and by_plain[n] not in found.values())
        if role not in found and role != "other" and (own := next(free, None)):
            found[role] = own
    if not found.keys() & {"text", "words", "morphemes"}:
        raise ambiguous(source, f"cannot tell which {kind} has the text", kind, names, "text")
    return found


def ambiguous(source: str, cause: str, kind: str, names: Sequence[str], role: str) -> InputError:
    listed = ", ".join(name[:40] for name in names[:60])
    return InputError(
        f"{source}: {cause}; its {kind}s are {listed}. Choose with text.tiers.{role}=NAME"
    )
