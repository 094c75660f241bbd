"""`model=supervised`: the encoder trained on gold trees, as a ceiling for the others."""

from dataclasses import dataclass

import torch

from dcrfae import config
from dcrfae.core.arrays import Ints
from dcrfae.core.tensors import Tensors, prefixed, under
from dcrfae.parts.decoding import Scores
from dcrfae.parts.encoders.base import EncoderSettings
from dcrfae.parts.tree_counts import OneTree
from dcrfae.steps.induction.crf import Crf
from dcrfae.steps.parsing.model import Posteriors
from dcrfae.steps.parsing.trainer import Figures, Task, Trainer

_START = "start/"  # starts the names of its tensors in a checkpoint
_START_PASSES = 5


@dataclass
class Options(EncoderSettings):
    batch_size: int

    def __post_init__(self) -> None:
        super().__post_init__()
        config.at_least(1, "model.", self, "batch_size")


class SupervisedTrainer(Trainer):
    """After a stage or `init=`, L1 pulls the weights to their start, which it would else erase."""

    model_class, reads_heads = Crf, True
    model: Crf

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        task.refuse_corruption()
        assert task.text.annotation is not None
        self.options, self.heads = task.options(Options), task.text.annotation.heads
        self.model = Crf.untrained(task, self.options)
        self.starts: list[Tensors] = []

    def start(self, posteriors: Posteriors | None) -> None:
        if posteriors is None:
            return
        optimizer = self.model.encoder.optimizer(self.settings.lr, self.settings.l1)
        for number in range(_START_PASSES):
            self.model.imitate(
                posteriors, self.shuffled(self.options.batch_size, 0, number), optimizer
            )
        self.starts = [self.model.state(run) for run in range(self.model.runs)]

    def start_as(self, tensors: Tensors) -> None:
        super().start_as(tensors)
        self.starts = [self.model.state(run) for run in range(self.model.runs)]

    @torch.enable_grad()
    def train_epoch(self, epoch: int) -> Figures:
        model = self.model
        optimizer = model.encoder.optimizer(self.settings.lr, self.settings.l1, self.starts or None)
        total = torch.zeros(model.runs, dtype=torch.float64, device=model.device)
        for batch in self.shuffled(self.options.batch_size, epoch):
            gold = OneTree(batch, batch.of_words(self.heads))
            # A gold tree may cross or have several roots: take the nearest that the model can give.
            tree = model.best(batch, Scores(gold.arcs))
            phi = model.encoder(batch)
            loss = model.log_z(batch, phi) - tree.score(Scores(phi))
            optimizer.step(loss)
            total += batch.sum_by_run(loss.detach())
        return {"objective": (total / len(self.text)).tolist()}

    def checkpoint(self, run: int) -> Tensors:
        return super().checkpoint(run) | (prefixed(_START, self.starts[run]) if self.starts else {})

    def restore(self, run: int, tensors: Tensors) -> None:
        if start := under(_START, tensors):
            self.starts.append(start)
            self.model.assign(run, start)  # so that all its features have a place
        super().restore(run, tensors)

    def review(self, heads: Ints) -> None:
        self.model.warn_of_huge_weights()
