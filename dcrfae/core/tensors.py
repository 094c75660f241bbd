"""Tensors by name, as a saved file holds them."""

import torch
from torch import Tensor

from dcrfae.core.arrays import Array

Tensors = dict[str, Tensor]


def prefixed(prefix: str, tensors: Tensors) -> Tensors:
    return {prefix + name: tensor for name, tensor in tensors.items()}


def under(prefix: str, tensors: Tensors) -> Tensors:
    """Pick out the tensors that `prefixed` has named, under their own names."""
    return {k.removeprefix(prefix): v for k, v in tensors.items() if k.startswith(prefix)}


def as_tensors(arrays: dict[str, Array]) -> Tensors:
    return {name: torch.tensor(array) for name, array in arrays.items()}


def as_arrays(tensors: Tensors) -> dict[str, Array]:
    return {name: tensor.numpy() for name, tensor in tensors.items()}
