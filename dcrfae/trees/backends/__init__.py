"""The back ends of tree inference, one module each."""

import importlib
import logging
from functools import cache, partial
from typing import Any, Protocol

import torch
from torch import Tensor

from dcrfae.core.errors import InputError, first_line, unknown

log = logging.getLogger(__name__)

_NAMES = ("numba", "torch_struct", "triton")


class Backend(Protocol):
    """What a back end's module defines, beside `ONLY_DEVICE`: the one that it runs on, or None.

    `scores` is detached, float32 or float64; `lengths` is int64, checked, and on the host.
    """

    def argmax(self, scores: Tensor, lengths: Tensor) -> Tensor: ...

    def sums(self, scores: Tensor, lengths: Tensor, with_arcs: bool) -> tuple[Tensor, Tensor]:
        """log Z, and the marginals if they are asked for."""


@cache
def choose(name: str, device: torch.device, projective: bool = True) -> Backend:
    """All back ends share one implementation of trees that need not be projective."""
    if name != "auto" and only_device(name) not in (None, device.type):
        raise InputError(f"trees={name} runs on {only_device(name)} only, not on {device}")
    if not projective:
        return importlib.import_module("dcrfae.trees.nonprojective")
    if name == "auto" and device.type == "cuda" and (problem := triton_problem(device)):
        log.warning(f"Warning: trees are found on the CPU, since {problem}")
        return importlib.import_module("dcrfae.trees.on_host")
    backend: Backend = _named(automatic(device) if name == "auto" else name)
    return backend


def automatic(device: torch.device) -> str:
    """The name of the back end that `auto` stands for."""
    if device.type == "cuda":
        return "numba" if triton_problem(device) else "triton"
    return "numba" if device.type == "cpu" else "torch_struct"


def only_device(name: str) -> str | None:
    only: str | None = _named(name).ONLY_DEVICE
    return only


@cache
def triton_problem(device: torch.device) -> str | None:
    """Why Triton's kernels cannot serve on this GPU, if they cannot: it tries a small batch."""
    scores = torch.randn(4, 11, 11, generator=torch.Generator().manual_seed(0), device="cpu")
    scores, lengths = scores.float(), torch.tensor([10, 7, 2, 1], device="cpu")
    try:
        triton, on_gpu = _named("triton"), scores.to(device)
        found = [triton.argmax(on_gpu, lengths), *triton.sums(on_gpu, lengths, True)]
        found = [result.cpu() for result in found]
    except InputError:
        return "Triton is not installed"
    except Exception as error:  # it may lack a C compiler, Python's headers or a writable cache
        return f"Triton cannot compile or run its kernels ({first_line(error)})"
    numba = _named("numba")
    expected = [numba.argmax(scores, lengths), *numba.sums(scores, lengths, True)]
    if not all(map(partial(torch.allclose, atol=1e-4), found, expected)):
        return "Triton's kernels disagree with the CPU's on this GPU"
    return None


def _named(name: str) -> Any:
    if name not in _NAMES:
        raise unknown("tree back end", name, _NAMES)
    return importlib.import_module(f"{__name__}.{name}")
