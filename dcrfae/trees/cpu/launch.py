"""Runs a kernel on as many threads as PyTorch is set to use.

A kernel is a pair of functions: `serial(*arrays, first, step)` does every step-th piece of the
work, and `threaded(*arrays, threads)` calls it once a thread.
"""

import os
import sys
from functools import cache, partial
from typing import Any

import numba
import numpy as np
import torch
from torch import Tensor

from dcrfae.core.arrays import Array


def launch(serial: Any, threaded: Any, *arguments: Any, most: int = sys.maxsize) -> None:
    """`most` is the number of pieces, if it may be 1."""
    torch_threads = torch.get_num_threads()
    threads = min(torch_threads, numba.config.NUMBA_NUM_THREADS)
    if min(threads, most) == 1 or _process_with_threads() != os.getpid():
        serial(*arguments, 0, 1)
        return
    if threads < numba.config.NUMBA_NUM_THREADS:
        numba.set_num_threads(threads)
    threaded(*arguments, threads)
    if torch.get_num_threads() != torch_threads:  # starting numba's OpenMP layer resets it
        torch.set_num_threads(torch_threads)


@cache
def _process_with_threads() -> int:
    """The process that started the threads, which do not survive a fork.

    numba would kill a forked child that used them, and PyTorch, which shares them, would hang.
    """
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=partial(torch.set_num_threads, 1))
    return os.getpid()


def sorted_batch(scores: Tensor, lengths: Tensor) -> tuple[Array, Array, Array]:
    """The two as arrays, and the order of the sentences from the longest down."""
    counts = lengths.contiguous().numpy()
    return scores.contiguous().numpy(), counts, (-counts).argsort(kind="stable")


def best_trees(module: Any, scores: Tensor, lengths: Tensor, *options: Any) -> Tensor:
    heads = np.zeros(scores.shape[:2], np.int64)
    launch(module.run, module.run_threaded, *sorted_batch(scores, lengths), heads, *options)
    return torch.from_numpy(heads)


def sums(
    module: Any, scores: Tensor, lengths: Tensor, with_arcs: bool, *options: Any
) -> tuple[Tensor, Tensor]:
    """log Z, which is NaN where the kernel gives up, and the marginals if they are asked for."""
    batch = sorted_batch(scores, lengths)
    log_z = np.zeros(len(scores), batch[0].dtype)
    marginals = np.zeros(scores.shape if with_arcs else (0, 0, 0), batch[0].dtype)
    launch(module.run, module.run_threaded, *batch, log_z, marginals, *options)
    return torch.from_numpy(log_z), torch.from_numpy(marginals)


def sums_with_fallback(
    module: Any, fallback: Any, scores: Tensor, lengths: Tensor, with_arcs: bool, *options: bool
) -> tuple[Tensor, Tensor]:
    """`sums`, with `fallback` for the sentences whose weights float64 cannot hold."""
    log_z, marginals = sums(module, scores, lengths, with_arcs, *options)
    if len(rest := np.isnan(log_z.numpy()).nonzero()[0]):
        log_z[rest], arcs = fallback(scores[rest], lengths[rest], with_arcs, *options)
        if with_arcs:
            marginals[rest] = arcs
    return log_z, marginals
