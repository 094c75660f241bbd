"""Calls the `run` kernel of one of this folder's modules on a batch of tensors."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from dcrfae.core.arrays import Array
from dcrfae.core.threads import launch


def sorted_batch(scores: Tensor, lengths: Tensor) -> tuple[Array, Array, Array]:
    """Return both as arrays, and the order of the sentences from the longest down."""
    counts = lengths.contiguous().numpy()
    return scores.contiguous().numpy(), counts, (-counts).argsort(kind="stable")


def best_trees(module: Any, scores: Tensor, lengths: Tensor, *options: Any) -> Tensor:
    heads = np.zeros(scores.shape[:2], np.int64)
    launch(module.run, *sorted_batch(scores, lengths), heads, *options)
    return torch.from_numpy(heads)


def sums(
    module: Any, scores: Tensor, lengths: Tensor, with_arcs: bool, *options: Any
) -> tuple[Tensor, Tensor]:
    """log Z, which is NaN where the kernel gives up, and the marginals if they are asked for."""
    batch = sorted_batch(scores, lengths)
    log_z = np.zeros(len(scores), batch[0].dtype)
    marginals = np.zeros(scores.shape if with_arcs else (0, 0, 0), batch[0].dtype)
    launch(module.run, *batch, log_z, marginals, *options)
    return torch.from_numpy(log_z), torch.from_numpy(marginals)


def sums_with_fallback(
    module: Any, fallback: Any, scores: Tensor, lengths: Tensor, with_arcs: bool, *options: bool
) -> tuple[Tensor, Tensor]:
    """Run `sums`, and `fallback` for the sentences whose weights float64 cannot hold."""
    log_z, marginals = sums(module, scores, lengths, with_arcs, *options)
    if len(rest := np.isnan(log_z.numpy()).nonzero()[0]):
        log_z[rest], arcs = fallback(scores[rest], lengths[rest], with_arcs, *options)
        if with_arcs:
            marginals[rest] = arcs
    return log_z, marginals
