"""The DMV's distributions, as they score a tree."""

from dataclasses import asdict, dataclass, replace
from typing import Self

from torch import Tensor

from dcrfae import config
from dcrfae.models.base import Model, State, Summary
from dcrfae.models.batch import Batch, tree_score
from dcrfae.models.decoder import Decoder
from dcrfae.models.dmv.stopping import Stopping
from dcrfae.models.inference import Inference
from dcrfae.models.prior import Prior
from dcrfae.tags.text import TagSet


@dataclass
class Structure:
    """The settings that parsing needs. They are saved as they stand here."""

    smoothing: float
    prior: config.Prior


class Dmv(Model):
    name = "dmv"

    def __init__(self, structure: Structure, tagset: TagSet, runs: int, trees: Inference) -> None:
        super().__init__(runs, replace(trees, valence=True))
        self.structure = structure
        self.attaching = Decoder(len(tagset), runs, structure.smoothing, bins=[])
        self.stopping = Stopping(len(tagset), runs, structure.smoothing)
        self.prior = Prior(structure.prior, tagset)

    def scores(self, batch: Batch) -> Tensor:
        scores = self.attaching(batch.tags, batch.tags, batch.runs)
        scores = self.prior.in_parsing(scores, batch.tags)
        return self.stopping.forward(scores, batch.tags, batch.runs)[0]

    def viterbi_loss(self, batch: Batch) -> Tensor:
        scores = self.attaching(batch.tags, batch.tags, batch.runs)
        scores, constant = self.stopping.forward(scores, batch.tags, batch.runs)
        return -tree_score(scores, self.trees.best(batch, scores)) - constant

    def summary(self, run: int, tagset: TagSet) -> Summary:
        return self.attaching.summary(run, tagset)

    def state(self, run: int) -> State:
        return asdict(self.structure), self.attaching.state(run) | self.stopping.state(run)

    def assign(self, run: int, tensors: dict[str, Tensor]) -> None:
        self.attaching.assign(run, tensors)
        self.stopping.assign(run, tensors)

    @classmethod
    def from_state(cls, state: State, tagset: TagSet, trees: Inference) -> Self:
        model = cls(config.typed(Structure, state[0]), tagset, 1, trees)
        model.assign(0, state[1])
        return model
