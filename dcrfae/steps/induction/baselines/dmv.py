"""`model=dmv`: the dependency model with valence of Klein and Manning (2004)."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import torch
from torch import Tensor

from dcrfae import config
from dcrfae.core.errors import InputError
from dcrfae.core.fields import NUMBER
from dcrfae.core.summary import Summary
from dcrfae.core.tensors import Tensors
from dcrfae.parts.batch import Batch, by_length
from dcrfae.parts.corruption.noise import Keys, Noise
from dcrfae.parts.decoders.decoder import Counts, Decoder, Output
from dcrfae.parts.decoders.lexicon import Entry
from dcrfae.parts.decoding import Scores
from dcrfae.parts.harmonic import harmonic_counts
from dcrfae.parts.tree_counts import ExpectedTree, Tree
from dcrfae.steps.parsing.model import Blueprint, Model, Posteriors
from dcrfae.steps.parsing.trainer import Figures, Task, Trainer
from dcrfae.word_classes.text import Inventory


@dataclass
class Options:
    smoothing: float

    def __post_init__(self) -> None:
        config.at_least(0, "model.", self, "smoothing")


@dataclass
class Structure:
    smoothing: float
    prior: config.Prior


class Dmv(Model):
    """A decoder with no encoder."""

    structure_class: ClassVar[type] = Structure
    saved_fields = Model.saved_fields | {"smoothing": NUMBER}
    free_fields = ("prior", "smoothing")
    has_valence = True

    def __init__(self, structure: Structure, blueprint: Blueprint) -> None:
        super().__init__(structure, blueprint)
        self.decoder = self.new_decoder(blueprint.inventory, structure.smoothing)

    def new_decoder(self, inventory: Inventory, smoothing: float) -> Decoder:
        return Decoder(inventory, self.runs, smoothing, [], stops=True, lexicon=self.lexicon())

    def lexicon(self) -> list[Entry]:
        return []

    def learned_scores(self, batch: Batch) -> Scores:
        return self.decoder.forward(Output.clean(batch))

    def viterbi_loss(self, batch: Batch) -> Tensor:
        scores = self.learned_scores(batch)
        return -self.best(batch, scores).score(scores) - scores.constant

    def log_likelihood(self, batch: Batch) -> Tensor:
        scores = self.learned_scores(batch)
        return self.decoding.trees(batch, scores).log_partition() + scores.constant

    def summary(self, run: int, inventory: Inventory) -> Summary:
        return self.decoder.summary(run, inventory)

    def state(self, run: int) -> Tensors:
        return self.decoder.state(run)

    def assign(self, run: int, tensors: Tensors) -> None:
        self.decoder.assign(run, tensors)


class DmvTrainer(Trainer):
    """Soft or Viterbi EM."""

    model_class: ClassVar[type[Dmv]] = Dmv
    model: Dmv

    def __init__(self, task: Task, structure: Structure | None = None) -> None:
        super().__init__(task)
        settings, name = task.settings, task.blueprint.name
        if settings.variant.corruptions.get("feature"):
            raise InputError(
                f"variant={settings.variant.name} does not suit model={name}, which has no "
                "features; use variant=wl, da or none"
            )
        config.require(not settings.mu, "mu", settings.mu, f"0 with model={name}")
        structure = structure or Structure(task.options(Options).smoothing, settings.prior)
        self.model = self.model_class(structure, task.blueprint).to(task.device)
        self.decoder = self._decoder_to_train(task)
        self.decoder.reserve(map(Output.clean, by_length(task.text, 1, task.device)))
        self.noise = Noise(settings.variant.corruptions, task.blueprint.inventory, task.text)
        self.noise.to(task.device)

    def _decoder_to_train(self, task: Task) -> Decoder:
        return self.model.decoder

    def start(self, posteriors: Posteriors | None) -> None:
        posteriors, batches = posteriors or harmonic_counts, self.model.batches(self.text)
        examples = ((Output.clean(batch), ExpectedTree(posteriors(batch))) for batch in batches)
        self.m_step(self.decoder.count(examples), 0)

    def train_epoch(self, epoch: int) -> Figures:
        """The objective is the negative log-likelihood before the M-step, with the prior in it."""
        model, keys = self.model, self.noise.keys(self.seeds, epoch)
        if self.noise:
            self.decoder.reserve(self._outputs(keys))
        total = torch.zeros(model.runs, dtype=torch.float64, device=model.device)
        counts = self.decoder.count((x, self._e_step(x, total)) for x in self._outputs(keys))
        self.m_step(counts, epoch)
        return {"objective": (total / len(self.text)).tolist()}

    def _outputs(self, keys: Keys) -> Iterator[Output]:
        for batch in self.model.batches(self.text):
            noisy = self.noise(batch, keys)
            generated = noisy if self.settings.variant.corrupt_output else batch
            yield Output(batch, noisy.classes, generated.classes)

    def _e_step(self, output: Output, total: Tensor) -> Tree:
        """Adds the negative log-likelihood to `total`."""
        model, batch = self.model, output.batch
        scores = self.decoder.forward(output)
        scores = scores.with_arcs(model.prior(scores.arcs, batch))
        if self.settings.em == "soft":
            trees = model.decoding.trees(batch, scores)
            tree: Tree = ExpectedTree.of(trees)
            likelihood = trees.log_partition()
        else:
            tree = model.best(batch, scores)
            likelihood = tree.score(scores)
        total -= batch.sum_by_run(likelihood + scores.constant)
        return tree

    def m_step(self, counts: Counts, epoch: int) -> None:
        self.decoder.normalize(counts)
