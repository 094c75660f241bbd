"""Encoder, decoder and prior, as they parse clean sentences."""

from dataclasses import dataclass
from typing import Any

from torch import Tensor

from dcrfae.core import registry
from dcrfae.core.fields import NUMBER
from dcrfae.core.summary import Summary
from dcrfae.core.tensors import Tensors
from dcrfae.parts.batch import Batch
from dcrfae.parts.decoders.decoder import Decoder, Output
from dcrfae.parts.decoders.own import OwnDecoder
from dcrfae.parts.decoding import Scores
from dcrfae.steps.induction.crf import Crf, CrfStructure
from dcrfae.steps.parsing.model import Blueprint
from dcrfae.word_classes.text import Inventory

CATEGORICAL = "categorical"  # the name of the paper's decoder


@dataclass
class Structure(CrfStructure):
    decoder: str
    decoder_options: dict[str, Any]
    smoothing: float
    decoder_bins: list[int] | None
    valence: bool
    scale: float  # of φ, in parsing


class Autoencoder(Crf):
    structure_class = Structure
    saved_fields = Crf.saved_fields | {
        "decoder": str,
        "decoder_options": dict,
        "smoothing": NUMBER,
        "decoder_bins": list | None,
        "valence": bool,
        "scale": NUMBER,
    }
    free_fields = (*Crf.free_fields, "smoothing", "scale")
    structure: Structure
    decoder: Decoder | OwnDecoder

    def __init__(self, structure: Structure, blueprint: Blueprint) -> None:
        self.has_valence = structure.valence
        super().__init__(structure, blueprint)
        inventory = blueprint.inventory
        if structure.decoder == CATEGORICAL:
            sizes = structure.smoothing, structure.decoder_bins, structure.valence
            self.decoder = Decoder(inventory, self.runs, *sizes)
        else:
            kind = registry.find("decoder", structure.decoder)
            self.decoder = OwnDecoder(kind, structure.decoder_options, inventory, blueprint.seeds)

    def learned_scores(self, batch: Batch) -> Scores:
        """φ′ = φ + log θ (eq. 9)."""
        log_theta = self.decoder.forward(Output.clean(batch))
        return log_theta.with_arcs(
            log_theta.arcs.add(self.encoder(batch), alpha=self.structure.scale)
        )

    def viterbi_loss(self, batch: Batch) -> Tensor:
        """log Z − max_y φ′(x, y) (eq. 10, without its L1 term)."""
        phi, log_theta = self.encoder(batch), self.decoder.forward(Output.clean(batch))
        phi_prime = log_theta.with_arcs(phi + log_theta.arcs)
        best = self.best(batch, phi_prime).score(phi_prime)
        return self.log_z(batch, phi) - best - log_theta.constant

    def log_likelihood(self, batch: Batch) -> Tensor:
        """Return log P(x̂ | x) = log Σ_y exp φ′(x, y) − log Z, where x̂ is the sentence itself."""
        phi, log_theta = self.encoder(batch), self.decoder.forward(Output.clean(batch))
        trees = self.decoding.trees(batch, log_theta.with_arcs(phi + log_theta.arcs))
        return trees.log_partition() + log_theta.constant - self.log_z(batch, phi)

    def summary(self, run: int, inventory: Inventory) -> Summary:
        features = self.encoder.strongest(run, inventory)
        return self.decoder.summary(run, inventory)._replace(features=features)

    def state(self, run: int) -> Tensors:
        return self.encoder.state(run) | self.decoder.state(run)

    def assign(self, run: int, tensors: Tensors) -> None:
        self.encoder.assign(run, tensors)
        self.decoder.assign(run, tensors)
