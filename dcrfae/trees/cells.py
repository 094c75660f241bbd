"""Which cells of a batch's scores are read, and what follows if one of them is NaN or +inf."""

import torch
from torch import Tensor


def words(scores: Tensor, lengths: Tensor) -> Tensor:
    """Flag the words of `[batch, n + 1]`, and not the root or the padding."""
    position = torch.arange(scores.shape[1], device=scores.device)
    return (position > 0) & (position <= lengths.to(scores.device, non_blocking=True)[:, None])


def arcs_among(is_word: Tensor) -> Tensor:
    """Flag the `[batch, head, child]` arcs among these words, and from the root to them."""
    position = torch.arange(is_word.shape[1], device=is_word.device)
    is_head = is_word | (position == 0)
    return is_head[:, :, None] & is_word[:, None] & (position[:, None] != position)


def read(scores: Tensor, lengths: Tensor, valence: bool = False) -> Tensor:
    """Shaped as `scores`: true for the arcs and, with valence, the sides that have a word."""
    is_word = words(scores, lengths)
    is_read = arcs_among(is_word)
    if valence:  # laid out as in `valence.py`
        is_read[:, 2:, 0] = is_word[:, 2:]
        is_read.diagonal(dim1=1, dim2=2)[:, 1:-1] = is_word[:, 2:]
    return is_read


def undefined(scores: Tensor, lengths: Tensor, valence: bool = False) -> Tensor:
    """Flag the cells of `read`, but only in the sentences where NaN or +inf is read."""
    is_read = read(scores, lengths, valence)
    return is_read & (is_read & ~(scores < torch.inf)).flatten(1).any(1)[:, None, None]


def with_nan(log_z: Tensor, marginals: Tensor, is_undefined: Tensor) -> tuple[Tensor, Tensor]:
    """Set the undefined sentences' sums to NaN. `marginals` is empty if it was not asked for."""
    is_spoilt = is_undefined.flatten(1).any(1)
    if len(marginals):
        marginals = marginals.masked_fill(is_spoilt[:, None, None], 0)
        marginals = marginals.masked_fill(is_undefined, torch.nan)
    return log_z.masked_fill(is_spoilt, torch.nan), marginals
