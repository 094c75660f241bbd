"""P(stop | head, side, whether the side has a child yet)."""

import torch
from torch import Tensor, nn

from dcrfae.parts.decoders.attachment import LEAST_SMOOTHING
from dcrfae.parts.decoding import Scores
from dcrfae.parts.tree_counts import Tree, sum_by_side
from dcrfae.word_classes.text import ROOT


class Stopping(nn.Module):
    """A side with k children takes stop₀ if k = 0, and else go₀ · go₁ᵏ⁻¹ · stop₁.

    That is stop₀ in any case, go₁ for each arc, and go₀·stop₁ / (go₁·stop₀) if there is a child:
    a constant, scores of arcs, and valence.
    """

    counts: Tensor  # [runs, classes, left or right, first or later, stop or go]
    terms: Tensor  # [runs, classes, left or right, the three logarithms above]

    def __init__(self, classes: int, runs: int, smoothing: float) -> None:
        super().__init__()
        self.smoothing = max(smoothing, LEAST_SMOOTHING)
        self.register_buffer("counts", None)
        self.register_buffer("terms", None)
        self.update(torch.zeros(runs, classes, 2, 2, 2, dtype=torch.float64))

    def forward(self, classes: Tensor, runs: Tensor) -> Scores:
        constant, each_arc, any_child = self.terms[runs[:, None], classes].unbind(-1)
        position = torch.arange(classes.shape[1], device=classes.device)
        going = torch.where(position < position[:, None], each_arc[..., :1], each_arc[..., 1:])
        return Scores(going, any_child, constant.sum((1, 2), dtype=torch.float64))

    def count(self, counts: Tensor, classes: Tensor, runs: Tensor, tree: Tree) -> None:
        """Add the tree's decisions to `counts`."""
        opened, children = tree.has_children.double(), sum_by_side(tree.arcs.double())
        decisions = torch.stack([1 - opened, opened, opened, children - opened], -1).clamp(min=0)
        places = runs[:, None] * counts.shape[1] + classes
        counts.view(-1, 8).index_add_(0, places.view(-1), decisions.view(-1, 8))

    def update(self, counts: Tensor) -> None:
        counts[:, ROOT] = 0  # it has one child, and decides nothing; nor does the padding
        smoothed = counts + self.smoothing
        logs = (smoothed / smoothed.sum(-1, keepdim=True)).log()
        logs[:, ROOT] = 0
        stop_0, go_0, stop_1, go_1 = logs.flatten(-2).unbind(-1)
        self.counts = counts
        self.terms = torch.stack([stop_0, go_1, go_0 + stop_1 - go_1 - stop_0], -1).float()
