"""EM for the denoising CRF autoencoder: passes over the encoder, then over the decoder."""

import logging
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor

from dcrfae import config
from dcrfae.corpus.sentences import Ints
from dcrfae.models import randomness
from dcrfae.models.base import Figures, Posteriors, Trainer
from dcrfae.models.batch import Batch, sweep, tree_score
from dcrfae.models.crf_autoencoder import em
from dcrfae.models.crf_autoencoder.collapse import COLLAPSED, relative_arc_length
from dcrfae.models.crf_autoencoder.corruption import Noise
from dcrfae.models.crf_autoencoder.decoder import pairs_of
from dcrfae.models.crf_autoencoder.encoder import hash_bits_for
from dcrfae.models.crf_autoencoder.features import Features
from dcrfae.models.crf_autoencoder.model import CrfAutoencoder, Structure
from dcrfae.models.crf_autoencoder.optimizer import ProximalAdagrad
from dcrfae.models.inference import Inference
from dcrfae.tags.text import TagSet, Text

log = logging.getLogger(__name__)

Streams = dict[str, Tensor]


class Visit(NamedTuple):
    """A batch under one draw of noise. Scores are `[batch, head, child]`."""

    heads: Tensor  # the classes that θ conditions on
    children: Tensor  # and those that it generates
    noisy: Tensor  # φ(x̃, ·)
    difference: Tensor | None  # φ(x, ·) − φ(x̃, ·)
    log_theta: Tensor
    tree: Tensor  # the E-step's heads in hard EM, and its marginals in soft EM


