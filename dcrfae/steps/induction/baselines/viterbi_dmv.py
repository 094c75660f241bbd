"""`model=viterbi_dmv`: the DMV of Spitkovsky, Alshawi and Jurafsky (2011).

It differs from `model=dmv` in its start, in its frequent words, and in keeping its likeliest model.
"""

import math
from dataclasses import dataclass

import torch
from torch import Tensor

from dcrfae import config
from dcrfae.core.tensors import Tensors, prefixed, under
from dcrfae.parts.batch import Batch
from dcrfae.parts.decoders.decoder import Decoder, Output
from dcrfae.parts.decoders.lexicon import Entry, frequent_words
from dcrfae.parts.tree_counts import ExpectedTree
from dcrfae.steps.induction.baselines import dmv
from dcrfae.steps.parsing.model import Posteriors
from dcrfae.steps.parsing.trainer import Figures, Task

_LATEST = "latest/"  # starts the names of its tensors in a checkpoint


@dataclass
class Options:
    smoothing: float
    smooth_in_training: bool
    lexicalize: int
    patience: int

    def __post_init__(self) -> None:
        config.at_least(0, "model.", self, "smoothing", "lexicalize")
        config.at_least(1, "model.", self, "patience")


@dataclass
class Structure(dmv.Structure):
    lexicon: list[Entry]


class LexicalDmv(dmv.Dmv):
    structure_class, saved_fields = Structure, dmv.Dmv.saved_fields | {"lexicon": list}

    def lexicon(self) -> list[Entry]:
        return list(self.structure.lexicon)


def starting_counts(batch: Batch) -> Tensor:
    """A word is the root 1 / n of the time, and else takes a head by the weight of its distance."""
    n, distance = batch.device_lengths[:, None, None], batch.offsets.abs()
    # w(d) = 1 + 1 / log₂(1 + d)
    weights = (1 + 1 / (1 + distance).log2()).where(batch.is_arc & (distance > 0), 0)
    counts = weights / weights.sum(1, keepdim=True).clamp(min=1) * ((n - 1) / n)
    counts[:, :1] = batch.is_word[:, None] / n
    return counts


class ViterbiTrainer(dmv.DmvTrainer):
    """EM works on `decoder`. The model is a smoothed copy of the likeliest that it has been."""

    model_class = LexicalDmv

    def __init__(self, task: Task) -> None:
        options = self.options = task.options(Options)
        lexicon = frequent_words(task.text, options.lexicalize) if options.lexicalize else []
        super().__init__(task, Structure(options.smoothing, task.settings.prior, lexicon))
        self.least = [math.inf for _ in self.seeds]  # each run's best objective
        self.waited = [0 for _ in self.seeds]  # and the epochs since then

    def _decoder_to_train(self, task: Task) -> Decoder:
        smoothing = self.options.smoothing if self.options.smooth_in_training else 0
        return self.model.new_decoder(task.blueprint.inventory, smoothing).to(task.device)

    def start(self, posteriors: Posteriors | None) -> None:
        if posteriors:
            super().start(posteriors)
        else:
            batches = self.model.batches(self.text)
            counts = self.decoder.count(
                (Output.clean(batch), ExpectedTree(starting_counts(batch))) for batch in batches
            )
            counts["stopping"].zero_()  # so every decision to stop starts at ½
            self.decoder.normalize(counts)
        for run in range(self.model.runs):
            self.model.assign(run, self.decoder.state(run))

    def start_as(self, tensors: Tensors) -> None:
        super().start_as(tensors)
        for run in range(self.model.runs):
            self.decoder.assign(run, tensors)

    def train_epoch(self, epoch: int) -> Figures:
        figures = self._score_and_step(epoch)
        if epoch == self.settings.epochs and 0 in self.waited:  # or its last step would be lost
            self._score_and_step(epoch)
        return figures

    def _score_and_step(self, epoch: int) -> Figures:
        """The E-step scores the decoder of the step before, and the best one so far is kept."""
        scored = [self.decoder.state(run) for run in range(self.model.runs)]
        figures = super().train_epoch(epoch)
        for run, objective in enumerate(figures["objective"]):
            if objective < self.least[run] and self.waited[run] < self.options.patience:
                self.least[run], self.waited[run] = objective, 0
                self.model.assign(run, scored[run])
            else:
                self.waited[run] += 1
        return figures

    @property
    def has_converged(self) -> bool:
        return min(self.waited) >= self.options.patience

    def checkpoint(self, run: int) -> Tensors:
        progress = {
            "least": torch.tensor(self.least[run], dtype=torch.float64),
            "waited": torch.tensor(self.waited[run]),
        }
        return super().checkpoint(run) | prefixed(_LATEST, self.decoder.state(run) | progress)

    def restore(self, run: int, tensors: Tensors) -> None:
        super().restore(run, tensors)
        latest = under(_LATEST, tensors)
        self.decoder.assign(run, latest)
        self.least[run], self.waited[run] = float(latest["least"]), int(latest["waited"])
