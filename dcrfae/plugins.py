"""Finds a back end, tag scheme, corruption or model by the name of its module."""

import importlib
import pkgutil
from functools import cache
from typing import Any

from dcrfae.errors import unknown


@cache
def plugin(package: str, name: str, kind: str) -> Any:
    """Import the module `name` of `package`. Names come from model files too, so only those."""
    folder = importlib.import_module(package).__path__
    names = [module.name for module in pkgutil.iter_modules(folder)]
    if name not in names:
        raise unknown(kind, name, names)
    return importlib.import_module(f"{package}.{name}")
