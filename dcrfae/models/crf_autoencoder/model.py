"""Encoder, decoder and prior, as they parse clean sentences."""

from dataclasses import dataclass, replace

from torch import Tensor

from dcrfae.models.base import State, Summary
from dcrfae.models.batch import Batch, tree_score
from dcrfae.models.crf_autoencoder.crf import Crf, CrfStructure
from dcrfae.models.grammar import Grammar
from dcrfae.models.inference import Inference
from dcrfae.tags.text import TagSet


@dataclass
class Structure(CrfStructure):
    smoothing: float
    decoder_bins: list[int] | None
    valence: bool
    scale: float  # of φ, in parsing


class CrfAutoencoder(Crf):
    name = "crf_autoencoder"
    structure_class = Structure
    structure: Structure

    def __init__(self, structure: Structure, tagset: TagSet, runs: int, trees: Inference) -> None:
        super().__init__(structure, tagset, runs, replace(trees, valence=structure.valence))
        bins = structure.decoder_bins
        self.decoder = Grammar(tagset, runs, structure.smoothing, bins, structure.valence)

    def scores(self, batch: Batch) -> Tensor:
        """φ′ = φ + log θ (eq. 9)."""
        joint = self.decoder(batch)[0].add(self.encode(batch), alpha=self.structure.scale)
        return self.prior.in_parsing(joint, batch)

    def viterbi_loss(self, batch: Batch) -> Tensor:
        """log Z − max_y φ′(x, y) (eq. 10, without its L1 term)."""
        encoded, (log_theta, constant) = self.encode(batch), self.decoder.forward(batch)
        joint = encoded + log_theta
        log_z = self.trees.of_arcs.log_partition(batch, encoded)
        return log_z - tree_score(joint, self.trees.tree(batch, joint)) - constant

    def summary(self, run: int, tagset: TagSet) -> Summary:
        features = super().summary(run, tagset).features
        return self.decoder.theta.summary(run, tagset)._replace(features=features)

    def state(self, run: int) -> State:
        structure, tensors = super().state(run)
        return structure, tensors | self.decoder.state(run)

    def assign(self, run: int, tensors: dict[str, Tensor]) -> None:
        super().assign(run, tensors)
        self.decoder.assign(run, tensors)
