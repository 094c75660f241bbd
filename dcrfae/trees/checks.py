"""Checks of what users pass in. None of them waits for a device, unless the lengths are on one."""

from collections.abc import Sequence

import torch
from torch import Tensor

Lengths = Tensor | Sequence[int]


def tensor(name: str, value: object) -> None:
    if not isinstance(value, Tensor):
        raise TypeError(f"{name} must be a tensor, not {type(value).__name__}: use torch.as_tensor")


def lengths_of(scores: Tensor, lengths: Lengths) -> Tensor:
    """Check the two, and return the lengths as int64 on the host."""
    tensor("scores", scores)
    shape = scores.shape
    if len(shape) != 3 or shape[1] != shape[2]:
        raise ValueError(f"scores must be [batch, n + 1, n + 1], not {list(shape)}")
    batch, words = shape[0], shape[1] - 1
    lengths = torch.as_tensor(lengths, device="cpu")
    if lengths.shape != (batch,):
        raise ValueError(f"lengths must be [{batch}], not {list(lengths.shape)}")
    if lengths.dtype != torch.int64:
        if (lengths != lengths.long()).any():
            raise ValueError("lengths must be whole numbers")
        lengths = lengths.long()
    if batch:
        shortest, longest = lengths.aminmax()
        if shortest.item() < 1 or longest.item() > words:
            raise ValueError(f"lengths must be from 1 to {words}: they do not count the root")
    return lengths
