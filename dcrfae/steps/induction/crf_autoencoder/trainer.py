"""An epoch of the autoencoder: passes over the encoder, then over the decoder."""

import logging
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from dcrfae import config
from dcrfae.core.arrays import Ints
from dcrfae.core.errors import InputError, warn_of_no_effect
from dcrfae.core.tensors import Tensors, prefixed, under
from dcrfae.parts.batch import Batch, by_length
from dcrfae.parts.corruption.noise import Keys, Noise, Random
from dcrfae.parts.decoders.decoder import Output
from dcrfae.parts.decoders.own import OwnDecoder
from dcrfae.parts.decoding import Scores
from dcrfae.parts.encoders.base import Optimizer
from dcrfae.parts.encoders.hashed.adagrad import ProximalAdagrad
from dcrfae.parts.encoders.hashed.encoder import HashedEncoder
from dcrfae.parts.harmonic import harmonic_counts, inverse_distances
from dcrfae.parts.known_arcs import reachable
from dcrfae.parts.tree_counts import ExpectedTree, Tree
from dcrfae.scoring.arc_length import COLLAPSED, relative_arc_length
from dcrfae.steps.induction.crf_autoencoder import em, marginal
from dcrfae.steps.induction.crf_autoencoder.averaging import accumulate
from dcrfae.steps.induction.crf_autoencoder.fused import FusedSteps
from dcrfae.steps.induction.crf_autoencoder.model import CATEGORICAL, Autoencoder
from dcrfae.steps.induction.crf_autoencoder.options import Options
from dcrfae.steps.parsing.model import Posteriors
from dcrfae.steps.parsing.trainer import Figures, Task, Trainer

log = logging.getLogger(__name__)

_AVERAGE = "average/"  # starts the names of its tensors in a checkpoint


class Visit(NamedTuple):
    """A batch under one draw of noise, in the symbols of `em.py`."""

    output: Output  # x̂
    phi: Tensor
    phi_in_log_z: Tensor  # the same, unless the noise is marginalised
    d: Tensor | None
    log_theta: Scores
    y: Tree  # of the E-step


