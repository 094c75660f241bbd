"""Learn a dependency parser from sentences that have no trees.

The names below, and `dcrfae.trees`, are the public interface. They are imported when first used,
so that `--help` and a mistyped key do not wait for PyTorch.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dcrfae import trees
    from dcrfae.config.own_parts import register
    from dcrfae.core.errors import InputError
    from dcrfae.corpus.corpus import Corpus
    from dcrfae.corpus.sentences import Parse
    from dcrfae.formats.reading import read
    from dcrfae.pipeline.fit import fit
    from dcrfae.pipeline.parser import Parser, load
    from dcrfae.scoring.figures import score

__all__ = [
    "Corpus",
    "InputError",
    "Parse",
    "Parser",
    "fit",
    "load",
    "read",
    "register",
    "score",
    "trees",
]

_HOMES = {
    "Corpus": "corpus.corpus",
    "InputError": "core.errors",
    "Parse": "corpus.sentences",
    "Parser": "pipeline.parser",
    "fit": "pipeline.fit",
    "load": "pipeline.parser",
    "read": "formats.reading",
    "register": "config.own_parts",
    "score": "scoring.figures",
}


def __getattr__(name: str) -> Any:
    if name == "trees":
        return importlib.import_module("dcrfae.trees")
    if name in _HOMES:
        return getattr(importlib.import_module(f"dcrfae.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'dcrfae' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__
