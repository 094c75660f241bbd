"""Encoder, decoder and prior, as they parse clean sentences."""

from dataclasses import dataclass

from torch import Tensor

from dcrfae.models.base import State, Summary
from dcrfae.models.batch import Batch, tree_score
from dcrfae.models.crf_autoencoder.crf import Crf, CrfStructure
from dcrfae.models.decoder import Decoder
from dcrfae.models.inference import Inference
from dcrfae.tags.text import TagSet


@dataclass
class Structure(CrfStructure):
    smoothing: float
    decoder_bins: list[int] | None = None
    scale: float = 1.0  # of φ, in parsing


class CrfAutoencoder(Crf):
    name = "crf_autoencoder"
    structure_class = Structure
    structure: Structure

    def __init__(self, structure: Structure, tagset: TagSet, runs: int, trees: Inference) -> None:
        super().__init__(structure, tagset, runs, trees)
        self.decoder = Decoder(len(tagset), runs, structure.smoothing, structure.decoder_bins)

    def scores(self, batch: Batch) -> Tensor:
        """φ′ = φ + log θ (eq. 9)."""
        log_theta = self.decoder(batch.tags, batch.tags, batch.runs)
        joint = log_theta.add(self.encode(batch), alpha=self.structure.scale)
        return self.prior.in_parsing(joint, batch.tags)

    def viterbi_loss(self, batch: Batch) -> Tensor:
        """log Z − max_y φ′(x, y) (eq. 10, without its L1 term)."""
        encoded = self.encode(batch)
        joint = encoded + self.decoder(batch.tags, batch.tags, batch.runs)
        log_z = self.trees.log_partition(batch, encoded)
        return log_z - tree_score(joint, self.trees.argmax(batch, joint))

    def summary(self, run: int, tagset: TagSet) -> Summary:
        features = super().summary(run, tagset).features
        return self.decoder.summary(run, tagset)._replace(features=features)

    def state(self, run: int) -> State:
        structure, tensors = super().state(run)
        return structure, tensors | self.decoder.state(run)

    def assign(self, run: int, tensors: dict[str, Tensor]) -> None:
        super().assign(run, tensors)
        self.decoder.assign(run, tensors)
