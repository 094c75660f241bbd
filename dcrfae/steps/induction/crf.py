"""An encoder as a parser: a conditional random field over trees (eq. 5)."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any, ClassVar, Self

import torch
from torch import Tensor

from dcrfae import config
from dcrfae.core.summary import Summary
from dcrfae.core.tensors import Tensors
from dcrfae.parts.batch import Batch
from dcrfae.parts.decoding import Scores
from dcrfae.parts.encoders import make_encoder
from dcrfae.parts.encoders.base import Encoder, EncoderSettings, Optimizer
from dcrfae.parts.harmonic import harmonic_counts
from dcrfae.parts.tree_counts import ExpectedTree
from dcrfae.steps.parsing.model import Blueprint, Model, Posteriors
from dcrfae.steps.parsing.trainer import Task
from dcrfae.word_classes.text import Inventory

log = logging.getLogger(__name__)

_HUGE = 1e3  # a weight; those of good runs stay under 10


@dataclass
class CrfStructure(EncoderSettings):
    encoder: str
    prior: config.Prior


class Crf(Model):
    structure_class: ClassVar[type] = CrfStructure
    saved_fields = Model.saved_fields | {
        "encoder": str,
        "encoder_options": dict,
        "templates": list,
        "distance_bins": list,
        "hash_bits": int | None,
    }
    free_fields: ClassVar[tuple[str, ...]] = ("prior", "hash_bits")

    def __init__(self, structure: Any, blueprint: Blueprint) -> None:
        super().__init__(structure, blueprint)
        self.encoder = self._make_encoder(blueprint)

    def _make_encoder(self, blueprint: Blueprint) -> Encoder:
        return make_encoder(
            self.structure.encoder, self.structure, blueprint.inventory, blueprint.seeds
        )

    @classmethod
    def untrained(cls, task: Task, options: EncoderSettings, **more: Any) -> Self:
        values = {field.name: getattr(options, field.name) for field in fields(EncoderSettings)}
        values |= {"encoder": task.settings.encoder, "prior": task.settings.prior}
        structure = cls.structure_class(**values, **more)
        model = cls(structure, task.blueprint).to(task.device)
        model.encoder.prepare(task.text)
        return model

    def learned_scores(self, batch: Batch) -> Scores:
        return Scores(self.encoder(batch))

    def log_z(self, batch: Batch, phi: Tensor) -> Tensor:
        return self.decoding.trees(batch, Scores(phi)).log_partition()

    def harmonic(self, batch: Batch) -> Tensor:
        """The arc counts that the encoder starts from.

        No distribution over trees has the harmonic counts as its marginals, so only L1 keeps an
        encoder that imitates them from growing without bound. Any other imitates the distribution
        in which an arc weighs its count.
        """
        if self.encoder.sparse_weights() is not None:
            return harmonic_counts(batch)
        return self.decoding.trees(batch, Scores(harmonic_counts(batch).log())).marginals()

    @torch.enable_grad()
    def imitate(
        self, posteriors: Posteriors, batches: Iterable[Batch], optimizer: Optimizer
    ) -> None:
        """Take a step on each batch towards the encoder that has these posteriors."""
        for batch in batches:
            phi = self.encoder(batch)
            optimizer.step(
                self.log_z(batch, phi) - ExpectedTree(posteriors(batch)).score(Scores(phi))
            )

    def warn_of_huge_weights(self) -> bool:
        weights = self.encoder.sparse_weights()
        largest = 0 if weights is None else float(weights.abs().max())
        if largest > _HUGE:
            log.warning(f"Warning: training has diverged, with weights of {largest:.0e}. Lower lr")
        return largest > _HUGE

    def summary(self, run: int, inventory: Inventory) -> Summary:
        return Summary([], [], [], self.encoder.strongest(run, inventory))

    def state(self, run: int) -> Tensors:
        return self.encoder.state(run)

    def state_for(self, other: Model) -> Tensors:
        """A feature that has no name is known by its slot, which another table does not share."""
        tensors = self.state(0)
        if len({getattr(own.structure, "hash_bits", None) for own in (self, other)}) > 1:
            is_named = tensors["feature_keys"] >= 0
            tensors |= {n: tensors[n][is_named] for n in ("feature_keys", "feature_weights")}
        return tensors

    def assign(self, run: int, tensors: Tensors) -> None:
        self.encoder.assign(run, tensors)
