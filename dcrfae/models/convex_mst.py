"""`model=convex_mst`: a reimplementation of Grave and Elhadad (2015).

With X the arcs' features, N the number of words and u the prior's bonus, it minimises

    ‖y − Xw‖² / 2N + λ‖w‖² / 2 − u·y / N

over w, and over y in the convex hull of trees. Nothing in it is random, so all runs are one.
"""

import math
from dataclasses import dataclass

import numpy as np
import torch
from scipy import sparse
from scipy.sparse.linalg import splu
from torch import Tensor

from dcrfae import config
from dcrfae.models.base import Figures, Posteriors, Task, Trainer
from dcrfae.models.batch import sweep
from dcrfae.models.crf_autoencoder.crf import Crf, EncoderOptions
from dcrfae.trees.cpu.lanes import Array


@dataclass
class Options(EncoderOptions):
    l2: float
    steps: int

    def __post_init__(self) -> None:
        super().__post_init__()
        config.at_least(1, "model.", self, "steps")
        config.require(0 < self.l2 < math.inf, "model.l2", self.l2, "above 0")


class ConvexMst(Crf):
    name = "convex_mst"


class FrankWolfe(Trainer):
    """Vectors over arcs are on the host, and follow the order of `batches`."""

    model_class = ConvexMst
    reads = frozenset({"epochs", "prior", "stages"})
    model: ConvexMst

    @classmethod
    def host_work(cls, settings: config.Learning) -> str | None:
        return "Convex-MST solves its regression on the CPU"

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        task.allow()
        self.options = task.options(Options)
        model = self.model = ConvexMst.untrained(task, self.options)
        self.batches = list(sweep(task.text, 1, task.device))
        bags = _joined(
            [
                model.encoder.bags(model.features(b, b.tags), b.runs[b.arcs.row])
                for b in self.batches
            ]
        )
        self.bonus = self._on_arcs(
            [model.prior(torch.zeros(b.grid, device=task.device), b) for b in self.batches]
        )
        starts, columns = np.arange(0, bags.size + 1, bags.shape[1]), len(model.encoder.keys)
        self.x = sparse.csr_array((np.ones(bags.size), bags.ravel(), starts), (len(bags), columns))
        self.words = len(task.text.classes)
        normal = self.x.T @ self.x + self.options.l2 * self.words * sparse.eye_array(columns)
        # Features meet only within one shape of arc, so the factors stay sparse.
        self.ridge = splu(normal.tocsc(), "COLAMD", diag_pivot_thresh=0)
        self.y = np.zeros(len(bags))

    def start(self, posteriors: Posteriors) -> None:
        self.y = self._on_arcs([posteriors(batch) for batch in self.batches])
        self._publish(self._regress())

    def train_epoch(self, epoch: int) -> Figures:
        for step in range((epoch - 1) * self.options.steps, epoch * self.options.steps):
            _, corner = self._descent(self._regress())
            self.y += 2 / (step + 2) * (corner - self.y)
        w = self._regress()
        self._publish(w)
        slope, corner = self._descent(w)
        loss = np.square(self.y - self.x @ w).sum() / 2 - (self.bonus * self.y).sum()
        figures = {
            "objective": loss / self.words + self.options.l2 / 2 * np.square(w).sum(),
            "duality_gap": (slope * (corner - self.y)).sum() / self.words,
        }
        return {name: [float(value)] * self.model.runs for name, value in figures.items()}

    def checkpoint(self, run: int) -> dict[str, Tensor]:
        return {} if run else {"y": torch.from_numpy(self.y)}

    def restore(self, run: int, tensors: dict[str, Tensor]) -> None:
        if not run:
            self.y = tensors["y"].numpy().copy()
            self._publish(self._regress())

    def _regress(self) -> Array:
        """The best w for y."""
        return np.asarray(self.ridge.solve(self.x.T @ self.y))

    def _descent(self, w: Array) -> tuple[Array, Array]:
        """−N times the gradient in y, and the trees that go farthest along it."""
        slope = self.x @ w - self.y + self.bonus
        parts = torch.from_numpy(slope).split([batch.arc_count for batch in self.batches])
        trees = [
            self.model.trees.best(batch, batch.to_grid(part.to(self.model.device)))
            for batch, part in zip(self.batches, parts, strict=True)
        ]
        return slope, self._on_arcs(trees)

    def _publish(self, w: Array) -> None:
        self.model.encoder.weight.data[:] = torch.from_numpy(w)

    def _on_arcs(self, grids: list[Tensor]) -> Array:
        pairs = zip(self.batches, grids, strict=True)
        return _joined([grid.reshape(-1)[batch.cells].double() for batch, grid in pairs])


def _joined(parts: list[Tensor]) -> Array:
    return torch.cat(parts).cpu().numpy()


TRAINER = FrankWolfe
