"""P(stop | head, side, whether the side has a child yet)."""

import torch
from torch import Tensor, nn

from dcrfae.models.decoder import LEAST_SMOOTHING
from dcrfae.tags.text import ROOT
from dcrfae.trees import valence


class Stopping(nn.Module):
    """A side with k children takes stop₀ if k = 0, and else go₀ · go₁ᵏ⁻¹ · stop₁.

    That is stop₀ in any case, go₁ for each arc, and go₀·stop₁ / (go₁·stop₀) if there is a child:
    a constant, arc scores, and the scores of `trees/valence.py`.
    """

    counts: Tensor  # [runs, classes, left or right, first or later, stop or go]
    terms: Tensor  # [runs, classes, left or right, the three logarithms above]

    def __init__(self, classes: int, runs: int, smoothing: float) -> None:
        super().__init__()
        self.smoothing = max(smoothing, LEAST_SMOOTHING)
        self.register_buffer("counts", None)
        self.register_buffer("terms", None)
        self.update(torch.zeros(runs, classes, 2, 2, 2, dtype=torch.float64))

    def forward(self, scores: Tensor, tags: Tensor, runs: Tensor) -> tuple[Tensor, Tensor]:
        """`[batch, head, child]` scores with the decisions added, and each sentence's constant."""
        constant, each_arc, any_child = self.terms[runs[:, None], tags].unbind(-1)
        position = torch.arange(tags.shape[1], device=tags.device)
        going = torch.where(position < position[:, None], each_arc[..., :1], each_arc[..., 1:])
        scores = valence.with_sides(scores + going, any_child)
        return scores, constant.sum((1, 2), dtype=torch.float64)

    def count(self, counts: Tensor, tags: Tensor, runs: Tensor, tree: Tensor) -> None:
        """Add the decisions of expected trees, laid out as in `trees/valence.py`, to `counts`."""
        opened, children = valence.sides(tree).double(), valence.children(tree.double())
        decisions = torch.stack([1 - opened, opened, opened, children - opened], -1).clamp(min=0)
        places = runs[:, None] * counts.shape[1] + tags
        counts.view(-1, 8).index_add_(0, places.view(-1), decisions.view(-1, 8))

    def update(self, counts: Tensor) -> None:
        counts[:, ROOT] = 0  # it has one child, and decides nothing; nor does the padding
        smoothed = counts + self.smoothing
        logs = (smoothed / smoothed.sum(-1, keepdim=True)).log()
        logs[:, ROOT] = 0
        stop_0, go_0, stop_1, go_1 = logs.flatten(-2).unbind(-1)
        self.counts = counts
        self.terms = torch.stack([stop_0, go_1, go_0 + stop_1 - go_1 - stop_0], -1).float()
