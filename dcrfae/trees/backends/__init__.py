"""The back ends of tree inference, one module each."""

import importlib
from functools import cache
from typing import Any, Protocol

import torch
from torch import Tensor

from dcrfae.errors import InputError
from dcrfae.plugins import plugin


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
    if name == "auto":
        name = "numba" if device.type == "cpu" else "torch_struct"
    backend: Backend = _named(name)
    if (only := _named(name).ONLY_DEVICE) not in (None, device.type):
        raise InputError(f"trees={name} runs on {only} only, not on {device}")
    return backend if projective else importlib.import_module("dcrfae.trees.nonprojective")


def choose_device(name: str, backend: str) -> torch.device:
    """Resolve `device=`. `auto` is CUDA if there is one and the back end can use it."""
    if name == "auto":
        only = None if backend == "auto" else _named(backend).ONLY_DEVICE
        name = only or ("cuda" if torch.cuda.is_available() else "cpu")
    kind, _, index = name.partition(":")
    if name != "cpu" and not (kind == "cuda" and (name == kind or index.isdecimal())):
        raise InputError(f"unknown device '{name}'; choose from auto, cpu, cuda, cuda:N")
    if kind == "cuda" and int(index or 0) >= torch.cuda.device_count():
        raise InputError(f"device={name}, but PyTorch finds no such CUDA device; use device=cpu")
    device = torch.device(name)
    choose(backend, device)
    return device


def log_partition(engine: Backend, scores: Tensor, lengths: Tensor) -> Tensor:
    """log Z, with the marginals as its gradient."""
    if scores.requires_grad and torch.is_grad_enabled():
        log_z: Tensor = _LogPartition.apply(scores, lengths, engine)
        return log_z
    return engine.sums(scores.detach(), lengths, False)[0]


class _LogPartition(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, scores: Tensor, lengths: Tensor, engine: Backend) -> Tensor:
        log_z, arc_marginals = engine.sums(scores.detach(), lengths, True)
        ctx.save_for_backward(arc_marginals)
        return log_z

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return gradient[:, None, None] * ctx.saved_tensors[0], None, None


def _named(name: str) -> Any:
    return plugin(__name__, name, "tree back end")
