"""Compares each of Triton's kernels with the CPU's on this GPU, before it does any real work."""

import logging
from collections.abc import Callable
from functools import cache
from typing import Any

import torch
from torch import Tensor

from dcrfae.core.errors import InputError, first_line
from dcrfae.trees import on_host
from dcrfae.trees.backends import numba

log = logging.getLogger(__name__)

OPERATIONS: dict[str, Callable[[Any, Tensor, Tensor], tuple[Tensor, ...]]] = {
    "argmax": lambda backend, scores, lengths: (backend.argmax(scores, lengths),),
    "log_partition": lambda backend, scores, lengths: backend.sums(scores, lengths, False)[:1],
    "marginals": lambda backend, scores, lengths: backend.sums(scores, lengths, True),
}


class CheckedKernels:
    """Triton compiles a kernel for each operation, type of score and range of sentence lengths.

    A run pays for checking only those that it launches. The CPU stands in for a kernel that fails,
    unless the user has `demanded` Triton.
    """

    def __init__(self, triton: Any, device: torch.device, demanded: bool) -> None:
        self.triton, self.device, self.demanded = triton, device, demanded
        self._backend_for = cache(self._check)

    def argmax(self, scores: Tensor, lengths: Tensor) -> Tensor:
        heads: Tensor = self._backend("argmax", scores).argmax(scores, lengths)
        return heads

    def sums(self, scores: Tensor, lengths: Tensor, with_arcs: bool) -> tuple[Tensor, Tensor]:
        backend = self._backend("marginals" if with_arcs else "log_partition", scores)
        log_z, marginals = backend.sums(scores, lengths, with_arcs)
        return log_z, marginals

    def _backend(self, operation: str, scores: Tensor) -> Any:
        words = self.triton.length_with_same_kernel(scores.shape[1] - 1)
        return self._backend_for(operation, words, scores.dtype)

    def _check(self, operation: str, words: int, dtype: torch.dtype) -> Any:
        problem = problem_of(self.triton, self.device, operation, words, dtype)
        if problem is None:
            return self.triton
        if self.demanded:
            raise InputError(f"trees=triton, but {problem}; use trees=auto")
        log.warning(
            f"Warning: the CPU finds the {operation} of sentences of about {words} words, "
            f"since {problem}"
        )
        return on_host


def problem_of(
    triton: Any, device: torch.device, operation: str, words: int, dtype: torch.dtype
) -> str | None:
    """Run one kernel on a small batch of sentences up to so many words, and say what goes wrong."""
    generator, run = torch.Generator().manual_seed(0), OPERATIONS[operation]
    scores = torch.randn(4, words + 1, words + 1, generator=generator, device="cpu", dtype=dtype)
    lengths = torch.tensor([words, 2 * words // 3, 2, 1], device="cpu")
    try:
        found = [result.cpu() for result in run(triton, scores.to(device), lengths)]
    except Exception as error:  # it may lack a C compiler, Python's headers or a writable cache
        return f"Triton cannot compile or run its kernels ({first_line(error)})"
    for ours, expected in zip(found, run(numba, scores, lengths), strict=True):
        if not torch.allclose(ours, expected, atol=1e-4):
            return "Triton's kernels disagree with the CPU's on this GPU"
    return None
