"""Applies a variant's corruptions. Each is called with a batch and a `Random`, and returns one."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from dcrfae.core import registry
from dcrfae.core.arrays import Ints
from dcrfae.core.errors import InputError
from dcrfae.parts import randomness
from dcrfae.parts.batch import Batch, send
from dcrfae.word_classes.text import UNSEEN, Inventory, Text

Keys = dict[str, Tensor]  # for one pass over the text: by corruption, a random key for each run


class Random:
    """The numbers of one corruption of one batch. A word's depend on no other sentence."""

    def __init__(self, batch: Batch, of_runs: Tensor) -> None:
        # One a sentence, on the host.
        self.keys = randomness.scramble_array(of_runs.numpy()[:, None] + batch.chosen).reshape(-1)
        self._size, self._device, self._calls = batch.grid[1], batch.device, 0

    def __call__(self) -> Tensor:
        """Draw a uniform number in [0, 1) for each word, shaped as `batch.classes`."""
        self._calls += 1
        bits = randomness.high_bits(torch.from_numpy(self.bits(self._calls << 32)), 24)
        return send(bits.float() / (1 << 24), self._device)

    def bits(self, counter: int = 0) -> Ints:
        """64 random bits for each word, on the host."""
        return randomness.scramble_array(self.keys[:, None] + (counter + np.arange(self._size)))


class Noise(nn.Module):
    def __init__(self, rates: dict[str, float], inventory: Inventory, text: Text) -> None:
        super().__init__()
        present = set(np.unique(text.classes).tolist())  # only these are swapped in
        groups = [group if own in present else None for own, group in enumerate(inventory.groups)]
        self.classes = len(inventory)
        self.corruptions: dict[str, Any] = {}
        for name, rate in rates.items():
            kind = registry.find("corruption", name)
            if rate:
                corruption = kind(rate, replace(inventory, groups=groups))
                if not getattr(corruption, "is_idle", False):
                    self.corruptions[name] = corruption
        modules = [c for c in self.corruptions.values() if isinstance(c, nn.Module)]
        self.with_tensors = nn.ModuleList(modules)  # so that they follow to the device

    def __bool__(self) -> bool:
        return bool(self.corruptions)

    @property
    def changes_words(self) -> bool:
        """Say whether it does more than drop features."""
        return any(name != "feature" for name in self.corruptions)

    def keys(self, seeds: Sequence[int], *labels: str | int) -> Keys:
        return {
            name: randomness.keys_for(seeds, "noise", name, *labels) for name in self.corruptions
        }

    def forward(self, batch: Batch, keys: Keys) -> Batch:
        """x̃, from x."""
        for name, corruption in self.corruptions.items():
            batch = corruption(batch, Random(batch, keys[name]))
            if not registry.is_built_in("corruption", name):
                self._check(batch, name)
        return batch

    def _check(self, batch: Batch, name: str) -> None:
        """The kernels would read outside their tables."""
        if not isinstance(batch, Batch):
            raise InputError(f"the corruption {name} must return batch.changed(classes=...)")
        classes = batch.classes[batch.is_word]
        if classes.dtype != torch.int64 or classes.min() < UNSEEN or classes.max() >= self.classes:
            raise InputError(
                f"the corruption {name} must give classes from {UNSEEN} to {self.classes - 1}"
            )
