"""Makes a decoder of a user's `nn.Module`, which gives log P(child | head) for every arc."""

from collections.abc import Iterable, Sequence
from typing import Any

import torch
from torch import nn

from dcrfae.core.summary import Summary
from dcrfae.core.tensors import Tensors
from dcrfae.parts.batch import Batch
from dcrfae.parts.decoders.decoder import Output
from dcrfae.parts.decoding import Scores
from dcrfae.parts.encoders.own import OwnEncoder
from dcrfae.parts.tree_counts import Tree
from dcrfae.word_classes.text import Inventory


class OwnDecoder(nn.Module):
    """It scores arcs as a user's encoder does, and its M-step is some steps of Adam."""

    schedule = 0, 0.0  # the number of those steps and their learning rate, which a trainer sets

    def __init__(
        self,
        kind: type[nn.Module],
        options: dict[str, Any],
        inventory: Inventory,
        seeds: Sequence[int],
    ) -> None:
        super().__init__()
        self.scorer = OwnEncoder(kind, options, inventory, seeds, "decoder")

    @torch.no_grad()
    def forward(self, output: Output) -> Scores:
        return Scores(self.scorer(_generated(output)))

    def reserve(self, outputs: Iterable[Output]) -> None:
        """A module needs no room to be made."""

    def fit(self, examples: Iterable[tuple[Output, Tree]], uniform_root: bool = False) -> None:
        """Raise the expected log-probability of the trees. Each step sees the whole text."""
        targets = [(_generated(output), tree.arcs.detach()) for output, tree in examples]
        parameters = [own for own in self.parameters() if own.requires_grad]
        if not parameters:
            return
        steps, lr = self.schedule
        optimizer = torch.optim.Adam(parameters, lr)
        with torch.enable_grad():
            for _ in range(steps):
                for batch, arcs in targets:
                    (-(self.scorer(batch) * arcs).sum()).backward()
                optimizer.step()
                optimizer.zero_grad()

    def state(self, run: int) -> Tensors:
        return self.scorer.state(run)

    def assign(self, run: int, tensors: Tensors) -> None:
        self.scorer.assign(run, tensors)

    def summary(self, run: int, inventory: Inventory) -> Summary:
        return Summary([], [], [], [])


def _generated(output: Output) -> Batch:
    batch = output.batch
    return (
        batch
        if output.child_classes is batch.classes
        else batch.changed(classes=output.child_classes)
    )
