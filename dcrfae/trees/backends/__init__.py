"""The back ends of tree inference, one module each."""

import importlib
import logging
from functools import cache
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
    chosen = automatic(device) if name == "auto" else name
    if chosen == "triton":
        from dcrfae.trees.backends.checked import CheckedKernels  # it imports the CPU's kernels

        return CheckedKernels(_named(chosen), device, demanded=name == "triton")
    backend: Backend = _named(chosen)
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
    """Try the kernels for short sentences on this GPU, and say why they cannot serve, if so."""
    from dcrfae.trees.backends.checked import problem_of

    try:
        triton = _named("triton")
    except InputError:
        return "Triton is not installed"
    except Exception as error:  # as from a broken install
        return f"Triton cannot be imported ({first_line(error)})"
    problems = (problem_of(triton, device, o, 10, torch.float32) for o in ("argmax", "marginals"))
    return next(filter(None, problems), None)


def _named(name: str) -> Any:
    if name not in _NAMES:
        raise unknown("tree back end", name, _NAMES)
    return importlib.import_module(f"{__name__}.{name}")
