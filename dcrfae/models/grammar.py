"""What generates the words from a tree: θ and, where they are wanted, valence and endings."""

import torch
from torch import Tensor, nn

from dcrfae.models.batch import Batch
from dcrfae.models.decoder import Decoder
from dcrfae.models.endings import Endings
from dcrfae.models.stopping import Stopping
from dcrfae.tags.text import TagSet
from dcrfae.trees import valence

Counts = dict[str, Tensor]  # by the name of a part, and laid out as that part's own


class Grammar(nn.Module):
    """A word decides and conditions as its class in `heads`, and is generated as in `children`."""

    def __init__(
        self, tagset: TagSet, runs: int, smoothing: float, bins: list[int] | None, stops: bool
    ) -> None:
        super().__init__()
        self.theta = Decoder(len(tagset), runs, smoothing, bins)
        self.stopping = Stopping(len(tagset), runs, smoothing) if stops else None
        self.endings = Endings(tagset, runs) if tagset.endings else None

    def forward(
        self, batch: Batch, heads: Tensor | None = None, children: Tensor | None = None
    ) -> tuple[Tensor, Tensor | float]:
        """The log-probability, as `[batch, head, child]` scores and a constant a sentence."""
        heads = batch.tags if heads is None else heads
        scores = self.theta(heads, batch.tags if children is None else children, batch.runs)
        if self.endings:
            scores += self.endings(batch, heads)
        return self.stopping.forward(scores, heads, batch.runs) if self.stopping else (scores, 0.0)

    def no_counts(self) -> Counts:
        return {name: torch.zeros_like(part.counts) for name, part in self._parts().items()}

    def count(
        self, counts: Counts, batch: Batch, heads: Tensor, children: Tensor, tree: Tensor
    ) -> None:
        """Add trees, given as `Inference.best` or `Inference.marginals` gives them, or as heads."""
        if self.stopping:
            self.stopping.count(counts["stopping"], heads, batch.runs, tree)
            tree = valence.with_sides(tree, None)
        self.theta.count(counts["theta"], heads, children, batch.runs, tree)
        if self.endings:
            arcs = tree if tree.is_floating_point() else batch.one_hot(tree)
            self.endings.count(counts["endings"], batch, heads, arcs)

    def count_arcs(self, counts: Counts, batch: Batch, arcs: Tensor) -> None:
        """Add clean sentences' expected arcs, of which nothing more is known."""
        tree = valence.from_arcs(arcs) if self.stopping else arcs
        self.count(counts, batch, batch.tags, batch.tags, tree)

    def update(self, counts: Counts) -> None:
        for name, part in self._parts().items():
            part.update(counts[name])

    def state(self, run: int) -> dict[str, Tensor]:
        dense = {n: p.counts[run].cpu().clone() for n, p in self._parts().items() if n != "theta"}
        return self.theta.state(run) | {f"{name}_counts": table for name, table in dense.items()}

    def assign(self, run: int, tensors: dict[str, Tensor]) -> None:
        self.theta.assign(run, tensors)
        for name, part in self._parts().items():
            if name != "theta":
                counts = part.counts.clone()
                counts[run] = tensors[f"{name}_counts"]
                part.update(counts)

    def _parts(self) -> dict[str, Decoder | Stopping | Endings]:
        parts: dict[str, Decoder | Stopping | Endings | None] = {
            "theta": self.theta,
            "stopping": self.stopping,
            "endings": self.endings,
        }
        return {name: part for name, part in parts.items() if part is not None}
