"""The weights of hashed features."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from dcrfae.parts.randomness import GOLDEN, high_bits

_SLOTS_A_FEATURE = 150  # so that about 1 feature in 150, or fewer, shares its slot
_MOST_BY_KEY = 1 << 24


def hash_bits_for(features: int, most: int = 26) -> int:
    return min(max(22, (features * _SLOTS_A_FEATURE).bit_length()), most)


class Table(nn.Module):
    """An embedding bag over hashed features, with one vector of weights a run.

    A key hashes to a slot, and only the slots in use have a column of weights, so neither a step
    nor a saved model pays for the others. They all read column 0, which stays 0.
    """

    columns: Tensor  # [2 ** bits]: each slot's column
    keys: Tensor  # [columns]: a feature that uses the column, or -1 - its slot if it has no name

    def __init__(self, bits: int, runs: int, key_limit: int = 0) -> None:
        """The keys that the fused kernels meet are below `key_limit`, unless it is 0."""
        super().__init__()
        self.bits = bits
        # With few classes, the CPU notes each key's column when it first meets it. That spares the
        # hash, and like features lie together in the cache. 0 stands for a key not yet met.
        self.by_key = np.zeros(key_limit if key_limit <= _MOST_BY_KEY else 0, np.int32)
        # NumPy asks the system for huge pages, which suit lookups all over a large table.
        self.register_buffer("columns", torch.from_numpy(np.zeros(1 << bits, dtype=np.int32)))
        self.register_buffer("keys", torch.tensor([-1]))
        self.weight = nn.Parameter(torch.zeros(runs, 1))

    def slots(self, keys: Tensor) -> Tensor:
        """Multiply, fold, multiply. Saved models depend on this function: it must not change."""
        mixed = keys * GOLDEN
        return high_bits(mixed.bitwise_xor_(mixed >> 32).mul_(GOLDEN), self.bits)

    def collision_rate(self, keys: Tensor) -> float:
        """Return the share of distinct `keys` that share their slot with another."""
        sharing = self.slots(keys).unique(return_counts=True)[1]
        return int(sharing[sharing > 1].sum()) / max(len(keys), 1)

    def reserve(self, keys: Tensor, named: bool = True) -> None:
        """Give these features weights, of 0, unless they have them already.

        Noise reserves unnamed ones: else a shared slot's name would depend on which run drew it.
        """
        new = keys[self.columns[self._slots_of_either(keys)] == 0].unique()
        slots, inverse = self._slots_of_either(new).unique(return_inverse=True)
        owners = (-1 - slots).scatter_reduce_(0, inverse, new, "amax") if named else -1 - slots
        self.columns[slots] = len(self.keys) + torch.arange(len(slots), device=slots.device).int()
        self.keys = torch.cat([self.keys, owners])
        self.weight = nn.Parameter(nn.functional.pad(self.weight.detach(), (0, len(slots))))

    def bags(self, keys: Tensor, runs: Tensor) -> Tensor:
        """Turn `[arcs, templates]` keys and each arc's run into indices of the flat weights."""
        return self.of_runs(self.columns_of(keys), runs)

    def columns_of(self, keys: Tensor) -> Tensor:
        return self.columns.index_select(0, self.slots(keys).view(-1)).view(keys.shape)

    def of_runs(self, columns: Tensor, runs: Tensor) -> Tensor:
        """Move each arc's columns, in place, to its run's part of the flattened weights."""
        return columns.add_(runs[:, None], alpha=len(self.keys))

    def forward(
        self, bags: Tensor, mask: Tensor | None = None, weight: Tensor | None = None
    ) -> Tensor:
        """φ of each arc. `mask` drops entries of the bags, and does not rescale the rest."""
        factors = None if mask is None else mask.float()
        weight = self.weight if weight is None else weight
        scores: Tensor = _SumBags.apply(weight.view(-1), bags, factors)
        return scores

    def nonzero(self, run: int) -> tuple[Tensor, Tensor]:
        """Return the keys, in order, and the weights of the features that count in a run."""
        weight = self.weight.detach()[run]
        keys, order = self.keys[weight != 0].sort()
        return keys, weight[weight != 0][order]

    def assign(self, run: int, keys: Tensor, weights: Tensor) -> None:
        self.reserve(keys)
        self.weight.data[run] = self.vector(keys, weights)

    def vector(self, keys: Tensor, weights: Tensor) -> Tensor:
        """Undo `nonzero`, for features that have been reserved."""
        vector = weights.new_zeros(len(self.keys))
        vector[self.columns[self._slots_of_either(keys)]] = weights
        return vector

    def _slots_of_either(self, keys: Tensor) -> Tensor:
        """Find the slots of both named and unnamed features."""
        return torch.where(keys < 0, -1 - keys, self.slots(keys))


class _SumBags(torch.autograd.Function):
    """`embedding_bag`, but for its gradient: PyTorch's sorts all entries, at 50 times the cost."""

    @staticmethod
    def forward(ctx: Any, weight: Tensor, bags: Tensor, mask: Tensor | None) -> Tensor:
        ctx.save_for_backward(bags, mask)
        ctx.size = len(weight)
        table = weight.detach()[:, None]
        return nn.functional.embedding_bag(bags, table, mode="sum", per_sample_weights=mask)[:, 0]

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        bags, mask = ctx.saved_tensors
        entries = gradient[:, None].expand_as(bags) if mask is None else gradient[:, None] * mask
        summed = gradient.new_zeros(ctx.size).index_add_(0, bags.view(-1), entries.reshape(-1))
        return summed, None, None
