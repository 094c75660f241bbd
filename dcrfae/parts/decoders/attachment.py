"""θ(child's class | head's class), the root among the heads (eq. 7)."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

from dcrfae.core.summary import SHOWN, Summary
from dcrfae.parts.lookup import look_up, shapes_of
from dcrfae.parts.tree_counts import OneTree, Tree
from dcrfae.word_classes.text import ROOT, UNSEEN, Inventory

DENSE_CLASSES = 512  # with more, only the pairs seen in training are stored
_INDEXED = 1 << 24  # up to so many possible pairs in all runs, look-ups take the place of searches
LEAST_SMOOTHING = 1e-30  # stands for none, and keeps logarithms finite


class Attachment(nn.Module):
    """θ as smoothed, normalised counts of pairs. A pair is `context * classes + child`.

    A context is `head * shapes + shape`: with `bins`, θ also knows the arc's shape (`shapes_of`).

    A class that was never generated scores 0 under every head: θ knows nothing of it, and its
    smoothed floor would only favour rare heads. So do the root's column and the padding.
    """

    pairs: Tensor  # sorted; the last stands for every pair that is not stored
    index: Tensor | None  # each possible pair's place in `pairs`
    counts: Tensor  # [runs, pairs]
    log_counts: Tensor  # [runs, pairs]
    log_totals: Tensor  # [runs, contexts]
    generated: Tensor  # [runs, classes]
    log_theta: Tensor  # [runs, classes, shapes, classes], if pairs are dense or indexed

    def __init__(
        self, classes: int, runs: int, smoothing: float, bins: list[int] | None = None
    ) -> None:
        super().__init__()
        self.classes, self.smoothing, self.bins = classes, max(smoothing, LEAST_SMOOTHING), bins
        self.shapes = 1 if bins is None else 2 * len(bins) + 2
        self.is_dense, end = classes <= DENSE_CLASSES, classes**2 * self.shapes
        self.register_buffer("pairs", torch.arange(0 if self.is_dense else end, end + 1))
        for name in ("index", "counts", "log_counts", "log_totals", "generated", "log_theta"):
            self.register_buffer(name, None)
        self.update(torch.zeros(runs, len(self.pairs), dtype=torch.float64))

    def reserve(self, batches: Iterable[tuple[Tensor, Tensor]]) -> None:
        """Store every pair that could be counted, given the classes of heads and of children."""
        if not self.is_dense:
            self._store(*(self._pairs(*classes).unique() for classes in batches))

    def forward(self, head_classes: Tensor, child_classes: Tensor, runs: Tensor) -> Tensor:
        """log θ as `[batch, head, child]`, for classes given as `[batch, n + 1]`."""
        if self.is_dense or self.index is not None:
            shapes = self._shapes(head_classes)
            return look_up(self.log_theta, runs, head_classes, shapes, child_classes)
        pairs, runs = self._pairs(head_classes, child_classes), runs[:, None, None]
        log_totals = self.log_totals[runs, pairs // self.classes]
        generated = self.generated[runs, child_classes[:, None]]
        return (self.log_counts[runs, self._places(pairs)] - log_totals) * generated

    def count(
        self, counts: Tensor, head_classes: Tensor, child_classes: Tensor, runs: Tensor, tree: Tree
    ) -> None:
        """Add the tree's arcs to `counts`."""
        if isinstance(tree, OneTree):  # it has n pairs, not n²
            shapes = self._shapes(head_classes).gather(0, tree.heads)
            contexts = head_classes.gather(1, tree.heads) * self.shapes + shapes
            pairs, weights = (contexts * self.classes + child_classes)[:, None], tree.is_word
        else:
            pairs, weights = self._pairs(head_classes, child_classes), tree.arcs
        places = self._places(pairs).add_((runs * len(self.pairs))[:, None, None])
        counts.view(-1).index_add_(0, places.view(-1), weights.double().view(-1))

    def with_uniform_root(self, counts: Tensor) -> Tensor:
        """`counts`, but with the root generating every class alike."""
        is_root = self.pairs // self.classes == ROOT
        return torch.where(is_root, (self.pairs % self.classes > UNSEEN).double(), counts)

    def update(self, counts: Tensor) -> None:
        """Take the M-step: θ(c | h) = (count(h, c) + ε) / Σ_c′ (count(h, c′) + ε)."""
        counts[:, -1] = 0
        pairs, empty = self.pairs[:-1], counts.new_zeros(len(counts), self.classes)
        totals = empty.repeat(1, self.shapes).index_add_(1, pairs // self.classes, counts[:, :-1])
        outcomes = self.classes - (UNSEEN + 1)
        self.counts = counts
        self.log_counts = (counts + self.smoothing).log().float()
        self.log_totals = (totals + outcomes * self.smoothing).log().float()
        self.generated = (empty.index_add(1, pairs % self.classes, counts[:, :-1]) > 0).float()
        if self.is_dense or self.index is not None:
            table = (
                self.log_counts[:, :-1]
                if self.index is None
                else self.log_counts.index_select(1, self.index[:-1])
            )
            table = table.view(len(counts), -1, self.classes)
            table = (table - self.log_totals[:, :, None]) * self.generated[:, None, :]
            self.log_theta = table.view(-1, self.classes, self.shapes, self.classes)

    def state(self, run: int) -> dict[str, Tensor]:
        """Return the pairs that a run has counted, and their counts."""
        counted = self.counts[run] > 0
        return {"pairs": self.pairs[counted].cpu(), "pair_counts": self.counts[run, counted].cpu()}

    def assign(self, run: int, tensors: dict[str, Tensor]) -> None:
        pairs, counts = (tensors[name].to(self.pairs.device) for name in ("pairs", "pair_counts"))
        self._store(pairs)
        table = self.counts.clone()
        table[run] = 0
        table[run, torch.searchsorted(self.pairs, pairs)] = counts
        self.update(table)

    def summary(self, run: int, inventory: Inventory) -> Summary:
        """θ for the commonest classes, over arcs of all shapes."""
        pairs, counts = self.state(run).values()
        heads, children = pairs // (self.classes * self.shapes), pairs % self.classes
        as_head, as_child = (ends.bincount(counts, self.classes) for ends in (heads, children))
        common = as_child.argsort(descending=True, stable=True)[:SHOWN].sort().values.tolist()
        shown = [tag for tag in common if as_child[tag] > 0]
        rows = {
            inventory.names[tag]: children[heads == tag].bincount(
                counts[heads == tag], self.classes
            )
            / as_head[tag]
            for tag in (ROOT, *shown)
            if as_head[tag] > 0
        }
        theta = [row[shown].tolist() for row in rows.values()]
        return Summary(list(rows), [inventory.names[tag] for tag in shown], theta, [])

    def _store(self, *more: Tensor) -> None:
        pairs = torch.cat([self.pairs, *more]).unique()
        counts = self.counts.new_zeros(len(self.counts), len(pairs))
        counts[:, torch.searchsorted(pairs, self.pairs)] = self.counts
        if len(pairs) > len(self.pairs) and len(counts) * pairs[-1] < _INDEXED:
            places = torch.arange(len(pairs), dtype=torch.int32, device=pairs.device)
            self.index = places[-1].repeat(int(pairs[-1]) + 1).index_copy_(0, pairs, places)
        self.pairs = pairs
        self.update(counts)

    def _shapes(self, classes: Tensor) -> Tensor:
        return shapes_of(classes.shape[1], self.bins, classes.device)

    def _pairs(self, head_classes: Tensor, child_classes: Tensor) -> Tensor:
        contexts = (head_classes * self.shapes)[:, :, None] + self._shapes(head_classes)
        return contexts * self.classes + child_classes[:, None, :]

    def _places(self, pairs: Tensor) -> Tensor:
        """Return each pair's index in `self.pairs`."""
        if self.is_dense:
            return pairs
        if self.index is not None:
            return self.index.index_select(0, pairs.flatten()).view(pairs.shape).long()
        nearest = torch.searchsorted(self.pairs, pairs)
        return torch.where(self.pairs[nearest] == pairs, nearest, len(self.pairs) - 1)
