"""Covariances, samples and the k best trees. Their kernels run on the host, whatever the device.

`scores` is detached. For projective samples and best trees it must hold valence, if only zeros, as
`valence.py` lays it out.
"""

import numpy as np
import torch
from torch import Tensor

from dcrfae.core.arrays import Array
from dcrfae.trees import nonprojective, valence
from dcrfae.trees.backends import Backend
from dcrfae.trees.cpu import ancestral, best_arborescences, best_derivations, circuits, wilson
from dcrfae.trees.cpu import covariance as second_order


def covariance(
    scores: Tensor,
    lengths: Tensor,
    marginals: Tensor,
    direction: Tensor,
    projective: bool,
    has_valence: bool,
) -> Tensor:
    """Return the derivative of `marginals` as the scores move along `direction`; all are of one
    shape.
    """
    if not has_valence:
        scores = valence.with_sides(scores, None)
    is_unused = marginals == 0
    direction = direction.masked_fill(is_unused, 0)
    if not projective:  # the likeliest root word changes places with word 1
        root = marginals[:, 0, 1:].argmax(1) + 1
        scores, direction = _swap_with_first(scores, root), _swap_with_first(direction, root)
    circuit = circuits.projective if projective else circuits.nonprojective
    found = second_order.covariance(circuit, _array(scores), _counts(lengths), _array(direction))
    result = torch.from_numpy(found).to(scores)
    if not projective:
        result = _swap_with_first(result, root)
    return result.masked_fill_(is_unused, 0).masked_fill_(marginals.isnan(), torch.nan)


def sample(scores: Tensor, lengths: Tensor, projective: bool, count: int, seed: int) -> Tensor:
    """`[count, batch, n + 1]`, with -1 for the sentences whose log Z is not finite."""
    on_host, random = scores.cpu().double(), np.random.default_rng(seed)
    log_z, marginals = _engine(projective).sums(on_host, lengths, not projective)
    rows = log_z.isfinite().numpy()
    batch = _array(on_host)[rows], _counts(lengths)[rows]
    if projective:
        heads = ancestral.sample(*batch, count, random)
    else:
        heads = wilson.sample(*batch, _array(marginals[:, 0])[rows], count, random)
    return _among_all(heads, rows).to(scores.device)


def top_k(scores: Tensor, lengths: Tensor, projective: bool, k: int) -> Tensor:
    """Return `[k, batch, n + 1]`, with -1 as for `sample`, and once a sentence's trees run out."""
    on_host = scores.cpu().double()
    rows = _engine(projective).sums(on_host, lengths, False)[0].isfinite().numpy()
    search = best_derivations.top_k if projective else best_arborescences.top_k
    heads = search(_array(on_host)[rows], _counts(lengths)[rows], k)
    return _among_all(heads, rows).to(scores.device)


def _engine(projective: bool) -> Backend:
    return valence if projective else nonprojective


def _array(values: Tensor) -> Array:
    return np.ascontiguousarray(values.cpu().numpy(), np.float64)


def _counts(lengths: Tensor) -> Array:
    return lengths.contiguous().numpy()


def _among_all(heads: Array, rows: Array) -> Tensor:
    """From `[chosen rows, count, n + 1]` to `[count, batch, n + 1]`, with -1 in the other rows."""
    every = np.full((heads.shape[1], len(rows), heads.shape[2]), -1, np.int64)
    every[:, rows] = heads.swapaxes(0, 1)
    return torch.from_numpy(every)


def _swap_with_first(grids: Tensor, words: Tensor) -> Tensor:
    order = torch.arange(grids.shape[1], device=grids.device).repeat(len(grids), 1)
    order = order.scatter(1, words[:, None], 1)
    order[:, 1] = words
    return grids.take_along_dim(order[:, :, None], 1).take_along_dim(order[:, None], 2)
