"""The encoder as a parser: a conditional random field over trees."""

import logging
from dataclasses import asdict, dataclass
from typing import Any, ClassVar, Self

import numpy as np
import torch
from torch import Tensor

from dcrfae import config
from dcrfae.models.base import SHOWN, Model, State, Summary, Task
from dcrfae.models.batch import Batch, sweep
from dcrfae.models.crf_autoencoder.compiled import hashing, scoring
from dcrfae.models.crf_autoencoder.encoder import Encoder, hash_bits_for
from dcrfae.models.crf_autoencoder.features import Features
from dcrfae.models.inference import Inference
from dcrfae.models.prior import Prior
from dcrfae.tags.text import TagSet, Text

log = logging.getLogger(__name__)

_REMEMBERED = 1 << 25  # entries, of 4 bytes each
_CROWDED = 2  # percent of features that share a slot
_HUGE = 1e3  # a weight; good runs stay under 10


@dataclass
class EncoderOptions:
    templates: list[list[str]]
    distance_bins: list[int]
    hash_bits: int | None

    def __post_init__(self) -> None:
        config.require(bool(self.templates), "model.templates", self.templates, "one or more")
        bits, bins = self.hash_bits, self.distance_bins
        config.require(bits is None or 1 <= bits <= 30, "model.hash_bits", bits, "from 1 to 30")
        config.require(bins == sorted(bins), "model.distance_bins", bins, "in rising order")


@dataclass
class CrfStructure(EncoderOptions):
    """The settings that parsing needs. They are saved as they stand here."""

    prior: config.Prior


class Crf(Model):
    structure_class: ClassVar[type[CrfStructure]] = CrfStructure

    def __init__(self, structure: Any, tagset: TagSet, runs: int, trees: Inference) -> None:
        super().__init__(runs, trees)
        self.structure = structure
        self.features = Features(structure.templates, structure.distance_bins, len(tagset))
        self.encoder = Encoder(structure.hash_bits, runs)
        self.prior = Prior(structure.prior, tagset)
        self._known: tuple[Text, hashing.Columns] | None = None

    @classmethod
    def untrained(cls, task: Task, options: EncoderOptions, **more: Any) -> Self:
        """With a weight for each of the text's features, in a table that suits their number."""
        templates, bins = options.templates, options.distance_bins
        features = Features(templates, bins, len(task.tagset)).to(task.device)
        keys = torch.zeros(0, dtype=torch.int64, device=task.device)
        for batch in sweep(task.text, 1, task.device):
            keys = torch.cat([keys, features(batch, batch.tags).view(-1)]).unique()

        bits = options.hash_bits or hash_bits_for(len(keys))
        structure = cls.structure_class(templates, bins, bits, task.settings.prior, **more)
        model = cls(structure, task.tagset, len(task.seeds), task.trees).to(task.device)
        model.encoder.reserve(keys)
        model.remember(task.text)
        rate = 100 * model.encoder.collision_rate(keys)
        log.info(f"{len(keys):,} features in 2^{bits} slots; collision rate {rate:.2f}%")
        if rate > _CROWDED and bits < 30:
            log.warning(
                f"Warning: {rate:.1f}% of the features share their weight with another; "
                f"model.hash_bits={hash_bits_for(len(keys), most=30)} parts them, "
                "at 4 bytes of memory a slot"
            )
        return model

    def warn_of_huge_weights(self) -> bool:
        largest = float(self.encoder.weight.detach().abs().max())
        if largest > _HUGE:
            log.warning(f"Warning: training has diverged, with weights of {largest:.0e}. Lower lr")
        return largest > _HUGE

    def remember(self, text: Text) -> None:
        """Keep the columns of the training text, if they are few, and never hash them again."""
        if self.anchor.is_cpu and (text.lengths**2).sum() * len(self.features) <= _REMEMBERED:
            batch = Batch.of(text, np.arange(len(text))[None], self.device)
            self._known = text, hashing.columns(self.features, self.encoder, batch, batch.tags)

    def encode(self, batch: Batch) -> Tensor:
        """φ(x, ·), as `[batch, head, child]`."""
        return self.encode_masked(batch, batch.tags, None)[0]

    def encode_masked(
        self, batch: Batch, tags: Tensor, mask: Tensor | None, weight: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """φ of the batch's own tags or a corruption of them: without `mask`, and with it."""
        weight = self.encoder.weight if weight is None else weight
        if not tags.is_cpu:
            bags = self.encoder.bags(self.features(batch, tags), batch.runs[batch.arcs.row])
            whole = batch.to_grid(self.encoder(bags, None, weight))
            return whole, whole if mask is None else batch.to_grid(self.encoder(bags, mask, weight))
        if self._known and self._known[0] is batch.text and tags is batch.tags:
            entries, starts = self._known[1]
            columns = hashing.Columns(entries, starts[batch.sentences.numpy()])
        else:
            columns = hashing.columns(self.features, self.encoder, batch, tags)
        return scoring.scores(weight, batch, columns, mask)

    def reserve_corrupted(self, batch: Batch, tags: Tensor) -> None:
        if tags.is_cpu:
            keys = hashing.unreserved(self.features, self.encoder, batch, tags)
        else:
            keys = self.features(batch, tags)
        self.encoder.reserve(keys, named=False)

    def scores(self, batch: Batch) -> Tensor:
        return self.prior.in_parsing(self.encode(batch), batch)

    def summary(self, run: int, tagset: TagSet) -> Summary:
        keys, weights = (tensor.tolist() for tensor in self.encoder.nonzero(run))
        named = (pair for pair in zip(keys, weights, strict=True) if pair[0] >= 0)
        strongest = sorted(named, key=lambda pair: -abs(pair[1]))[:SHOWN]
        features = [(self.features.name(key, tagset.names), weight) for key, weight in strongest]
        return Summary([], [], [], features)

    def state(self, run: int) -> State:
        keys, weights = self.encoder.nonzero(run)
        tensors = {"feature_keys": keys.cpu(), "feature_weights": weights.cpu()}
        return asdict(self.structure), tensors

    def assign(self, run: int, tensors: dict[str, Tensor]) -> None:
        keys, weights = tensors["feature_keys"], tensors["feature_weights"]
        self.encoder.assign(run, keys.to(self.device), weights.to(self.device))

    @classmethod
    def from_state(cls, state: State, tagset: TagSet, trees: Inference) -> Self:
        model = cls(config.typed(cls.structure_class, state[0]), tagset, 1, trees)
        model.assign(0, state[1])
        return model
