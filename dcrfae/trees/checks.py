"""Checks of what users pass in. None of them waits for a device, unless the lengths are on one."""

import operator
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


def allowed(mask: Tensor, scores: Tensor) -> None:
    _beside_scores("allowed", mask, scores, scores.shape)
    if mask.dtype != torch.bool:
        raise ValueError(f"allowed must be boolean, not {mask.dtype}")


def valence(sides: Tensor, scores: Tensor, projective: bool) -> None:
    if not projective:
        raise ValueError("valence needs projective trees")
    _beside_scores("valence", sides, scores, (*scores.shape[:2], 2))


def heads(trees: Tensor, scores: Tensor) -> None:
    tensor("heads", trees)
    batch, size, _ = scores.shape
    if trees.dim() not in (2, 3) or trees.shape[-2:] != (batch, size):
        raise ValueError(
            f"heads must be [{batch}, {size}] or [count, {batch}, {size}], not {list(trees.shape)}"
        )
    if trees.is_floating_point() or trees.dtype == torch.bool:
        raise ValueError(f"heads must be integers, not {trees.dtype}")


def count(name: str, value: int) -> int:
    if (number := operator.index(value)) < 0:
        raise ValueError(f"{name} must be at least 0, not {number}")
    return number


def _beside_scores(name: str, value: Tensor, scores: Tensor, shape: Sequence[int]) -> None:
    tensor(name, value)
    if value.shape != shape:
        raise ValueError(f"{name} must be {list(shape)}, not {list(value.shape)}")
    if value.device != scores.device:
        raise ValueError(f"{name} is on {value.device}, but the scores are on {scores.device}")
