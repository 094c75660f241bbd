"""Encoder, decoder and prior, as they parse clean sentences."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Self

import numpy as np
import torch
from torch import Tensor

from dcrfae import config
from dcrfae.models.base import Model, State, Summary
from dcrfae.models.batch import Batch, tree_score
from dcrfae.models.crf_autoencoder.compiled import hashing, scoring
from dcrfae.models.crf_autoencoder.decoder import Decoder
from dcrfae.models.crf_autoencoder.encoder import Encoder
from dcrfae.models.crf_autoencoder.features import Features
from dcrfae.models.inference import Inference
from dcrfae.models.prior import Prior
from dcrfae.tags.text import ROOT, TagSet, Text

_SHOWN = 40  # the most tags, and features, in a summary
_REMEMBERED = 1 << 25  # entries, of 4 bytes each


@dataclass
class Structure:
    """The settings that parsing needs. They are saved as they stand here."""

    templates: list[list[str]]
    distance_bins: list[int]
    hash_bits: int
    smoothing: float
    prior: config.Prior


class CrfAutoencoder(Model):
    name = "crf_autoencoder"

    def __init__(
        self,
        structure: Structure,
        tagset: TagSet,
        pairs: Iterable[Tensor],
        runs: int,
        trees: Inference,
    ) -> None:
        super().__init__(runs, trees)
        self.structure = structure
        self.features = Features(structure.templates, structure.distance_bins, len(tagset))
        self.encoder = Encoder(structure.hash_bits, runs)
        self.decoder = Decoder(len(tagset), runs, structure.smoothing, pairs)
        self.prior = Prior(structure.prior, tagset)
        self._known: tuple[Text, hashing.Columns] | None = None

    def remember(self, text: Text) -> None:
        """Keep the columns of the training text, if they are few, and never hash them again."""
        if self.anchor.is_cpu and (text.lengths**2).sum() * len(self.features) <= _REMEMBERED:
            batch = Batch.of(text, np.arange(len(text))[None], self.device)
            self._known = text, hashing.columns(self.features, self.encoder, batch, batch.tags)

    def encode(self, batch: Batch) -> Tensor:
        """φ(x, ·), as `[batch, head, child]`."""
        return self.encode_masked(batch, batch.tags, None)[0]

    def encode_masked(
        self, batch: Batch, tags: Tensor, mask: Tensor | None
    ) -> tuple[Tensor, Tensor]:
        """φ of the batch's own tags or a corruption of them: without `mask`, and with it."""
        if not tags.is_cpu:
            bags = self.encoder.bags(self.features(batch, tags), batch.runs[batch.arcs.row])
            whole = batch.to_grid(self.encoder(bags))
            return whole, whole if mask is None else batch.to_grid(self.encoder(bags, mask))
        if self._known and self._known[0] is batch.text and tags is batch.tags:
            entries, starts = self._known[1]
            columns = hashing.Columns(entries, starts[batch.sentences.numpy()])
        else:
            columns = hashing.columns(self.features, self.encoder, batch, tags)
        return scoring.scores(self.encoder.weight, batch, columns, mask)

    def reserve_corrupted(self, batch: Batch, tags: Tensor) -> None:
        if tags.is_cpu:
            keys = hashing.unreserved(self.features, self.encoder, batch, tags)
        else:
            keys = self.features(batch, tags)
        self.encoder.reserve(keys, named=False)

    def scores(self, batch: Batch) -> Tensor:
        """φ′ = φ + log θ (eq. 9)."""
        joint = self.encode(batch) + self.decoder(batch.tags, batch.tags, batch.runs)
        scores: Tensor = self.prior(joint, batch.tags) if self.structure.prior.at_parse else joint
        return scores

    def viterbi_loss(self, batch: Batch) -> Tensor:
        """log Z − max_y φ′(x, y) (eq. 10, without its L1 term)."""
        encoded = self.encode(batch)
        joint = encoded + self.decoder(batch.tags, batch.tags, batch.runs)
        log_z = self.trees.log_partition(batch, encoded)
        return log_z - tree_score(joint, self.trees.argmax(batch, joint))

    def summary(self, run: int, tagset: TagSet) -> Summary:
        pairs, counts = (tensor.cpu() for tensor in self.decoder.nonzero(run))
        as_head, as_child = (
            classes.bincount(counts, len(tagset))
            for classes in (pairs // len(tagset), pairs % len(tagset))
        )
        common = as_child.argsort(descending=True, stable=True)[:_SHOWN].sort().values
        shown = [ROOT, *(tag for tag in common.tolist() if as_child[tag] > 0)]
        tags = torch.tensor([shown], device=self.device)
        theta = self.decoder(tags, tags, tags.new_tensor([run]))[0, :, 1:].exp().tolist()
        rows = {
            tagset.names[tag]: row
            for tag, row in zip(shown, theta, strict=True)
            if as_head[tag] > 0
        }
        keys, weights = (tensor.tolist() for tensor in self.encoder.nonzero(run))
        named = (pair for pair in zip(keys, weights, strict=True) if pair[0] >= 0)
        strongest = sorted(named, key=lambda pair: -abs(pair[1]))[:_SHOWN]
        features = [(self.features.name(key, tagset.names), weight) for key, weight in strongest]
        return Summary(
            list(rows), [tagset.names[tag] for tag in shown[1:]], list(rows.values()), features
        )

    def state(self, run: int) -> State:
        names = "feature_keys", "feature_weights", "pairs", "pair_counts"
        tensors = *self.encoder.nonzero(run), *self.decoder.nonzero(run)
        return asdict(self.structure), {n: t.cpu() for n, t in zip(names, tensors, strict=True)}

    def assign(self, run: int, tensors: dict[str, Tensor]) -> None:
        tensors = {name: tensor.to(self.device) for name, tensor in tensors.items()}
        self.encoder.assign(run, tensors["feature_keys"], tensors["feature_weights"])
        self.decoder.assign(run, tensors["pairs"], tensors["pair_counts"])

    @classmethod
    def from_state(cls, state: State, tagset: TagSet, trees: Inference) -> Self:
        values, tensors = state
        structure = config.typed(Structure, values)
        model = cls(structure, tagset, [tensors["pairs"]], 1, trees)
        model.assign(0, tensors)
        return model
