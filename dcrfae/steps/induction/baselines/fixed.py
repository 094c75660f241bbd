"""Models that learn nothing, and score an arc by its place and the prior."""

from abc import abstractmethod
from dataclasses import dataclass

import torch
from torch import Tensor

from dcrfae import config
from dcrfae.parts.batch import Batch
from dcrfae.parts.decoding import Scores
from dcrfae.steps.parsing.model import Model, Posteriors
from dcrfae.steps.parsing.trainer import Figures, Task, Trainer

_OFF_CHAIN = -1000.0
_TIE_BREAK = 2**-10


@dataclass
class Structure:
    prior: config.Prior


class Fixed(Model):
    structure_class = Structure

    @abstractmethod
    def score(self, head: Tensor, child: Tensor) -> Tensor:
        """Score each arc by the positions of its ends."""

    def learned_scores(self, batch: Batch) -> Scores:
        position = torch.arange(batch.grid[1], device=self.device)
        return Scores(self.score(position[:, None], position).float().expand(batch.grid))


class LeftChain(Fixed):
    """Each word's head is the word on its left."""

    def score(self, head: Tensor, child: Tensor) -> Tensor:
        return _OFF_CHAIN * (head != child - 1)


class RightChain(Fixed):
    """Each word's head is the word on its right."""

    def score(self, head: Tensor, child: Tensor) -> Tensor:
        return _OFF_CHAIN * ((head != child + 1) & (head > 0))


class Rules(Fixed):
    """The prior alone. Of two trees that it likes alike, the one with shorter arcs wins."""

    def score(self, head: Tensor, child: Tensor) -> Tensor:
        return -_TIE_BREAK * ((head - child).abs() + (head < child) / 2) * (head > 0)


class FixedTrainer(Trainer):
    def __init__(self, task: Task) -> None:
        super().__init__(task)
        task.refuse_corruption()
        self.model = self.model_class(Structure(task.settings.prior), task.blueprint).to(
            task.device
        )

    def start(self, posteriors: Posteriors | None) -> None:
        """There is nothing to learn."""

    def train_epoch(self, epoch: int) -> Figures:
        return {}


class LeftChainTrainer(FixedTrainer):
    model_class = LeftChain


class RightChainTrainer(FixedTrainer):
    model_class = RightChain


class RulesTrainer(FixedTrainer):
    model_class = Rules
