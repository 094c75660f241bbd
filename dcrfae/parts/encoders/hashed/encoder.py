"""An arc's score φ is the sum of its features' weights (eq. 3)."""

import logging

import numpy as np
import torch
from torch import Tensor

from dcrfae.core.arrays import Ints
from dcrfae.core.summary import SHOWN
from dcrfae.core.tensors import Tensors
from dcrfae.parts.batch import Batch, by_length, send
from dcrfae.parts.corruption.feature import feature_mask, kept_features
from dcrfae.parts.encoders.base import Encoder, EncoderSettings, Optimizer
from dcrfae.parts.encoders.hashed import fused_hashing
from dcrfae.parts.encoders.hashed.adagrad import ProximalAdagrad
from dcrfae.parts.encoders.hashed.features import ABSENT, Features
from dcrfae.parts.encoders.hashed.fused_scoring import Bags, recorded_scores
from dcrfae.parts.encoders.hashed.table import Table, hash_bits_for
from dcrfae.word_classes.text import Inventory, Text

log = logging.getLogger(__name__)

_REMEMBERED = 1 << 25  # entries, of 4 bytes each
_CROWDED = 2  # percent of features that share a slot


class HashedEncoder(Encoder):
    # [arcs, templates], of a training text that is small enough. Only noise is hashed again.
    remembered_columns: Tensor

    def __init__(self, settings: EncoderSettings, inventory: Inventory, runs: int) -> None:
        super().__init__()
        self.settings, self.runs = settings, runs
        self.features = Features(settings.templates, settings.distance_bins, len(inventory))
        self.table = Table(settings.hash_bits or 1, runs, self.features.key_limit)
        self._remembered: tuple[Text, Ints] | None = None  # and each sentence's first arc
        self.register_buffer("remembered_columns", None)

    @property
    def is_fused(self) -> bool:
        return self.table.weight.is_cpu and not self.features.rich

    def prepare(self, text: Text) -> None:
        """Give each of the text's features a weight, and settle `hash_bits` by their number."""
        device = self.table.weight.device
        keys = torch.zeros(0, dtype=torch.int64, device=device)
        for batch in by_length(text, 1, device):
            keys = torch.cat([keys, self.features(batch).view(-1)]).unique()
        keys = keys[keys != ABSENT]
        if self.settings.hash_bits is None:
            self.settings.hash_bits = hash_bits_for(len(keys))
            self.table = Table(self.settings.hash_bits, self.runs, self.features.key_limit)
            self.table.to(device)
        self.table.reserve(keys)
        self._report(keys)
        if not self.features.rich and (text.lengths**2).sum() * self.features.width <= _REMEMBERED:
            self._remember(text)

    def _remember(self, text: Text) -> None:
        starts, parts = np.zeros(len(text), np.int64), list[Tensor]()
        for batch in by_length(text, 1, self.table.weight.device):
            starts[batch.chosen[0]] = sum(map(len, parts)) + batch.first_arcs
            parts.append(self._hashed(batch))
        self._remembered, self.remembered_columns = (text, starts), torch.cat(parts)

    def reserve(self, corrupted: Batch) -> None:
        """Corruption makes features that the clean text lacks. No step has to grow the table."""
        if self.is_fused:
            keys = fused_hashing.unreserved(self.features, self.table, corrupted)
        else:
            keys = self.features(corrupted)
        self.table.reserve(keys[keys != ABSENT], named=False)

    def forward(self, batch: Batch, weight: Tensor | None = None) -> Tensor:
        """`weight` stands in for the encoder's own."""
        return self._whole_and_masked(batch, self.table.weight if weight is None else weight)[1]

    def clean_and_noisy(self, clean: Batch, noisy: Batch) -> tuple[Tensor, Tensor]:
        whole, masked = self._whole_and_masked(noisy, self.table.weight)
        if not noisy.has_other_input:  # one pass has given both
            return whole, masked
        return self.forward(clean), masked

    def _whole_and_masked(self, batch: Batch, weight: Tensor) -> tuple[Tensor, Tensor]:
        """φ with all of the batch's features, and with those that its dropout leaves."""
        if self.is_fused:
            return recorded_scores(weight, self.fused_bags(batch), batch.grid)
        mask = feature_mask(batch, self.features.width)
        bags, is_present = self.bags(batch)
        whole = batch.to_grid(self.table(bags, is_present, weight))
        if mask is None:
            return whole, whole
        mask = mask if is_present is None else mask & is_present
        return whole, batch.to_grid(self.table(bags, mask, weight))

    def bags(self, batch: Batch) -> tuple[Tensor, Tensor | None]:
        """Return each arc's indices of the flattened weights and, unless all are, which are
        present.
        """
        row, runs = batch.arcs.row, batch.runs[batch.arcs.row]
        if known := self._known(batch):
            places = send(torch.from_numpy(known[1]), batch.device)[row] + batch.ranks
            return self.table.of_runs(known[0][places], runs), None
        keys = self.features(batch)
        return self.table.bags(keys, runs), keys != ABSENT if self.features.rich else None

    def fused_bags(self, batch: Batch) -> Bags:
        columns, starts = self._known(batch) or (self._hashed(batch), batch.first_arcs)
        kept = kept_features(batch, self.features.width)
        sentences = batch.first_arcs, batch.lengths.numpy(), batch.runs.numpy()
        return Bags(columns.numpy(), starts, kept, *sentences, (0,) * self.features.width)

    def _known(self, batch: Batch) -> tuple[Tensor, Ints] | None:
        """Columns that are remembered, and where each of the batch's sentences starts in them."""
        if self._remembered and self._remembered[0] is batch.text and batch.has_own_classes:
            return self.remembered_columns, self._remembered[1][batch.chosen.reshape(-1)]
        return None

    def _hashed(self, batch: Batch) -> Tensor:
        if self.is_fused:
            return torch.from_numpy(fused_hashing.columns(self.features, self.table, batch))
        return self.table.columns_of(self.features(batch))

    def optimizer(self, lr: float, l1: float, centres: list[Tensors] | None = None) -> Optimizer:
        if centres is None:
            return ProximalAdagrad(self.table.weight, lr, l1)
        centre = torch.stack([self.table.vector(*self._sparse(state)) for state in centres])
        return ProximalAdagrad(self.table.weight, lr, l1, centre)

    def state(self, run: int) -> Tensors:
        keys, weights = self.table.nonzero(run)
        return {"feature_keys": keys.cpu(), "feature_weights": weights.cpu()}

    def assign(self, run: int, tensors: Tensors) -> None:
        self.table.assign(run, *self._sparse(tensors))

    def _sparse(self, tensors: Tensors) -> tuple[Tensor, Tensor]:
        device = self.table.weight.device
        return tensors["feature_keys"].to(device), tensors["feature_weights"].to(device)

    def sparse_weights(self) -> Tensor:
        return self.table.weight.detach()

    def strongest(self, run: int, inventory: Inventory) -> list[tuple[str, float]]:
        keys, weights = (tensor.tolist() for tensor in self.table.nonzero(run))
        named = (pair for pair in zip(keys, weights, strict=True) if pair[0] >= 0)
        strongest = sorted(named, key=lambda pair: -abs(pair[1]))[:SHOWN]
        return [(self.features.name(key, inventory.names), weight) for key, weight in strongest]

    def _report(self, keys: Tensor) -> None:
        rate, bits = 100 * self.table.collision_rate(keys), self.table.bits
        log.info(f"{len(keys):,} features in 2^{bits} slots; collision rate {rate:.2f}%")
        if rate > _CROWDED and (enough := hash_bits_for(len(keys), most=30)) > bits:
            log.warning(
                f"Warning: {rate:.1f}% of the features share their weight with another; "
                f"model.hash_bits={enough} parts them, at 4 bytes of memory a slot"
            )
