"""Learn a dependency parser from sentences that have no trees.

The names below, and `dcrfae.trees`, are the public interface. They are imported when first used,
so that `--help` and a mistyped key do not wait for PyTorch.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dcrfae import trees
    from dcrfae.corpus.reading import read
    from dcrfae.errors import InputError
    from dcrfae.parser import Parser, load
    from dcrfae.training.fitting import fit

__all__ = ["InputError", "Parser", "fit", "load", "read", "trees"]

_HOMES = {
    "InputError": "errors",
    "Parser": "parser",
    "fit": "training.fitting",
    "load": "parser",
    "read": "corpus.reading",
}


def __getattr__(name: str) -> Any:
    if name == "trees":
        return importlib.import_module("dcrfae.trees")
    if name in _HOMES:
        return getattr(importlib.import_module(f"dcrfae.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'dcrfae' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__
