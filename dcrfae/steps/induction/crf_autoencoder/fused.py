"""The trainer's steps for the paper's model on the CPU, with no autograd and few operations.

On short sentences, PyTorch's cost for each operation is several times that of the arithmetic.
`trainer.py` and `em.py` define the steps and the symbols. These give the same weights, bit for bit.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from dcrfae.core.arrays import Array, Ints
from dcrfae.core.compiling import kernel
from dcrfae.parts.batch import Batch
from dcrfae.parts.decoders.decoder import Output
from dcrfae.parts.encoders.base import Optimizer
from dcrfae.parts.encoders.hashed.adagrad import ProximalAdagrad
from dcrfae.parts.encoders.hashed.encoder import HashedEncoder
from dcrfae.parts.encoders.hashed.fused_scoring import Bags
from dcrfae.parts.tree_counts import OneTree
from dcrfae.steps.induction.crf_autoencoder.model import CATEGORICAL, Autoencoder
from dcrfae.steps.parsing.model import Posteriors
from dcrfae.trees import backends


class _Visit(NamedTuple):
    noisy_bags: Bags
    clean_bags: Bags | None  # None where the others give φ(x, ·) too
    phi: Array
    d: Array
    log_theta: Array
    heads: Ints


class FusedSteps:
    """For hard EM on a model that it `suits`. `mu` is 0 where there is no noise."""

    @np.errstate(all="ignore")  # the epoch loop reports a run that diverges
    def __init__(
        self,
        model: Autoencoder,
        mu: float,
        sign: int,
        with_prior: Callable[[Tensor, Batch], Tensor],
    ) -> None:
        assert isinstance(model.encoder, HashedEncoder)
        self.with_prior = with_prior
        self.model, self.encoder, self.mu, self.sign = model, model.encoder, float(mu), sign
        self.trees = backends.choose(
            model.decoding.backend, model.device, model.decoding.projective
        )
        tilts = [0] if not mu else [mu, -mu] if sign > 0 else [0, -mu, mu]  # as in `em.e_step`
        self.tilts = np.array(tilts, np.float32)

    @staticmethod
    def suits(model: Autoencoder) -> bool:
        is_fused = isinstance(model.encoder, HashedEncoder) and model.encoder.is_fused
        is_fused = is_fused and model.structure.decoder == CATEGORICAL
        return is_fused and not model.has_valence and model.decoding.in_training == "none"

    @np.errstate(all="ignore")
    def e_step(self, noisy: Batch, output: Output) -> OneTree:
        return OneTree(output.batch, torch.from_numpy(self._visit(noisy, output).heads))

    @np.errstate(all="ignore")
    def encoder_step(self, noisy: Batch, output: Output, optimizer: Optimizer) -> Tensor:
        """Take the same step as the trainer's `encoder_step`."""
        assert isinstance(optimizer, ProximalAdagrad)
        visit, shape = self._visit(noisy, output), optimizer.weight.shape
        bags, phi = visit.noisy_bags, visit.phi
        log_z, marginals = self.trees.sums(torch.from_numpy(phi), noisy.lengths, True)
        of_phi, of_clean = marginals.contiguous().numpy(), np.zeros(phi.shape, np.float32)
        totals = np.zeros((2, shape[0]))
        scores = log_z.numpy(), phi, visit.d, visit.log_theta
        trees = visit.heads, bags.lengths, bags.runs
        _loss_and_slopes(scores, trees, self.mu, self.sign, of_phi, of_clean, totals)
        if visit.clean_bags is None:
            gradient = bags.gradient(shape, of_clean, of_phi)
        else:
            zeros = np.zeros(phi.shape, np.float32)
            gradient = bags.gradient(shape, zeros, of_phi)
            gradient += visit.clean_bags.gradient(shape, of_clean, zeros)
        optimizer.follow(torch.from_numpy(gradient))
        return torch.from_numpy(totals)

    @np.errstate(all="ignore")
    def imitate(
        self, posteriors: Posteriors, batches: Iterable[Batch], optimizer: Optimizer
    ) -> None:
        """Do as the model's `imitate` does.

        The gradient in φ is the marginals less the posteriors.
        """
        assert isinstance(optimizer, ProximalAdagrad)
        weight = self.encoder.sparse_weights().numpy()
        for batch in batches:
            bags = self.encoder.fused_bags(batch)
            phi = torch.from_numpy(bags.scores(weight, batch.grid)[0])
            slopes = self.trees.sums(phi, batch.lengths, True)[1] - posteriors(batch).float()
            gradient = bags.gradient(weight.shape, slopes.numpy(), np.zeros(batch.grid, np.float32))
            optimizer.follow(torch.from_numpy(gradient))

    def _visit(self, noisy: Batch, output: Output) -> _Visit:
        model, batch, weight = self.model, output.batch, self.encoder.sparse_weights().numpy()
        noisy_bags, clean_bags = self.encoder.fused_bags(noisy), None
        clean, phi = noisy_bags.scores(weight, batch.grid)
        if self.mu and noisy.has_other_input:
            clean_bags = self.encoder.fused_bags(batch)
            clean = clean_bags.scores(weight, batch.grid)[0]
        log_theta = model.decoder.forward(output).arcs.numpy()
        phi_prime = phi + log_theta
        if not model.prior.is_empty:
            phi_prime = self.with_prior(torch.from_numpy(phi_prime), batch).numpy()

        count, lengths, d = len(self.tilts), noisy_bags.lengths, clean - phi
        tilted = np.empty((count * len(d), *d.shape[1:]), np.float32)
        _tilt(phi_prime.reshape(-1), d.reshape(-1), self.tilts, tilted.reshape(count, -1))
        each = torch.from_numpy(np.concatenate([lengths] * count))
        ys = self.trees.argmax(torch.from_numpy(tilted), each).numpy().reshape(count, len(d), -1)
        _put_best_first(ys, lengths, phi_prime, d, self.sign * self.mu)
        return _Visit(noisy_bags, clean_bags, phi, d, log_theta, ys[0])


