"""Encoder, decoder and prior, as they parse clean sentences."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Self

import torch
from torch import Tensor

from dcrfae import config, trees
from dcrfae.models.base import Model, State, Summary
from dcrfae.models.batch import Batch, tree_score
from dcrfae.models.crf_autoencoder import compiled
from dcrfae.models.crf_autoencoder.decoder import Decoder
from dcrfae.models.crf_autoencoder.encoder import Encoder
from dcrfae.models.crf_autoencoder.features import Features
from dcrfae.models.prior import Prior
from dcrfae.tags.text import ROOT, TagSet

_SHOWN = 40  # the most tags, and features, in a summary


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
        self, structure: Structure, tagset: TagSet, pairs: Iterable[Tensor], runs: int, backend: str
    ) -> None:
        super().__init__(runs, backend)
        self.structure = structure
        self.features = Features(structure.templates, structure.distance_bins, len(tagset))
        self.encoder = Encoder(structure.hash_bits, runs)
        self.decoder = Decoder(len(tagset), runs, structure.smoothing, pairs)
        self.prior = Prior(structure.prior, tagset)

    def bags(self, batch: Batch, tags: Tensor) -> Tensor:
        """The encoder's input for `tags`, which are the batch's own or a corruption of them."""
        if tags.is_cpu:
            return compiled.bags(self.features, self.encoder, batch, tags)
        return self.encoder.bags(self.features(batch, tags), batch.runs[batch.arcs.row])

    def encode(self, batch: Batch) -> Tensor:
        """φ(x, ·), as `[batch, head, child]`."""
        return batch.to_grid(self.encoder(self.bags(batch, batch.tags)))

    def decode(self, batch: Batch, scores: Tensor) -> Tensor:
        """The best tree under `scores`, with 1 for each of its arcs."""
        return batch.one_hot(trees.argmax(scores, batch.lengths, backend=self.backend))

    def scores(self, batch: Batch) -> Tensor:
        """φ′ = φ + log θ (eq. 9)."""
        joint = self.encode(batch) + self.decoder(batch.tags, batch.tags, batch.runs)
        scores: Tensor = self.prior(joint, batch.tags) if self.structure.prior.at_parse else joint
        return scores

    def viterbi_loss(self, batch: Batch) -> Tensor:
        """log Z − max_y φ′(x, y) (eq. 10, without its L1 term)."""
        encoded = self.encode(batch)
        joint = encoded + self.decoder(batch.tags, batch.tags, batch.runs)
        log_z = trees.log_partition(encoded, batch.lengths, backend=self.backend)
        return log_z - tree_score(joint, self.decode(batch, joint))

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
        strongest = sorted(zip(keys, weights, strict=True), key=lambda pair: -abs(pair[1]))[:_SHOWN]
        features = [(self.features.name(key, tagset.names), weight) for key, weight in strongest]
        return Summary(
            list(rows), [tagset.names[tag] for tag in shown[1:]], list(rows.values()), features
        )

    def state(self, run: int) -> State:
        names = "feature_keys", "feature_weights", "pairs", "pair_counts"
        tensors = *self.encoder.nonzero(run), *self.decoder.nonzero(run)
        return asdict(self.structure), {n: t.cpu() for n, t in zip(names, tensors, strict=True)}

    def assign(self, run: int, tensors: dict[str, Tensor]) -> None:
        """Give an untrained run the tensors of a `state`."""
        tensors = {name: tensor.to(self.device) for name, tensor in tensors.items()}
        self.encoder.assign(run, tensors["feature_keys"], tensors["feature_weights"])
        self.decoder.assign(run, tensors["pairs"], tensors["pair_counts"])

    @classmethod
    def from_state(cls, state: State, tagset: TagSet, backend: str) -> Self:
        values, tensors = state
        structure = config.typed(Structure, values)
        model = cls(structure, tagset, [tensors["pairs"]], 1, backend)
        model.assign(0, tensors)
        return model
