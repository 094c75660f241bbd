"""Resolves `device=`, after trying what this machine's GPU can do."""

import warnings
from functools import cache
from typing import NamedTuple

import torch

from dcrfae.core.errors import InputError, first_line
from dcrfae.trees import backends

CPU = torch.device("cpu")
NO_GPU = "PyTorch finds no GPU"


class Choice(NamedTuple):
    device: torch.device
    reason: str | None = None  # why `auto` passed the GPU by


def choose_device(
    name: str, backend: str = "auto", host_work: str | None = None, job: int | None = None
) -> Choice:
    """`auto` is CUDA where the tuned kernels run there, and nothing needs the host at each step.

    `host_work` names such a need. `job` numbers the jobs of a parallel sweep, which take the GPUs
    in turn.
    """
    kind, _, index = name.partition(":")
    if name not in ("auto", "cpu", "cuda") and not (kind == "cuda" and index.isdecimal()):
        raise InputError(f"unknown device '{name}'; choose from auto, cpu, cuda, cuda:N")
    only = None if backend == "auto" else backends.only_device(backend)
    if name == "cpu" or (name == "auto" and only == "cpu"):
        backends.choose(backend, CPU)
        return Choice(CPU)

    gpu, problem = _gpu(int(index) if index else None, job)
    if name == "auto" and only is None:
        problem = problem or host_work or _pytorch_problem(gpu)
        if problem is None and backend == "auto":
            problem = backends.triton_problem(gpu)
        return Choice(CPU, problem) if problem else Choice(gpu)

    asked = f"trees={backend}" if name == "auto" else f"device={name}"
    if problem := problem or _pytorch_problem(gpu):
        raise InputError(f"{asked}, but {problem}; use device=cpu with trees=auto")
    if backend == "triton" and (problem := backends.triton_problem(gpu)):
        raise InputError(f"trees=triton, but {problem}; use trees=auto")
    if only not in (None, "cuda"):
        raise InputError(f"trees={backend} runs on {only} only, not on {gpu}")
    return Choice(gpu)


def _gpu(index: int | None, job: int | None) -> tuple[torch.device, str | None]:
    """The GPU to use, and why there is none, if so."""
    if index is not None and index >= torch.cuda.device_count():
        return CPU, "PyTorch finds no such CUDA device"
    if problem := _driver_problem():
        return CPU, problem
    if index is None and job is not None:
        index = job % torch.cuda.device_count()
    return torch.device("cuda" if index is None else f"cuda:{index}"), None


@cache
def _driver_problem() -> str | None:
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        if torch.cuda.is_available():
            return None
    if said:  # as when the driver is too old for this build
        cause = first_line(said[0].message).removeprefix("CUDA initialization: ").partition(". ")[0]
        return f"PyTorch cannot start CUDA ({cause}); see docs/reference/install.md"
    return NO_GPU


@cache
def _pytorch_problem(gpu: torch.device) -> str | None:
    """A build that has no kernels for a GPU still lists it, and fails at the first operation."""
    try:
        with warnings.catch_warnings(action="ignore"):  # they take many lines to say the same
            torch.ones(2, device=gpu).sum().item()
    except RuntimeError as error:
        return f"this PyTorch cannot use {gpu} ({first_line(error)}); see docs/reference/install.md"
    return None


def device_for_networks(name: str) -> torch.device:
    """Choose the device for ordinary PyTorch work, which needs no kernels of ours."""
    return choose_device(name, "torch_struct").device
