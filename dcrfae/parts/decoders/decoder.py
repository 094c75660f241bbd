"""What generates the words from a tree: θ and, where they are wanted, valence and endings."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from dcrfae.core.summary import Summary
from dcrfae.parts.batch import Batch
from dcrfae.parts.decoders.attachment import Attachment
from dcrfae.parts.decoders.endings import Endings
from dcrfae.parts.decoders.lexicon import Entry, Lexicon
from dcrfae.parts.decoders.stopping import Stopping
from dcrfae.parts.decoding import Scores
from dcrfae.parts.tree_counts import Tree
from dcrfae.word_classes.text import Inventory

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
        self,
        inventory: Inventory,
        runs: int,
        smoothing: float,
        bins: list[int] | None,
        stops: bool,
        lexicon: Sequence[Entry] = (),
    ) -> None:
        super().__init__()
        symbols = len(inventory) + len(lexicon)
        self.lexicon = Lexicon(lexicon, len(inventory)) if lexicon else None
        self.theta = Attachment(symbols, runs, smoothing, bins)
        self.stopping = Stopping(symbols, runs, smoothing) if stops else None
        self.endings = Endings(inventory, runs) if inventory.endings else None

    def forward(self, output: Output) -> Scores:
        """log P(x̂ | y), for every y (eq. 7)."""
        batch, (head_symbols, child_symbols) = output.batch, self._symbols(output)
        arcs = self.theta(head_symbols, child_symbols, batch.runs)
        if self.endings:
            arcs += self.endings(batch, output.head_classes)
        if self.stopping:
            decisions = self.stopping.forward(head_symbols, batch.runs)
            return decisions.with_arcs(arcs + decisions.arcs)
        return Scores(arcs)

    def reserve(self, outputs: Iterable[Output]) -> None:
        """Make room for all that these could count."""
        self.theta.reserve(map(self._symbols, outputs))

    def count(self, examples: Iterable[tuple[Output, Tree]]) -> Counts:
        counts = {name: torch.zeros_like(part.counts) for name, part in self._parts().items()}
        for output, tree in examples:
            batch, (head_symbols, child_symbols) = output.batch, self._symbols(output)
            self.theta.count(counts["theta"], head_symbols, child_symbols, batch.runs, tree)
            if self.stopping:
                self.stopping.count(counts["stopping"], head_symbols, batch.runs, tree)
            if self.endings:
                self.endings.count(counts["endings"], batch, output.head_classes, tree.arcs)
        return counts

    def fit(self, examples: Iterable[tuple[Output, Tree]], uniform_root: bool = False) -> None:
        """Take the M-step. With `uniform_root`, every class is as likely to be the root."""
        counts = self.count(examples)
        if uniform_root:
            counts["theta"] = self.theta.with_uniform_root(counts["theta"])
        self.normalize(counts)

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

    def summary(self, run: int, inventory: Inventory) -> Summary:
        return self.theta.summary(run, self.lexicon.named(inventory) if self.lexicon else inventory)

    def _symbols(self, output: Output) -> tuple[Tensor, Tensor]:
        """Return the symbol that θ and valence use for each word, as a head and as a child."""
        batch, head_classes, child_classes = output
        if self.lexicon is None:
            return head_classes, child_classes
        return self.lexicon(batch.words, head_classes), self.lexicon(batch.words, child_classes)

    def _parts(self) -> dict[str, Attachment | Stopping | Endings]:
        parts: dict[str, Attachment | Stopping | Endings | None] = {
            "theta": self.theta,
            "stopping": self.stopping,
            "endings": self.endings,
        }
        return {name: part for name, part in parts.items() if part is not None}
