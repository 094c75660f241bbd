"""The decoder: θ(child's class | head's class), the root among the heads (eq. 7)."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

from dcrfae.models.lookup import look_up
from dcrfae.tags.text import ROOT, UNKNOWN

DENSE_CLASSES = 512  # with more, only the pairs seen in training are stored


class Decoder(nn.Module):
    """θ as smoothed, normalised counts of pairs. A pair is `head * classes + child`.

    A class that was never generated scores 0 under every head: θ knows nothing of it, and its
    smoothed floor would only favour rare heads. So do the root's column and the padding.
    """

    pairs: Tensor  # sorted; the last stands for every pair that is not stored
    counts: Tensor  # [runs, pairs]
    log_counts: Tensor  # [runs, pairs]
    log_totals: Tensor  # [runs, classes]
    generated: Tensor  # [runs, classes]
    log_theta: Tensor  # [runs, classes, classes], if all pairs are stored

    def __init__(self, classes: int, runs: int, smoothing: float, seen: Iterable[Tensor]) -> None:
        super().__init__()
        self.classes, self.smoothing = classes, smoothing
        self.is_dense = classes <= DENSE_CLASSES
        stored = [torch.arange(classes**2)] if self.is_dense else [p.unique().cpu() for p in seen]
        self.register_buffer("pairs", torch.cat([*stored, torch.tensor([classes**2])]).unique())
        for name in ("counts", "log_counts", "log_totals", "generated", "log_theta"):
            self.register_buffer(name, None)
        self.update(torch.zeros(runs, len(self.pairs), dtype=torch.float64))

    def forward(self, heads: Tensor, children: Tensor, runs: Tensor) -> Tensor:
        """log θ as `[batch, head, child]`, for classes given as `[batch, n + 1]`."""
        if self.is_dense:
            return look_up(self.log_theta, runs, heads, children)
        places = self._places(pairs_of(heads, children, self.classes), runs)
        log_counts = self.log_counts.view(-1).index_select(0, places.view(-1)).view(places.shape)
        log_totals = self.log_totals.index_select(0, runs).gather(1, heads)
        generated = self.generated.index_select(0, runs).gather(1, children)
        return (log_counts - log_totals[:, :, None]) * generated[:, None, :]

    def count(
        self, counts: Tensor, heads: Tensor, children: Tensor, runs: Tensor, tree: Tensor
    ) -> None:
        """Add trees to `counts`, given as heads or as `[batch, head, child]` expected arcs."""
        if tree.is_floating_point():
            pairs, arcs = pairs_of(heads, children, self.classes), tree
        else:
            pairs = (heads.gather(1, tree) * self.classes + children)[:, None]
            arcs = children != ROOT
        places = self._places(pairs, runs)
        counts.view(-1).index_add_(0, places.view(-1), arcs.double().view(-1))

    def with_uniform_root(self, counts: Tensor) -> Tensor:
        """`counts`, but with the root generating every class alike."""
        is_root = self.pairs // self.classes == ROOT
        return torch.where(is_root, (self.pairs % self.classes > UNKNOWN).double(), counts)

    def update(self, counts: Tensor) -> None:
        """The M-step in closed form: θ(c | h) = (count(h, c) + ε) / Σ_c′ (count(h, c′) + ε)."""
        counts[:, -1] = 0
        pairs, empty = self.pairs[:-1], counts.new_zeros(len(counts), self.classes)
        totals = empty.index_add(1, pairs // self.classes, counts[:, :-1])
        outcomes = self.classes - (UNKNOWN + 1)
        self.counts = counts
        self.log_counts = (counts + self.smoothing).log().float()
        self.log_totals = (totals + outcomes * self.smoothing).log().float()
        self.generated = (empty.index_add(1, pairs % self.classes, counts[:, :-1]) > 0).float()
        if self.is_dense:
            table = self.log_counts[:, :-1].view(-1, self.classes, self.classes)
            self.log_theta = (table - self.log_totals[:, :, None]) * self.generated[:, None, :]

    def nonzero(self, run: int) -> tuple[Tensor, Tensor]:
        """The pairs that a run has counted, and their counts."""
        counted = self.counts[run] > 0
        return self.pairs[counted], self.counts[run, counted]

    def assign(self, run: int, pairs: Tensor, counts: Tensor) -> None:
        table = self.counts.clone()
        table[run] = 0
        table[run, torch.searchsorted(self.pairs, pairs)] = counts
        self.update(table)

    def _places(self, places: Tensor, runs: Tensor) -> Tensor:
        """From each arc's pair to its index in the flattened `[runs, pairs]` tables."""
        if not self.is_dense:
            nearest = torch.searchsorted(self.pairs, places)
            places = torch.where(self.pairs[nearest] == places, nearest, len(self.pairs) - 1)
        return places.add_((runs * len(self.pairs))[:, None, None])


def pairs_of(heads: Tensor, children: Tensor, classes: int) -> Tensor:
    return (heads * classes)[:, :, None] + children[:, None, :]
