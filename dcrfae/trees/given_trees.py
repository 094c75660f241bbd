"""Questions about given trees. `heads` is `[count, batch, n + 1]`, with 0 wherever no word is."""

import torch
from torch import Tensor


def is_tree(heads: Tensor, is_word: Tensor) -> Tensor:
    """`[count, batch]`: whether just one word hangs from the root, and all the others from it."""
    ancestors = heads
    for _ in range(heads.shape[2].bit_length()):  # each round doubles the distance
        ancestors = ancestors.gather(2, ancestors)
    return (ancestors == 0).all(2) & (((heads == 0) & is_word).sum(2) == 1)


def is_projective(heads: Tensor, is_word: Tensor) -> Tensor:
    """`[count, batch]`: whether no arc starts under another and ends beyond it."""
    position = torch.arange(heads.shape[2], device=heads.device)
    left, right = heads.minimum(position), heads.maximum(position) * is_word
    other_left, other_right = left[:, :, None], right[:, :, None]
    left, right = left[..., None], right[..., None]
    return ~((left < other_left) & (other_left < right) & (right < other_right)).flatten(2).any(2)


def has_children(heads: Tensor) -> Tensor:
    """`[count, batch, n + 1, left or right]`: whether each word has a child on that side."""
    position = torch.arange(heads.shape[2], device=heads.device)
    sides = heads.new_zeros((*heads.shape[:2], 2 * len(position)), dtype=torch.bool)
    sides = sides.scatter(2, 2 * heads + (position > heads), True)
    return sides.view(*heads.shape, 2) & (position > 0)[:, None]
