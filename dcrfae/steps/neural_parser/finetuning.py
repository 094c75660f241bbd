"""Fits one run's network to the user's trees, a step at a time."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
import torch
from torch import Tensor

from dcrfae.core.tensors import Tensors
from dcrfae.parts import randomness
from dcrfae.parts.batch import Batch
from dcrfae.steps.descent import Descent
from dcrfae.steps.neural_parser.loss import buckets, loss
from dcrfae.steps.neural_parser.network import Dropout
from dcrfae.steps.neural_parser.schedule import BATCH
from dcrfae.steps.neural_parser.trainer import NeuralTrainer

_FACTORS = {"spellings": 5, "relations": 3}  # these layers have the most that is new to learn


class Finetuning:
    """The run's seed decides the order of the sentences, and the dropout."""

    def __init__(self, trainer: NeuralTrainer, run: int) -> None:
        self.trainer, self.run, device = trainer, run, trainer.model.device
        seed = randomness.seed_for(trainer.seeds[run], "tuning")
        self.generator = torch.Generator().manual_seed(seed)
        self.order_seed = int(torch.randint(2**62, (), generator=self.generator))
        if device.type != "cpu":
            self.generator = torch.Generator(device).manual_seed(seed)
        self.descent = Descent(trainer.model.networks[run], trainer.steps, trainer.lr, _FACTORS)
        self.losses = self._losses()

    def advance(self) -> float:
        """Take a step, and return its loss, which is about that of one word."""
        return self.descent.step(self.losses)

    def state(self) -> Tensors:
        return self.descent.state() | {"generator": self.generator.get_state()}

    def restore(self, tensors: Tensors) -> None:
        saved = tensors.pop("generator")
        if saved.shape == self.generator.get_state().shape:  # not so on another kind of device
            self.generator.set_state(saved)
        self.descent.restore(tensors)

    def _losses(self) -> Iterator[Tensor]:
        trainer, model = self.trainer, self.trainer.model
        dropout = Dropout(trainer.settings.variant.corruptions.get("feature", 0), self.generator)
        for chosen in islice(self._batches(), self.descent.done, None):
            batch = Batch.of(trainer.text, chosen[None], model.device)
            states, network = model.states(batch, self.run, dropout), model.networks[self.run]
            yield loss(network, states, batch, trainer.targets, model.decoding) / BATCH

    def _batches(self) -> Iterator[np.ndarray]:
        random = np.random.default_rng(self.order_seed)
        while True:
            yield from buckets(self.trainer.annotated, self.trainer.text.lengths, BATCH, random)
