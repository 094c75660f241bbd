"""Readings of the paper that the package has no key for. Each patches it while a job runs."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from unittest.mock import patch

from torch import Tensor

from dcrfae.parts import randomness
from dcrfae.parts.batch import Batch, Dropout
from dcrfae.parts.corruption.noise import Keys, Noise
from dcrfae.parts.encoders.hashed.encoder import HashedEncoder
from dcrfae.steps.induction.crf_autoencoder import em
from dcrfae.steps.induction.crf_autoencoder.fused import FusedSteps


def _unfused() -> AbstractContextManager[object]:
    """The fused steps would pass a patch of their definition by."""
    return patch.object(FusedSteps, "suits", return_value=False)


@contextmanager
def one_draw() -> Iterator[None]:
    """The four passes of an epoch see the same noise."""
    keys = Noise.keys
    with patch.object(Noise, "keys", lambda self, seeds, epoch, _: keys(self, seeds, epoch)):
        yield


@contextmanager
def one_mask() -> Iterator[None]:
    """Eq. 21's I is one vector over the weights, which all arcs share during a pass."""

    def corrupt(self: Noise, batch: Batch, keys: Keys) -> Batch:
        return replace(
            batch, dropout=Dropout(keys["feature"], self.corruptions["feature"].threshold)
        )

    def scores(self: HashedEncoder, batch: Batch, weight: Tensor) -> tuple[Tensor, Tensor]:
        clean = replace(batch, dropout=None)
        whole = unpatched(self, clean, weight)[0]
        if batch.dropout is None:
            return whole, whole
        keys, threshold = batch.dropout
        draws = randomness.draws(keys[:, None].to(weight.device), self.table.keys, 1)[..., 0]
        return whole, unpatched(self, clean, weight * (draws >= threshold))[0]

    unpatched = HashedEncoder._whole_and_masked
    with (
        patch.object(Noise, "forward", corrupt),
        patch.object(HashedEncoder, "_whole_and_masked", scores),
        _unfused(),
    ):
        yield


@contextmanager
def penalty_in_m_step() -> Iterator[None]:
    """The E-step rewards μ|d|, as eqs. 18-19 do, and the M-step penalises it, as eq. 15 does."""
    loss = em.loss_in_w
    with (
        patch.object(em, "loss_in_w", lambda z, phi, d, mu, _, y: loss(z, phi, d, mu, -1, y)),
        _unfused(),
    ):
        yield


READINGS = {f.__name__: f for f in (one_draw, one_mask, penalty_in_m_step)}
