"""The tuned CPU back end: compiled kernels, with as many threads as PyTorch is set to use."""

from typing import Any

import numba
import torch
from torch import Tensor

from dcrfae.trees import eisner
from dcrfae.trees import inside_outside as sums

ONLY_DEVICE = "cpu"


def argmax(scores: Tensor, lengths: Tensor) -> Tensor:
    heads = torch.zeros(scores.shape[:2], dtype=torch.int64)
    _launch(eisner.decode, eisner.decode_threaded, scores, lengths, heads)
    return heads


def inside(scores: Tensor, lengths: Tensor) -> Tensor:
    return _sum_over_trees(scores, lengths, scores.new_zeros(0, 0, 0))


def inside_outside(scores: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
    marginals = scores.new_zeros(scores.shape)
    return _sum_over_trees(scores, lengths, marginals), marginals


def _sum_over_trees(scores: Tensor, lengths: Tensor, marginals: Tensor) -> Tensor:
    log_z = scores.new_zeros(len(scores))
    _launch(sums.run, sums.run_threaded, scores, lengths, log_z, marginals)
    return log_z


def _launch(serial: Any, threaded: Any, *tensors: Tensor) -> None:
    arrays = [tensor.contiguous().numpy() for tensor in tensors]
    torch_threads = torch.get_num_threads()
    threads = min(torch_threads, numba.config.NUMBA_NUM_THREADS)
    if threads == 1:  # also the only path that is safe in a forked worker
        serial(*arrays, 0, 1)
        return
    numba.set_num_threads(threads)
    if torch.get_num_threads() != torch_threads:  # starting numba's OpenMP layer resets it
        torch.set_num_threads(torch_threads)
    threaded(*arrays, threads)
