"""Random numbers as a function of what they are for, with no generator and no state.

A number depends on its seed, labels, sentence and counter alone. So it is the same on any device,
in any batch, beside any other runs, and whatever was drawn before.
"""

import hashlib
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from dcrfae.core.arrays import Ints
from dcrfae.core.compiling import kernel

RESOLUTION = 1 << 16


def _signed(bits: int) -> int:
    return bits - (1 << 64) if bits >> 63 else bits


GOLDEN = _signed(0x9E3779B97F4A7C15)
MULTIPLIERS = _signed(0xBF58476D1CE4E5B9), _signed(0x94D049BB133111EB)


def high_bits(values: Tensor, count: int) -> Tensor:
    """The top `count` bits of int64 values: `>>` alone would copy the sign."""
    return (values >> (64 - count)).bitwise_and_((1 << count) - 1)


def scramble(counters: Tensor) -> Tensor:
    """SplitMix64's output for each int64 counter. Products wrap around, on every device."""
    if counters.is_cpu:
        return torch.from_numpy(scramble_array(counters.numpy()))
    return scramble_by_operations(counters)


def scramble_array(counters: Ints) -> Ints:
    result = np.array(counters, np.int64, order="C")
    _scramble_in_place(result.reshape(-1))
    return result


def scramble_by_operations(counters: Tensor) -> Tensor:
    state = counters * GOLDEN
    for shift, multiplier in zip((30, 27), MULTIPLIERS, strict=True):
        state.bitwise_xor_(high_bits(state, 64 - shift)).mul_(multiplier)
    return state.bitwise_xor_(high_bits(state, 64 - 31))


@kernel(inline="always")
def scramble_number(counter: int) -> int:
    state = counter * GOLDEN
    state = (state ^ ((state >> 30) & ((1 << 34) - 1))) * MULTIPLIERS[0]
    state = (state ^ ((state >> 27) & ((1 << 37) - 1))) * MULTIPLIERS[1]
    return state ^ ((state >> 31) & ((1 << 33) - 1))


@kernel(nogil=True)
def _scramble_in_place(counters: Ints) -> None:
    for k in range(len(counters)):
        counters[k] = scramble_number(counters[k])


def keys_for(seeds: Sequence[int], *labels: str | int) -> Tensor:
    """Make a key for each run, for the purpose that `labels` name."""
    digests = (hashlib.sha256(repr((seed, *labels)).encode()).digest() for seed in seeds)
    return torch.tensor([int.from_bytes(digest[:8], signed=True) for digest in digests])


def permutations(keys: Tensor, count: int) -> Ints:
    """An order of `count` things for each key."""
    return scramble(keys[:, None] + torch.arange(count)).argsort(dim=1, stable=True).numpy()


def draws(keys: Tensor, counters: Tensor, count: int) -> Tensor:
    """`count` uniform int16 numbers for each pair of key and counter, along a new last axis."""
    words = -(-count // 4)
    first = keys.add(counters, alpha=words)
    bits = scramble(first[..., None] + torch.arange(words, device=first.device))
    return bits.view(torch.int16)[..., :count]


def threshold(probability: float) -> int:
    """A draw is below this with the given probability, to the nearest 1 / RESOLUTION."""
    return min(round(probability * RESOLUTION), RESOLUTION - 1) - RESOLUTION // 2


def seed_for(seed: int, *labels: str | int) -> int:
    """Derive the seed of a PyTorch generator, for the purpose that `labels` name."""
    return int(keys_for([seed], *labels))