class CrfTrainer(Trainer):
    model_class = CrfAutoencoder
    model: CrfAutoencoder

    def __init__(
        self,
        settings: config.Learning,
        tagset: TagSet,
        text: Text,
        seeds: Sequence[int],
        device: torch.device,
        trees: Inference,
    ) -> None:
        self.settings, self.text, self.seeds = settings, text, seeds
        self.reward = settings.mu if settings.regularizer == "paper" else -settings.mu
        self.noise = Noise(settings.variant.corruptions, tagset, text).to(device)
        self.model = _new_model(settings, tagset, text, len(seeds), device, trees)

    @torch.enable_grad()
    def start(self, posteriors: Posteriors) -> None:
        model, options = self.model, self.settings.model
        posteriors = torch.no_grad()(posteriors)
        counts = torch.zeros_like(model.decoder.counts)
        for batch in model.batches(self.text):
            model.decoder.count(counts, batch.tags, batch.tags, batch.runs, posteriors(batch))
        if options.start == "uniform_root":
            counts = model.decoder.with_uniform_root(counts)
        model.decoder.update(counts)

        optimizer = ProximalAdagrad(model.encoder.weight, options.start_lr, options.start_l1)
        for number in range(options.start_passes):
            for batch in self._shuffled(0, number):
                scores = model.encode(batch)
                log_z = model.trees.log_partition(batch, scores)
                optimizer.step(em.m_step_loss(log_z, scores, None, 0, posteriors(batch)))

    @torch.enable_grad()
    def train_epoch(self, epoch: int) -> Figures:
        model, settings, options = self.model, self.settings, self.settings.model
        self._reserve_corrupted_features(epoch)

        optimizer = ProximalAdagrad(model.encoder.weight, settings.lr, settings.l1)
        totals = torch.zeros(2, model.runs, dtype=torch.float64, device=model.device)
        for number in range(options.encoder_passes):
            streams = self.noise.streams(self.seeds, epoch, number)
            for batch in self._shuffled(epoch, number):
                totals += self.encoder_step(batch, streams, optimizer)
        for number in range(
            options.encoder_passes, options.encoder_passes + options.decoder_passes
        ):
            self.decoder_pass(self.noise.streams(self.seeds, epoch, number))

        weight = model.encoder.weight.detach()
        loss, regularizer = totals / (len(self.text) * options.encoder_passes)
        l1_term = settings.l1 / options.batch_size * weight.abs().sum(1, dtype=torch.float64)
        return {
            "objective": (loss + l1_term).tolist(),
            "regularizer": regularizer.tolist(),
            "nonzero_weights": weight.count_nonzero(dim=1).tolist(),
        }

    def review(self, heads: Ints) -> None:
        if self.reward <= 0 or not self.noise:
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
        difference = None
        if self.reward and streams:
            difference = (unmasked if tags is batch.tags else model.encode(batch)) - noisy

        children = tags if settings.variant.corrupt_output else batch.tags
        heads = tags if settings.model.decoder_head == "corrupted" else children
        with torch.no_grad():
            log_theta = model.decoder(heads, children, batch.runs)
            joint = model.prior(noisy + log_theta, batch.tags)
            if settings.em == "soft":
                tree = model.trees.marginals(batch, joint)
            else:
                tree = em.e_step(joint, difference, self.reward, partial(model.trees.argmax, batch))
        return Visit(heads, children, noisy, difference, log_theta, tree)

    def loss(self, batch: Batch, visit: Visit) -> Tensor:
        log_z = self.model.trees.log_partition(batch, visit.noisy)
        return em.m_step_loss(log_z, visit.noisy, visit.difference, self.reward, visit.tree)

    def encoder_step(self, batch: Batch, streams: Streams, optimizer: ProximalAdagrad) -> Tensor:
        """One subgradient step. Returns each run's sums of eq. 20 and of μ|d|, as `[2, runs]`."""
        visit = self.visit(batch, streams)
        loss = self.loss(batch, visit)
        optimizer.step(loss)
        with torch.no_grad():
            objective = loss - tree_score(visit.log_theta, visit.tree)
            regularizer = torch.zeros_like(objective)
            if visit.difference is not None:
                regularizer = self.settings.mu * tree_score(visit.difference, visit.tree).abs()
            return torch.stack([batch.sum_by_run(objective), batch.sum_by_run(regularizer)])

    @torch.no_grad()
    def decoder_pass(self, streams: Streams) -> None:
        decoder = self.model.decoder
        counts = torch.zeros_like(decoder.counts)
        for batch in self.model.batches(self.text):
            visit = self.visit(batch, streams)
            decoder.count(counts, visit.heads, visit.children, batch.runs, visit.tree)
        decoder.update(counts)

    def _shuffled(self, epoch: int, number: int) -> Iterator[Batch]:
        keys = randomness.stream(self.seeds, "shuffle", epoch, number)
        orders, size = randomness.permutations(keys, len(self.text)), self.settings.model.batch_size
        for start in range(0, len(self.text), size):
            yield Batch.of(self.text, orders[:, start : start + size], self.model.device)

    def _reserve_corrupted_features(self, epoch: int) -> None:
        """Swapped tags make features that the clean text lacks. No step has to grow the table."""
        if self.noise.changes_tags:
            features = self.model.features
            for batch in self.model.batches(self.text):
                for number in range(self.settings.model.encoder_passes):
                    streams = self.noise.streams(self.seeds, epoch, number)
                    tags, _ = self.noise(batch, len(features), streams)
                    self.model.reserve_corrupted(batch, tags)


def _new_model(
    settings: config.Learning,
    tagset: TagSet,
    text: Text,
    runs: int,
    device: torch.device,
    trees: Inference,
) -> CrfAutoencoder:
    """A model with a weight for each of the text's features, in a table that suits their number."""
    options = settings.model
    features = Features(options.templates, options.distance_bins, len(tagset)).to(device)
    keys = torch.zeros(0, dtype=torch.int64, device=device)
    for batch in sweep(text, 1, device):
        keys = torch.cat([keys, features(batch, batch.tags).view(-1)]).unique()

    bits = options.hash_bits or hash_bits_for(len(keys))
    structure = Structure(
        options.templates, options.distance_bins, bits, options.smoothing, settings.prior
    )
    pairs = (pairs_of(batch.tags, batch.tags, len(tagset)) for batch in sweep(text, 1, device))
    model = CrfAutoencoder(structure, tagset, pairs, runs, trees).to(device)
    model.encoder.reserve(keys)
    model.remember(text)
    rate = 100 * model.encoder.collision_rate(keys)
    log.info(f"{len(keys):,} features in 2^{bits} slots; collision rate {rate:.2f}%")
    return model
