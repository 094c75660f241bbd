"""EM for the denoising CRF autoencoder: passes over the encoder, then over the decoder."""

import logging
from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor

from dcrfae import config
from dcrfae.corpus.sentences import Ints
from dcrfae.models.base import VALENCE, Figures, Posteriors, Task, Trainer
from dcrfae.models.batch import Batch, sweep, tree_score
from dcrfae.models.corruption import Noise
from dcrfae.models.crf_autoencoder import em
from dcrfae.models.crf_autoencoder.averaging import Tensors, accumulate
from dcrfae.models.crf_autoencoder.collapse import COLLAPSED, relative_arc_length
from dcrfae.models.crf_autoencoder.model import CrfAutoencoder
from dcrfae.models.crf_autoencoder.optimizer import ProximalAdagrad
from dcrfae.models.crf_autoencoder.options import Options

log = logging.getLogger(__name__)

Streams = dict[str, Tensor]

_AVERAGE = "average/"  # starts the names of its tensors in a checkpoint


class Visit(NamedTuple):
    """A batch under one draw of noise. Scores are `[batch, head, child]`."""

    heads: Tensor  # the classes that θ conditions on
    children: Tensor  # and those that it generates
    noisy: Tensor  # φ(x̃, ·)
    normalized: Tensor  # the scores in log Z: the same, unless the noise is marginalised
    difference: Tensor | None  # φ(x, ·) − φ(x̃, ·)
    log_theta: Tensor
    constant: Tensor | float  # what every tree adds to log θ
    tree: Tensor  # the E-step's tree in hard EM, and its marginals in soft EM