class AutoencoderTrainer(Trainer):
    model_class, takes_annotation = Autoencoder, True
    model: Autoencoder

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        settings, options = task.settings, task.options(Options)
        self.options, self.sign = options, 1 if settings.regularizer == "paper" else -1
        drawn = dict(settings.variant.corruptions)
        dropped = drawn.get("feature", 0)
        self.summed_out = drawn.pop("feature", 0) if settings.variant.marginalize else 0
        self.noise = Noise(drawn, task.blueprint.inventory, task.text).to(task.device)
        self.averages: list[Tensors] = [{} for _ in self.seeds]
        self.model = Autoencoder.untrained(
            task,
            options,
            smoothing=options.smoothing,
            decoder_bins=options.decoder_bins,
            valence=self.has_valence(settings),
            decoder=settings.decoder,
            decoder_options=options.decoder_options,
            scale=1.0 - dropped * options.scale_at_parse,
        )
        if self.summed_out and not isinstance(self.model.encoder, HashedEncoder):
            raise InputError(f"variant={settings.variant.name} needs encoder=hashed")
        if isinstance(self.model.decoder, OwnDecoder):
            self.model.decoder.schedule = options.decoder_steps, options.decoder_lr
        self.model.decoder.reserve(map(Output.clean, by_length(task.text, 1, task.device)))
        self.known: Ints | None = None
        if annotation := task.text.annotation:
            self.known = reachable(task.text, annotation.heads, self.model.decoding)
        self.fused: FusedSteps | None = None
        is_plain = settings.em == "hard" and not self.summed_out and self.known is None
        if is_plain and FusedSteps.suits(self.model):
            mu = settings.mu if self.noise else 0
            self.fused = FusedSteps(self.model, mu, self.sign, self._with_prior)

    @classmethod
    def has_valence(cls, settings: config.Learning) -> bool:
        return bool(settings.model.get("valence")) and settings.decoder == CATEGORICAL

    def start(self, posteriors: Posteriors | None) -> None:
        model, options = self.model, self.options
        for_theta: Posteriors = inverse_distances if options.start == "authors" else harmonic_counts
        for_theta, for_encoder = posteriors or for_theta, posteriors or model.harmonic
        if self.known is not None:
            for_theta, for_encoder = self._agreeing(for_theta), self._agreeing(for_encoder)
        examples = ((Output.clean(b), ExpectedTree(for_theta(b))) for b in self._batches())
        model.decoder.fit(examples, uniform_root=options.start != "counts")

        lr = options.start_lr if isinstance(model.encoder, HashedEncoder) else self.settings.lr
        optimizer = self._optimizer(lr, options.start_l1)
        for number in range(options.start_passes):
            batches = self._encoder_pass(0, number)
            (self.fused or model).imitate(for_encoder, batches, optimizer)

    def _agreeing(self, posteriors: Posteriors) -> Posteriors:
        """In a sentence with known arcs, the trees that have them share out all the weight."""

        def agreeing(batch: Batch) -> Tensor:
            assert self.known is not None
            counts = posteriors(batch)
            scores = batch.keeping(counts.clamp(min=1e-12).log(), self.known)
            is_annotated = scores.isneginf().any((1, 2), keepdim=True)
            return (
                self.model.decoding.trees(batch, Scores(scores))
                .marginals()
                .where(is_annotated, counts)
            )

        return agreeing

    @torch.enable_grad()
    def train_epoch(self, epoch: int) -> Figures:
        model, settings, options = self.model, self.settings, self.options
        passes = options.encoder_passes + options.decoder_passes
        keys = [self.noise.keys(self.seeds, epoch, number) for number in range(passes)]
        if self.noise.changes_words:
            for batch in model.batches(self.text):
                for own in keys[: options.encoder_passes]:
                    model.encoder.reserve(self.noise(batch, own))

        optimizer = self._optimizer(settings.lr, settings.l1)
        totals = torch.zeros(2, model.runs, dtype=torch.float64, device=model.device)
        sentences = 0
        for number in range(options.encoder_passes):
            for batch in self._encoder_pass(epoch, number):
                totals += self.encoder_step(batch, keys[number], optimizer)
                sentences += batch.chosen.shape[1]
        for own in keys[options.encoder_passes :]:
            self.decoder_pass(own)
        self._average(epoch)
        return self._figures(*totals / sentences)

    def _optimizer(self, lr: float, l1: float) -> Optimizer:
        optimizer = self.model.encoder.optimizer(lr, l1)
        if isinstance(optimizer, ProximalAdagrad) and self.options.epsilon_in_root:
            optimizer.epsilons = optimizer.epsilons[::-1]
        return optimizer

    def _encoder_pass(self, epoch: int, number: int) -> Iterator[Batch]:
        """Without shuffling, a pass goes on in the text from where the last one stopped."""
        total, size = len(self.text), min(self.options.batch_size, len(self.text))
        if self.options.shuffle:
            yield from self.shuffled(size, epoch, number)
            return
        for step in range(total // size):
            first = (number * (total // size) + step) * size
            chosen = np.tile(np.arange(first, first + size) % total, (self.model.runs, 1))
            yield Batch.of(self.text, chosen, self.model.device, step=(epoch, number, step))

    def visit(self, batch: Batch, keys: Keys) -> Visit:
        """Corrupt the batch, score it, and take the E-step."""
        model, settings, noisy = self.model, self.settings, self.noise(batch, keys)
        phi, phi_in_log_z, d = self._encode(batch, noisy)
        output = self._output(batch, noisy)
        with torch.no_grad():
            log_theta = model.decoder.forward(output)
            phi_prime = log_theta.with_arcs(self._with_prior(phi + log_theta.arcs, batch))
            if self.known is not None:
                phi_prime = phi_prime.with_arcs(batch.keeping(phi_prime.arcs, self.known))
            if settings.em == "soft":
                y: Tree = ExpectedTree.of(model.decoding.trees(batch, phi_prime))
            else:
                y = em.e_step(phi_prime, d, settings.mu, self.sign, partial(model.best, batch))
        return Visit(output, phi, phi_in_log_z, d, log_theta, y)

    def _with_prior(self, scores: Tensor, batch: Batch) -> Tensor:
        prior, scale = self.model.prior, self.options.rules_scale
        if not (scale and prior.has_only_rules):
            return prior.forward(scores, batch)
        bonus = prior.forward(torch.zeros_like(scores), batch, scale)
        return scores.addcdiv(bonus, batch.device_lengths[:, None, None] + 1)

    def _encode(self, batch: Batch, noisy: Batch) -> tuple[Tensor, Tensor, Tensor | None]:
        """φ(x̃, ·), its stand-in in log Z, and d."""
        encoder, p = self.model.encoder, self.summed_out
        if self.settings.mu and (self.noise or p):
            clean, phi = encoder.clean_and_noisy(batch, noisy)
        else:
            clean, phi = None, encoder(noisy)
        phi_in_log_z = phi
        if p:
            assert isinstance(encoder, HashedEncoder)
            phi, phi_in_log_z = (1 - p) * phi, marginal.scores_in_log_z(encoder, noisy, p)
        return phi, phi_in_log_z, None if clean is None else clean - phi

    def _output(self, batch: Batch, noisy: Batch) -> Output:
        generated = noisy if self.settings.variant.corrupt_output else batch
        as_heads = noisy if self.options.decoder_head == "corrupted" else generated
        return Output(batch, as_heads.classes, generated.classes)

    def loss(self, batch: Batch, visit: Visit) -> Tensor:
        log_z = self.model.log_z(batch, visit.phi_in_log_z)
        return em.loss_in_w(log_z, visit.phi, visit.d, self.settings.mu, self.sign, visit.y)

    def encoder_step(self, batch: Batch, keys: Keys, optimizer: Optimizer) -> Tensor:
        """Take a subgradient step, and return the sums of eq. 20 and μ|d| as `[2, runs]`."""
        if self.fused:
            noisy = self.noise.forward(batch, keys)
            return self.fused.encoder_step(noisy, self._output(batch, noisy), optimizer)
        visit = self.visit(batch, keys)
        loss = self.loss(batch, visit)
        optimizer.step(loss)
        with torch.no_grad():
            objective = loss - visit.y.score(visit.log_theta) - visit.log_theta.constant
            if visit.d is None:
                regularizer = torch.zeros_like(objective)
            else:
                regularizer = self.settings.mu * visit.y.score(Scores(visit.d)).abs()
            return torch.stack([objective, regularizer]).view(2, len(batch.chosen), -1).sum(2)

    @torch.no_grad()
    def decoder_pass(self, keys: Keys) -> None:
        decoder = self.model.decoder
        if self.noise.changes_words:
            decoder.reserve(self._output(b, self.noise(b, keys)) for b in self._batches())
        em.update_theta(decoder, (self._example(batch, keys) for batch in self._batches()))

    def _example(self, batch: Batch, keys: Keys) -> tuple[Output, Tree]:
        """x̂ and y*."""
        if self.fused:
            noisy = self.noise.forward(batch, keys)
            output = self._output(batch, noisy)
            return output, self.fused.e_step(noisy, output)
        visit = self.visit(batch, keys)
        return visit.output, visit.y

    def _batches(self) -> Iterator[Batch]:
        return self.model.batches(self.text)

    def _figures(self, loss: Tensor, regularizer: Tensor) -> Figures:
        figures = {"objective": loss, "regularizer": regularizer}
        if (w := self.model.encoder.sparse_weights()) is not None:
            l1_weight = self.settings.l1 / self.options.batch_size
            figures["objective"] = loss + l1_weight * w.abs().sum(1, dtype=torch.float64)
            figures["nonzero_weights"] = w.count_nonzero(dim=1)
        return {name: values.tolist() for name, values in figures.items()}

    def _average(self, epoch: int) -> None:
        last = self.settings.epochs
        if (count := min(self.options.average, last)) > 1 and epoch > last - count:
            for run, total in enumerate(self.averages):
                self.averages[run] = accumulate(total, self.model.state(run), 1 / count)
                if epoch == last:
                    self.model.assign(run, self.averages[run])

    def checkpoint(self, run: int) -> Tensors:
        return super().checkpoint(run) | prefixed(_AVERAGE, self.averages[run])

    def restore(self, run: int, tensors: Tensors) -> None:
        super().restore(run, tensors)
        self.averages[run] = under(_AVERAGE, tensors)

    @torch.no_grad()
    def _ignores_swapped_tags(self) -> bool:
        """A user's encoder may read only the words, and then never sees a tag that is swapped."""
        if self.settings.encoder == "hashed" or "word" not in self.noise.corruptions:
            return False
        batch, keys = next(self.model.batches(self.text)), self.noise.keys(self.seeds, "review")
        swapped = self.noise.corruptions["word"](batch, Random(batch, keys["word"]))
        scores = (self.model.encoder.forward(own) for own in (batch, swapped))
        return not torch.equal(batch.classes, swapped.classes) and torch.equal(*scores)

    def review(self, heads: Ints) -> None:
        if self._ignores_swapped_tags():
            reason = f"it swaps tags, and encoder={self.settings.encoder} does not read them"
            warn_of_no_effect(["word-level corruption of the encoder's input"], reason)
        has_reward = self.sign * self.settings.mu > 0 and (self.noise or self.summed_out)
        if not self.model.warn_of_huge_weights() and has_reward:
            for seed, run in zip(self.seeds, heads, strict=True):
                length = relative_arc_length(run, self.text, self.model.decoding.projective)
                if length > COLLAPSED:
                    log.warning(
                        f"Warning: the run of seed {seed} has collapsed: its arcs are {length:.1f} "
                        f"times as long as those of random trees. "
                        f"Lower mu (now {self.settings.mu:g})"
                    )
