"""The constraints of Spitkovsky, Alshawi and Jurafsky (2011) on the fragments between punctuation.

sprawl   Just one word of each fragment has its head outside it, or is the root.
loose    Moreover, no other word of the fragment has a dependent outside it.

The kernels run on the host, whatever the device. `scores` is detached, and holds any valence as
`valence.py` lays it out.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from dcrfae.core.arrays import Array
from dcrfae.trees import cells, valence
from dcrfae.trees.cpu import (
    ancestral,
    best_derivations,
    circuits,
    covariance,
    fragment_eisner,
    fragment_inside_outside,
    launch,
)
from dcrfae.trees.cpu.circuit import CircuitOf


@dataclass(frozen=True, eq=False)
class Fragments:
    """A back end for one batch."""

    numbers: Tensor  # [batch, n + 1], on the host: the same for the words of a fragment
    is_loose: bool
    has_valence: bool

    def argmax(self, scores: Tensor, lengths: Tensor) -> Tensor:
        if scores.is_meta:
            return valence.argmax(scores, lengths)
        on_host, options = self._on_host(scores), (self.numbers.numpy(), self.is_loose)
        return launch.best_trees(fragment_eisner, on_host, lengths, *options).to(scores.device)

    def sums(self, scores: Tensor, lengths: Tensor, with_arcs: bool) -> tuple[Tensor, Tensor]:
        if scores.is_meta:
            return valence.sums(scores, lengths, with_arcs)
        on_host, options = self._on_host(scores), (self.numbers.numpy(), self.is_loose)
        found = launch.sums(fragment_inside_outside, on_host, lengths, with_arcs, *options)
        log_z, marginals = cells.with_nan(*found, cells.undefined(on_host, lengths, valence=True))
        if with_arcs and not self.has_valence:
            marginals = valence.with_sides(marginals, None)
        return log_z.to(scores), marginals.to(scores)

    def covariance(
        self, scores: Tensor, lengths: Tensor, marginals: Tensor, direction: Tensor
    ) -> Tensor:
        """Return the derivative of `marginals` as the scores move along `direction`."""
        is_unused, found = marginals == 0, np.zeros(scores.shape)
        along = direction.masked_fill(is_unused, 0).cpu().double().contiguous().numpy()
        for row, circuit, own, length in self._circuits(scores, lengths):
            found[row] = covariance.covariance(circuit, own, length, along[row, None])[0]
        result = torch.from_numpy(found).to(scores)
        return result.masked_fill_(is_unused, 0).masked_fill_(marginals.isnan(), torch.nan)

    def sample(self, scores: Tensor, lengths: Tensor, count: int, seed: int) -> Tensor:
        heads, random = np.full((count, *scores.shape[:2]), -1), np.random.default_rng(seed)
        for row, circuit, own, length in self._circuits(scores, lengths):
            heads[:, row] = ancestral.sample(own, length, count, random, circuit)[0]
        return torch.from_numpy(heads).to(scores.device)

    def top_k(self, scores: Tensor, lengths: Tensor, k: int) -> Tensor:
        heads = np.full((k, *scores.shape[:2]), -1)
        for row, circuit, own, length in self._circuits(scores, lengths):
            heads[:, row] = best_derivations.top_k(own, length, k, circuit)[0]
        return torch.from_numpy(heads).to(scores.device)

    def obeyed_by(self, heads: Tensor, is_word: Tensor) -> Tensor:
        """`[count, batch]`, of trees given as `[count, batch, n + 1]`."""
        numbers = self.numbers.to(heads.device).expand_as(heads)
        is_head = is_word & ((heads == 0) | (numbers.gather(2, heads) != numbers))
        boundaries = (is_word[:, 2:] & (numbers.diff(dim=2)[:, :, 1:] != 0)).sum(2)
        obeys = is_head.sum(2) == boundaries + 1  # every fragment has one head at least
        if self.is_loose:
            obeys = obeys & ~(is_head & (heads > 0) & ~is_head.gather(2, heads)).any(2)
        return obeys

    def _on_host(self, scores: Tensor) -> Tensor:
        scores = scores.cpu().double()
        return scores if self.has_valence else valence.with_sides(scores, None)

    def _circuits(
        self, scores: Tensor, lengths: Tensor
    ) -> Iterator[tuple[int, CircuitOf, Array, Array]]:
        """Yield the row, the circuit and a batch of one for each sentence that has a tree."""
        has_tree = self.sums(scores, lengths, False)[0].isfinite()
        grids, counts = self._on_host(scores).numpy().copy(), lengths.contiguous().numpy()
        grids[:, 0, 0] = -np.inf
        for row in has_tree.nonzero()[:, 0].tolist():
            circuit = circuits.within_fragments(self.numbers[row].numpy(), self.is_loose)
            yield row, circuit, grids[row, None], counts[row, None]