class CrfTrainer(Trainer):
    model_class = CrfAutoencoder
    model: CrfAutoencoder

    @classmethod
    def host_work(cls, settings: config.Learning) -> str | None:
        return VALENCE if settings.model.get("valence") else None

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        settings, self.options = task.settings, task.options(Options)
        self.reward = settings.mu if settings.regularizer == "paper" else -settings.mu
        drawn = dict(settings.variant.corruptions)
        dropped = drawn.get("feature", 0)
        self.marginalized = drawn.pop("feature", 0) if settings.variant.marginalize else 0
        self.noise = Noise(drawn, task.tagset, task.text).to(task.device)
        self.averages: list[Tensors] = [{} for _ in task.seeds]
        self.model = CrfAutoencoder.untrained(
            task,
            self.options,
            smoothing=self.options.smoothing,
            decoder_bins=self.options.decoder_bins,
            valence=self.options.valence,
            scale=1.0 - dropped * self.options.scale_at_parse,
        )
        self.model.decoder.theta.reserve((b.tags, b.tags) for b in sweep(task.text, 1, task.device))

    @torch.enable_grad()
    def start(self, posteriors: Posteriors) -> None:
        model, options = self.model, self.options
        posteriors = torch.no_grad()(posteriors)
        counts = model.decoder.no_counts()
        for batch in model.batches(self.text):
            model.decoder.count_arcs(counts, batch, posteriors(batch))
        if options.start == "uniform_root":
            counts["theta"] = model.decoder.theta.with_uniform_root(counts["theta"])
        model.decoder.update(counts)

        optimizer = ProximalAdagrad(model.encoder.weight, options.start_lr, options.start_l1)
        for number in range(options.start_passes):
            for batch in self.shuffled(options.batch_size, 0, number):
                scores = model.encode(batch)
                log_z = model.trees.of_arcs.log_partition(batch, scores)
                optimizer.step(em.m_step_loss(log_z, scores, None, 0, posteriors(batch)))

    @torch.enable_grad()
    def train_epoch(self, epoch: int) -> Figures:
        model, settings, options = self.model, self.settings, self.options
        self._reserve_corrupted_features(epoch)

        optimizer = ProximalAdagrad(model.encoder.weight, settings.lr, settings.l1)
        totals = torch.zeros(2, model.runs, dtype=torch.float64, device=model.device)
        for number in range(options.encoder_passes):
            streams = self.noise.streams(self.seeds, epoch, number)
            for batch in self.shuffled(options.batch_size, epoch, number):
                totals += self.encoder_step(batch, streams, optimizer)
        for number in range(
            options.encoder_passes, options.encoder_passes + options.decoder_passes
        ):
            self.decoder_pass(self.noise.streams(self.seeds, epoch, number))
        self._average(epoch)

        weight = model.encoder.weight.detach()
        loss, regularizer = totals / (len(self.text) * options.encoder_passes)
        l1_term = settings.l1 / options.batch_size * weight.abs().sum(1, dtype=torch.float64)
        return {
            "objective": (loss + l1_term).tolist(),
            "regularizer": regularizer.tolist(),
            "nonzero_weights": weight.count_nonzero(dim=1).tolist(),
        }

    def checkpoint(self, run: int) -> Tensors:
        return super().checkpoint(run) | {_AVERAGE + k: v for k, v in self.averages[run].items()}

    def restore(self, run: int, tensors: Tensors) -> None:
        super().restore(run, tensors)
        self.averages[run] = {
            k.removeprefix(_AVERAGE): v for k, v in tensors.items() if k.startswith(_AVERAGE)
        }

    def _average(self, epoch: int) -> None:
        last = self.settings.epochs
        if (count := min(self.options.average, last)) > 1 and epoch > last - count:
            for run, total in enumerate(self.averages):
                self.averages[run] = accumulate(total, self.model.state(run)[1], 1 / count)
                if epoch == last:
                    self.model.assign(run, self.averages[run])

    def review(self, heads: Ints) -> None:
        if (
            self.model.warn_of_huge_weights()
            or self.reward <= 0
            or not (self.noise or self.marginalized)
        ):
            return
        for seed, run in zip(self.seeds, heads, strict=True):
            if (
                length := relative_arc_length(run, self.text, self.model.trees.projective)
            ) > COLLAPSED:
                log.warning(
                    f"Warning: the run of seed {seed} has collapsed: its arcs are {length:.1f} "
                    f"times as long as those of random trees. Lower mu (now {self.settings.mu:g})"
                )

    def visit(self, batch: Batch, streams: Streams) -> Visit:
        """Corrupt the batch, score it, and take the E-step."""
        model, settings = self.model, self.settings
        tags, mask = self.noise(batch, len(model.features), streams)
        unmasked, noisy = model.encode_masked(batch, tags, mask)
        difference, normalized = None, noisy
        if p := self.marginalized:
            weight = em.marginalized(model.encoder.weight, p)
            noisy, normalized = (1 - p) * noisy, model.encode_masked(batch, tags, None, weight)[0]
        if self.reward and (streams or p):
            difference = (unmasked if tags is batch.tags else model.encode(batch)) - noisy

        heads, children = self._classes(batch, tags)
        with torch.no_grad():
            log_theta, constant = model.decoder(batch, heads, children)
            joint = model.prior(noisy + log_theta, batch)
            if settings.em == "soft":
                tree = model.trees.marginals(batch, joint)
            else:
                tree = em.e_step(joint, difference, self.reward, partial(model.trees.tree, batch))
        return Visit(heads, children, noisy, normalized, difference, log_theta, constant, tree)

    def _classes(self, batch: Batch, corrupted: Tensor) -> tuple[Tensor, Tensor]:
        """Those that θ conditions on, and those that it generates."""
        children = corrupted if self.settings.variant.corrupt_output else batch.tags
        return corrupted if self.options.decoder_head == "corrupted" else children, children

    def loss(self, batch: Batch, visit: Visit) -> Tensor:
        log_z = self.model.trees.of_arcs.log_partition(batch, visit.normalized)
        return em.m_step_loss(log_z, visit.noisy, visit.difference, self.reward, visit.tree)

    def encoder_step(self, batch: Batch, streams: Streams, optimizer: ProximalAdagrad) -> Tensor:
        """One subgradient step. Returns each run's sums of eq. 20 and of μ|d|, as `[2, runs]`."""
        visit = self.visit(batch, streams)
        loss = self.loss(batch, visit)
        optimizer.step(loss)
        with torch.no_grad():
            objective = loss - tree_score(visit.log_theta, visit.tree) - visit.constant
            regularizer = torch.zeros_like(objective)
            if visit.difference is not None:
                regularizer = self.settings.mu * tree_score(visit.difference, visit.tree).abs()
            return torch.stack([batch.sum_by_run(objective), batch.sum_by_run(regularizer)])

    @torch.no_grad()
    def decoder_pass(self, streams: Streams) -> None:
        decoder, templates = self.model.decoder, len(self.model.features)
        if self.noise.changes_tags:
            decoder.theta.reserve(
                self._classes(batch, self.noise(batch, templates, streams)[0])
                for batch in self.model.batches(self.text)
            )
        counts = decoder.no_counts()
        for batch in self.model.batches(self.text):
            visit = self.visit(batch, streams)
            decoder.count(counts, batch, visit.heads, visit.children, visit.tree)
        decoder.update(counts)

    def _reserve_corrupted_features(self, epoch: int) -> None:
        """Swapped tags make features that the clean text lacks. No step has to grow the table."""
        if self.noise.changes_tags:
            features = self.model.features
            for batch in self.model.batches(self.text):
                for number in range(self.options.encoder_passes):
                    streams = self.noise.streams(self.seeds, epoch, number)
                    tags, _ = self.noise(batch, len(features), streams)
                    self.model.reserve_corrupted(batch, tags)