@kernel(nogil=True)
def _tilt(phi_prime: Array, d: Array, tilts: Array, tilted: Array) -> None:
    """Return the scores of eqs. 18-19, as one batch."""
    for k in range(len(tilts)):
        tilt = tilts[k]
        for cell in range(len(d)):
            tilted[k, cell] = phi_prime[cell] + tilt * d[cell]


@kernel(inline="always")
def _score(scores: Array, b: int, heads: Ints, n: int) -> float:
    total = 0.0
    for child in range(1, n + 1):
        total += scores[b, heads[child], child]
    return total


@kernel(nogil=True)
def _put_best_first(ys: Ints, lengths: Ints, phi_prime: Array, d: Array, reward: float) -> None:
    """Eq. 17, among the trees `ys[:, b]`."""
    for b in range(len(lengths)):
        best, n = -np.inf, lengths[b]
        for k in range(len(ys)):
            value = _score(phi_prime, b, ys[k, b], n) + reward * abs(_score(d, b, ys[k, b], n))
            if value > best:
                best = value
                for child in range(1, n + 1):
                    ys[0, b, child] = ys[k, b, child]


@kernel(nogil=True)
def _loss_and_slopes(
    scores: tuple[Array, Array, Array, Array],
    trees: tuple[Ints, Ints, Ints],
    mu: float,
    sign: int,
    of_phi: Array,
    of_clean: Array,
    totals: Array,
) -> None:
    """Eq. 20 and its subgradients, of which `of_phi` comes holding the marginals:

    ∂ / ∂φ(x, ·) = −sign · μ · sgn d(y*) · y*
    ∂ / ∂φ(x̃, ·) = marginals − y* − ∂ / ∂φ(x, ·)
    """
    (log_z, phi, d, log_theta), (heads, lengths, runs) = scores, trees
    for b in range(len(lengths)):
        y, n = heads[b], lengths[b]
        difference = _score(d, b, y, n)
        loss = log_z[b] - _score(phi, b, y, n) - sign * mu * abs(difference)
        totals[0, runs[b]] += loss - _score(log_theta, b, y, n)
        totals[1, runs[b]] += mu * abs(difference)
        slope = np.float32(-sign * mu * np.sign(difference))
        for child in range(1, n + 1):
            of_clean[b, y[child], child] = slope
            of_phi[b, y[child], child] = of_phi[b, y[child], child] - np.float32(1) - slope
