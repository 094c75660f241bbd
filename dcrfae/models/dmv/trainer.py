"""Soft and Viterbi EM for the DMV."""

from dataclasses import dataclass
from typing import ClassVar

import torch
from torch import Tensor

from dcrfae import config
from dcrfae.models.base import VALENCE, Figures, Posteriors, Task, Trainer
from dcrfae.models.batch import Batch, sweep, tree_score
from dcrfae.models.corruption import Noise
from dcrfae.models.dmv.model import Dmv, Structure
from dcrfae.models.grammar import Counts


@dataclass
class Options:
    smoothing: float

    def __post_init__(self) -> None:
        config.at_least(0, "model.", self, "smoothing")


class DmvTrainer(Trainer):
    model_class: ClassVar[type[Dmv]] = Dmv
    reads: ClassVar[frozenset[str]] = frozenset({"em", "epochs", "prior", "stages", "tags.endings"})
    model: Dmv

    @classmethod
    def host_work(cls, settings: config.Learning) -> str | None:
        return VALENCE

    def __init__(self, task: Task, smoothing: float | None = None) -> None:
        super().__init__(task)
        task.allow("word")
        settings = task.settings
        config.require(not settings.mu, "mu", settings.mu, f"0 with model={self.model_class.name}")
        smoothing = task.options(Options).smoothing if smoothing is None else smoothing
        structure = Structure(smoothing, settings.prior)
        model = self.model_class(structure, task.tagset, len(task.seeds), task.trees)
        self.model = model.to(task.device)
        self.model.grammar.theta.reserve((b.tags, b.tags) for b in sweep(task.text, 1, task.device))
        self.noise = Noise(settings.variant.corruptions, task.tagset, task.text).to(task.device)

    @torch.no_grad()
    def start(self, posteriors: Posteriors) -> None:
        counts = self.model.grammar.no_counts()
        for batch in self.model.batches(self.text):
            self.model.grammar.count_arcs(counts, batch, posteriors(batch))
        self.m_step(counts, 0)

    def train_epoch(self, epoch: int) -> Figures:
        """The objective is the negative log-likelihood before the M-step, with the prior in it."""
        model, streams = self.model, self.noise.streams(self.seeds, epoch)
        if self.noise.changes_tags:
            model.grammar.theta.reserve(self._classes(b, streams) for b in model.batches(self.text))
        counts = model.grammar.no_counts()
        total = torch.zeros(model.runs, dtype=torch.float64, device=model.device)
        for batch in model.batches(self.text):
            heads, children = self._classes(batch, streams)
            scores, constant = model.grammar(batch, heads, children)
            scores = model.prior(scores, batch)
            if self.settings.em == "soft":
                likelihood, tree = model.trees.sums(batch, scores)
            else:
                tree = model.trees.best(batch, scores)
                likelihood = tree_score(scores, tree)
            model.grammar.count(counts, batch, heads, children, tree)
            total -= batch.sum_by_run(likelihood + constant)
        self.m_step(counts, epoch)
        return {"objective": (total / len(self.text)).tolist()}

    def _classes(self, batch: Batch, streams: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        """Of the words as heads, and as children."""
        heads, _ = self.noise(batch, 0, streams)
        return heads, heads if self.settings.variant.corrupt_output else batch.tags

    def m_step(self, counts: Counts, epoch: int) -> None:
        self.model.grammar.update(counts)
