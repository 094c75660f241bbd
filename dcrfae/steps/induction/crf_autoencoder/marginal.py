"""Feature-level corruption, summed out instead of drawn."""

import math

import torch
from torch import Tensor

from dcrfae.parts.batch import Batch
from dcrfae.parts.encoders.hashed.encoder import HashedEncoder


def scores_in_log_z(encoder: HashedEncoder, batch: Batch, p: float) -> Tensor:
    """Score arcs with log E exp(m·w) = log(p + (1 − p)·exp w) for each w, its mask m being 0 at
    rate p.

    Each arc has masks of its own, so with these scores Z is the mean of Z(x̃). By Jensen's
    inequality its logarithm bounds the mean of log Z(x̃) from above.
    """
    w = encoder.table.weight
    return encoder.forward(batch, torch.logaddexp(w + math.log1p(-p), w.new_full((), math.log(p))))
