"""Projective trees that also score whether a word has any children on each side.

For the kernels, those scores lie in the cells that no arc uses: `[word, 0]` is added to a tree in
which the word has a child on its left, and `[word, word]` for its right. The marginals give their
probabilities in the same cells. The kernels run on the host, whatever the device.
"""

import torch
from torch import Tensor

from dcrfae.trees.backends import numba


def argmax(scores: Tensor, lengths: Tensor) -> Tensor:
    if scores.is_meta:
        return scores.new_empty(scores.shape[:2], dtype=torch.int64)
    return numba.argmax(scores.cpu(), lengths, valence=True).to(scores.device)


def sums(scores: Tensor, lengths: Tensor, with_arcs: bool) -> tuple[Tensor, Tensor]:
    if scores.is_meta:
        return scores.new_empty(len(scores)), torch.empty_like(scores)
    log_z, marginals = numba.sums(scores.cpu(), lengths, with_arcs, valence=True)
    return log_z.to(scores.device), marginals.to(scores.device)


def sides(grid: Tensor) -> Tensor:
    """Return the cells of valence, as `[batch, word, left or right]`."""
    return torch.stack([grid[:, :, 0], grid.diagonal(dim1=1, dim2=2)], -1)


def with_sides(grid: Tensor, values: Tensor | None) -> Tensor:
    """Return `grid` with other `sides`, or with 0 for them."""
    grid = grid.clone()
    grid[:, :, 0] = 0 if values is None else values[..., 0]
    grid.diagonal(dim1=1, dim2=2)[:] = 0 if values is None else values[..., 1]
    return grid
