"""What generates the words from a tree: θ and, where they are wanted, valence and endings."""

from collections.abc import Iterable
from typing import NamedTuple

import torch
from torch import Tensor, nn

from dcrfae.classes.text import Inventory
from dcrfae.parts.batch import Batch
from dcrfae.parts.decoders.attachment import Attachment
from dcrfae.parts.decoders.endings import Endings
from dcrfae.parts.decoders.stopping import Stopping
from dcrfae.parts.decoding import Scores
from dcrfae.parts.tree_counts import Tree

Counts = dict[str, Tensor]  # by the name of a part, and laid out as that part's own


class Output(NamedTuple):
    """The paper's x̂. The two classes of a word differ only under word-level corruption."""

    batch: Batch
    head_classes: Tensor  # what each word is where it heads others
    child_classes: Tensor  # and where it is generated

    @classmethod
    def clean(cls, batch: Batch) -> "Output":
        return cls(batch, batch.classes, batch.classes)


class Decoder(nn.Module):
    def __init__(
        self, inventory: Inventory, runs: int, smoothing: float, bins: list[int] | None, stops: bool
    ) -> None:
        super().__init__()
        self.theta = Attachment(len(inventory), runs, smoothing, bins)
        self.stopping = Stopping(len(inventory), runs, smoothing) if stops else None
        self.endings = Endings(inventory, runs) if inventory.endings else None

    def forward(self, output: Output) -> Scores:
        """log P(x̂ | y), for every y (eq. 7)."""
        batch, head_classes, child_classes = output
        arcs = self.theta(head_classes, child_classes, batch.runs)
        if self.endings:
            arcs += self.endings(batch, head_classes)
        if self.stopping:
            decisions = self.stopping.forward(head_classes, batch.runs)
            return decisions.with_arcs(arcs + decisions.arcs)
        return Scores(arcs)

    def reserve(self, outputs: Iterable[Output]) -> None:
        """Make room for all that these could count."""
        self.theta.reserve((output.head_classes, output.child_classes) for output in outputs)

    def count(self, examples: Iterable[tuple[Output, Tree]]) -> Counts:
        counts = {name: torch.zeros_like(part.counts) for name, part in self._parts().items()}
        for (batch, head_classes, child_classes), tree in examples:
            self.theta.count(counts["theta"], head_classes, child_classes, batch.runs, tree)
            if self.stopping:
                self.stopping.count(counts["stopping"], head_classes, batch.runs, tree)
            if self.endings:
                self.endings.count(counts["endings"], batch, head_classes, tree.arcs)
        return counts

    def normalize(self, counts: Counts) -> None:
        """Set each distribution to its smoothed relative frequencies."""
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

    def _parts(self) -> dict[str, Attachment | Stopping | Endings]:
        parts: dict[str, Attachment | Stopping | Endings | None] = {
            "theta": self.theta,
            "stopping": self.stopping,
            "endings": self.endings,
        }
        return {name: part for name, part in parts.items() if part is not None}
