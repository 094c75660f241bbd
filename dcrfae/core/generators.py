"""Keeps PyTorch's modules away from its global random generator, which all threads share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch.overrides import TorchFunctionMode

from dcrfae.core.locks import ProcessLock

_INITIALISERS = {"kaiming_uniform_", "normal_", "randn", "uniform_"}
_global_generator = ProcessLock()


class Initialising(TorchFunctionMode):
    """In its block, this thread's new layers draw their weights from a generator of their own."""

    def __init__(self, seed: int = 0) -> None:
        super().__init__()
        self.generator = torch.Generator().manual_seed(seed)

    def __torch_function__(
        self, function: Any, types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        own = {"generator": self.generator} if function.__name__ in _INITIALISERS else {}
        return function(*args, **(kwargs or {}) | own)


@contextmanager
def borrowed(seed: int, device: torch.device) -> Iterator[None]:
    """Seed the global generators for code that is not ours, and restore them afterwards.

    Threads take turns, so that none of them draws another's numbers.
    """
    with _global_generator.held(), torch.random.fork_rng([device] if device.type == "cuda" else []):
        torch.default_generator.manual_seed(seed)
        if device.type == "cuda":
            with torch.cuda.device(device):
                torch.cuda.manual_seed(seed)
        yield
