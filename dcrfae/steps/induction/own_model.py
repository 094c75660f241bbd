"""Makes a model of a user's `nn.Module`, which scores arcs and has a `loss` of its own."""

from dataclasses import dataclass
from typing import Any

import torch

from dcrfae import config
from dcrfae.core import registry
from dcrfae.core.errors import InputError
from dcrfae.parts.batch import Batch
from dcrfae.parts.corruption.noise import Keys, Noise
from dcrfae.parts.decoding import Scores
from dcrfae.parts.encoders.own import OwnEncoder
from dcrfae.steps.induction.crf import Crf
from dcrfae.steps.parsing.model import Blueprint, Model, Posteriors
from dcrfae.steps.parsing.trainer import Figures, Task, Trainer


@dataclass
class Options:
    options: dict[str, Any]  # the module's own
    batch_size: int
    start_passes: int

    def __post_init__(self) -> None:
        config.at_least(1, "model.", self, "batch_size")
        config.at_least(0, "model.", self, "start_passes")


@dataclass
class Structure:
    options: dict[str, Any]
    prior: config.Prior


class OwnModel(Crf):
    structure_class, saved_fields = Structure, Model.saved_fields | {"options": dict}
    encoder: OwnEncoder

    def _make_encoder(self, blueprint: Blueprint) -> OwnEncoder:
        kind, structure = registry.find("model", blueprint.name), self.structure
        return OwnEncoder(kind, structure.options, blueprint.inventory, blueprint.seeds)


class OwnTrainer(Trainer):
    model_class = OwnModel
    model: OwnModel

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        settings, self.options = task.settings, task.options(Options)
        structure = Structure(self.options.options, settings.prior)
        self.model = OwnModel(structure, task.blueprint).to(task.device)
        self.noise = Noise(settings.variant.corruptions, task.blueprint.inventory, task.text)
        self.noise.to(task.device)

    def start(self, posteriors: Posteriors | None) -> None:
        optimizer = self.model.encoder.optimizer(self.settings.lr, 0)
        for number in range(self.options.start_passes):
            batches = self.shuffled(self.options.batch_size, 0, number)
            self.model.imitate(posteriors or self.model.harmonic, batches, optimizer)

    @torch.enable_grad()
    def train_epoch(self, epoch: int) -> Figures:
        optimizer = self.model.encoder.optimizer(self.settings.lr, 0)
        keys, total = self.noise.keys(self.seeds, epoch), torch.zeros(self.model.runs)
        for batch in self.shuffled(self.options.batch_size, epoch):
            losses = self._losses(batch, keys)
            optimizer.step(losses)
            total = total.to(losses) + losses.detach()
        return {"objective": (total / len(self.text)).tolist()}

    def _losses(self, batch: Batch, keys: Keys) -> torch.Tensor:
        """Sum each run's loss.

        Its trees come from the corrupted input, and `loss` sees the clean one.
        """
        model, noisy, sums = self.model, self.noise(batch, keys), []
        for run in range(model.runs):
            clean = batch.of_run(run)
            scores = model.prior(model.encoder.of_run(noisy.of_run(run), run), clean)
            with model.encoder.running(clean, run) as module:
                loss = module.loss(clean, model.decoding.trees(clean, Scores(scores)))
            if not torch.is_tensor(loss):
                raise InputError(f"{type(module).__name__}.loss must return a tensor")
            sums.append(loss.sum())
        return torch.stack(sums)
