"""Makes a user's own parts into options, so that they need no YAML file."""

from typing import Any

from dcrfae.config.folder import files_of
from dcrfae.core import registry
from dcrfae.core.errors import InputError, unknown

KINDS = {
    "variant": "corruption",
    "prior": "prior_term",
    "tags": "tag_scheme",
    "model": "model",
    "encoder": "encoder",
    "decoder": "decoder",
}
_METHODS = {
    "corruption": ["__call__"],
    "decoder": ["forward", "state_dict"],
    "step": ["provides", "fit", "__call__", "state", "from_state"],
    "encoder": ["forward", "state_dict"],
    "model": ["forward", "loss", "state_dict"],
    "prior_term": ["__call__"],
    "tag_scheme": ["reads_tags", "fit", "names"],
}


def register(kind: str, name: str, part: type) -> None:
    """Give a class of yours a name, by which settings choose it and saved parsers find it again.

    `kind` is `step`, `encoder`, `decoder`, `corruption`, `prior_term`, `tag_scheme` or `model`.
    """
    if kind not in registry.KINDS:
        raise unknown("kind of part", kind, registry.KINDS)
    if not (isinstance(name, str) and name.isidentifier() and name.isascii()):
        raise InputError(f"{name!r} cannot name a part; use letters, digits and _")
    taken = [name for group in KINDS if KINDS[group] == kind for name in files_of(group)]
    if registry.is_built_in(kind, name) or name in taken:
        raise InputError(f"'{name}' is a name of dcrfae's own; choose another for your {kind}")
    registry.add(kind, name, _checked(kind, part))


def named(settings: dict[str, Any]) -> dict[str, Any]:
    """Flat settings, with a name in place of each class that is given as a value."""
    kinds = KINDS | {f"{group}.name": kind for group, kind in KINDS.items()}
    if isinstance(steps := settings.get("steps"), list | tuple):
        names = [
            s if isinstance(s, str) else registry.name_of("step", _checked("step", s))
            for s in steps
        ]
        settings = settings | {"steps": names}
    return {
        key: registry.name_of(kinds[key], _checked(kinds[key], value))
        if key in kinds and (callable(value) or hasattr(value, "names"))
        else value
        for key, value in settings.items()
    }


def options(group: str) -> dict[str, dict[str, Any]]:
    """Return what a YAML file would hold for each of the user's parts in the group."""
    if group not in KINDS:
        return {}
    return {name: _option(group, name) for name in registry.own_names(KINDS[group])}


def _option(group: str, name: str) -> dict[str, Any]:
    if group == "variant":
        return {"variant": {"name": name, "corruptions": {name: "${p}"}, "corrupt_output": False}}
    if group == "prior":
        terms = {name: "${prior.weight}"}
        return {"prior": {"name": name, "match": "universal", "rules": {}, "terms": terms}}
    if group == "encoder":
        # With no L1 to hold it, a network would grow its scores without bound to earn μ|d|.
        return {"encoder": name, "lr": 0.003, "regularizer": "penalty"}
    if group == "decoder":
        return {"decoder": name}
    if group == "tags":
        return {"tags": {"name": name, "options": {}}}
    return {
        "defaults": [{"override /variant": "none"}],
        "model": {"name": name, "options": {}, "batch_size": 50, "start_passes": 5},
        "lr": 0.01,
    }


def _checked(kind: str, part: Any) -> type:
    if not isinstance(part, type):
        raise InputError(
            f"give the {kind}'s class, not {part!r:.60}: it is made anew for each seed, and when "
            "a parser is loaded"
        )
    if missing := [name for name in _METHODS[kind] if name not in dir(part)]:
        raise InputError(
            f"{part.__name__} cannot serve as {kind}: it lacks {', '.join(missing)}; "
            "see docs/research/extending.md"
        )
    return part
