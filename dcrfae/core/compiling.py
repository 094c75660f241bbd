"""Compiles loops with numba, and keeps them on disk for as long as their sources stay the same.

numba's own cache watches only a function's file, so it would go on running a kernel whose helpers
or constants an upgrade has changed. Ours lies in a folder named after all that the kernel uses.
"""

import hashlib
import logging
import os
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import numba
import platformdirs
from numba.core import event
from numba.core.compiler_lock import global_compiler_lock

log = logging.getLogger(__name__)

NOTICE = "Compiling kernels for this machine, which takes some seconds; later runs reuse them"


class _Announcer(event.Listener):  # type: ignore[misc]
    """Explains the wait, when the first of our kernels has to be compiled."""

    def __init__(self) -> None:
        self.kernels: set[Any] = set()
        self.has_spoken = False

    def on_start(self, compilation: Any) -> None:
        if compilation.data["dispatcher"] in self.kernels and not self.has_spoken:
            self.has_spoken = True
            log.info(NOTICE)

    def on_end(self, compilation: Any) -> None:
        pass


_announcer = _Announcer()
event.register("numba:compile", _announcer)
if hasattr(os, "register_at_fork"):
    # A fork waits while another thread compiles, or the child would inherit a lock that stays shut.
    os.register_at_fork(
        before=global_compiler_lock.acquire,
        after_in_parent=global_compiler_lock.release,
        after_in_child=global_compiler_lock.release,
    )


def kernel(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`numba.njit`, with a cache wherever there is a folder to write it to."""

    def decorate(function: Callable[..., Any]) -> Any:
        compiled = numba.njit(no_cfunc_wrapper=True, **options)(function)
        _announcer.kernels.add(compiled)
        if (root := _cache_root()) and compiled is not function:  # NUMBA_DISABLE_JIT leaves it
            with global_compiler_lock:  # another thread may be importing kernels too
                usual = numba.config.CACHE_DIR
                numba.config.CACHE_DIR = str(root / _fingerprint(function.__module__))
                try:
                    compiled.enable_caching()
                finally:
                    numba.config.CACHE_DIR = usual
        return compiled

    return decorate


def inner(function: Callable[..., Any]) -> Any:
    """Compile a function that only kernels call. With no entry from Python, it compiles faster."""
    return numba.njit(no_cpython_wrapper=True, no_cfunc_wrapper=True)(function)


@cache
def _cache_root() -> Path | None:
    """Choose the first writable place of NUMBA_CACHE_DIR, the package and the user's cache."""
    with global_compiler_lock:  # `kernel` changes the setting for a moment
        chosen = [Path(numba.config.CACHE_DIR)] if numba.config.CACHE_DIR else []
    package = Path(__file__).parent / "__pycache__"
    for folder in (*chosen, package, platformdirs.user_cache_path("dcrfae", appauthor=False)):
        try:
            (folder / "kernels").mkdir(parents=True, exist_ok=True)
            TemporaryFile(dir=folder / "kernels").close()
        except OSError:
            continue
        return folder / "kernels"
    log.warning(
        "Warning: no cache can be written, so each run compiles its kernels again; "
        "set NUMBA_CACHE_DIR to a folder of yours"
    )
    return None


@cache
def _fingerprint(name: str) -> str:
    """Hash a module's source, its constants, and the modules whose kernels it imports."""
    module = sys.modules[name]
    digest = hashlib.sha256(Path(str(module.__file__)).read_bytes())
    for value in list(vars(module).values()):
        if isinstance(value, int | float | tuple):
            digest.update(repr(value).encode())
        elif type(value).__module__.startswith("numba.") and (home := value.__module__) != name:
            digest.update(_fingerprint(home).encode())
    return digest.hexdigest()[:16]
