"""The one description of each key, from the `keys.yaml` in the folder of the part that owns it.

A description may list the models, or the tag schemes, that read its key. `--help`, the reference
page and the warnings about unused keys all go by these files, which need no import of PyTorch.
"""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from dcrfae.core import registry

# These folders own the keys of training, in the order of the manual.
OWNERS = (
    "runs",
    "formats",
    "tokeniser",
    "pipeline",
    "steps/parsing",
    "steps/tagger",
    "steps/neural_parser",
    "steps/induction",
    "parts/priors",
    "word_classes",
)
OWN = "your own"  # stands for any part that the user has registered

_PACKAGE = Path(__file__).resolve().parents[1]
_KINDS = {"model": "model", "tags": "tag_scheme"}


class Description(NamedTuple):
    text: str  # in Markdown, with links from docs/reference
    readers: dict[str, list[str]]  # the values of `model` or `tags` that read the key; else all do


@cache
def described_in(folder: str) -> dict[str, Any]:
    content = (_PACKAGE / folder / "keys.yaml").read_bytes()
    found: dict[str, Any] = yaml.load(content, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    return found


def descriptions(entries: dict[str, Any]) -> dict[str, Description]:
    """An entry is its text alone, or has that as `text` beside its readers."""
    tables: dict[str, Any] = {
        key: {"text": own} if isinstance(own, str) else own for key, own in entries.items()
    }
    return {
        key: Description(own["text"], {group: own[group] for group in _KINDS if group in own})
        for key, own in tables.items()
    }


@cache
def of_training() -> dict[str, Description]:
    each = (descriptions(described_in(folder)["keys"]) for folder in OWNERS)
    return {key: description for own in each for key, description in own.items()}


def is_read_by(key: str, group: str, name: str) -> bool:
    """Say whether this value of `model` or `tags` reads a key, or an entry of a table."""
    described = of_training().get(key) or of_training().get(".".join(key.split(".")[:2]))
    if described is None or group not in described.readers:
        return True
    is_own = name in registry.own_names(_KINDS[group])
    return (OWN if is_own else name) in described.readers[group]
