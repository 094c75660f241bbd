"""The DMV's distributions, as they score a tree."""

from dataclasses import asdict, dataclass, replace
from typing import Self

from torch import Tensor

from dcrfae import config
from dcrfae.models.base import Model, State, Summary
from dcrfae.models.batch import Batch, tree_score
from dcrfae.models.grammar import Grammar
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
        self.grammar = Grammar(tagset, runs, structure.smoothing, bins=[], stops=True)
        self.prior = Prior(structure.prior, tagset)

    def scores(self, batch: Batch) -> Tensor:
        return self.prior.in_parsing(self.grammar(batch)[0], batch)

    def viterbi_loss(self, batch: Batch) -> Tensor:
        scores, constant = self.grammar.forward(batch)
        return -tree_score(scores, self.trees.best(batch, scores)) - constant

    def summary(self, run: int, tagset: TagSet) -> Summary:
        return self.grammar.theta.summary(run, tagset)

    def state(self, run: int) -> State:
        return asdict(self.structure), self.grammar.state(run)

    def assign(self, run: int, tensors: dict[str, Tensor]) -> None:
        self.grammar.assign(run, tensors)

    @classmethod
    def from_state(cls, state: State, tagset: TagSet, trees: Inference) -> Self:
        model = cls(config.typed(Structure, state[0]), tagset, 1, trees)
        model.assign(0, state[1])
        return model
