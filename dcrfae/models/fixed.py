"""Models that learn nothing, and score an arc by its place and the prior."""

from abc import abstractmethod
from dataclasses import asdict
from typing import ClassVar, Self

import torch
from torch import Tensor

from dcrfae import config
from dcrfae.models.base import Figures, Model, Posteriors, State, Task, Trainer
from dcrfae.models.batch import Batch
from dcrfae.models.inference import Inference
from dcrfae.models.prior import Prior
from dcrfae.tags.text import TagSet

OFF_CHAIN = -1000.0


class Fixed(Model):
    def __init__(self, prior: config.Prior, tagset: TagSet, runs: int, trees: Inference) -> None:
        super().__init__(runs, trees)
        self.settings, self.prior = prior, Prior(prior, tagset)

    @abstractmethod
    def score(self, head: Tensor, child: Tensor) -> Tensor:
        """From positions."""

    def scores(self, batch: Batch) -> Tensor:
        position = torch.arange(batch.tags.shape[1], device=self.device)
        scores = self.score(position[:, None], position).float().expand(batch.grid)
        return self.prior.in_parsing(scores, batch)

    def state(self, run: int) -> State:
        return {"prior": asdict(self.settings)}, {}

    def assign(self, run: int, tensors: dict[str, Tensor]) -> None:
        """It has none."""

    @classmethod
    def from_state(cls, state: State, tagset: TagSet, trees: Inference) -> Self:
        return cls(config.typed(config.Prior, state[0]["prior"]), tagset, 1, trees)


class FixedTrainer(Trainer):
    model_class: ClassVar[type[Fixed]]
    reads = frozenset[str]()

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        task.allow()
        model = self.model_class(task.settings.prior, task.tagset, len(task.seeds), task.trees)
        self.model = model.to(task.device)

    def start(self, posteriors: Posteriors) -> None:
        """There is nothing to learn."""

    def train_epoch(self, epoch: int) -> Figures:
        return {}
