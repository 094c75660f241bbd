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
from dcrfae.core.arrays import Array
from dcrfae.core.errors import InputError
from dcrfae.parts.batch import Batch, by_length
from dcrfae.parts.decoding import Scores
from dcrfae.parts.encoders.base import EncoderSettings
from dcrfae.parts.encoders.hashed.encoder import HashedEncoder
from dcrfae.parts.harmonic import harmonic_counts
from dcrfae.steps.induction.crf import Crf
from dcrfae.steps.parsing.model import Posteriors
from dcrfae.steps.parsing.trainer import Figures, Task, Trainer


@dataclass
class Options(EncoderSettings):
    l2: float
    steps: int

    def __post_init__(self) -> None:
        super().__post_init__()
        config.at_least(1, "model.", self, "steps")
        config.require(0 < self.l2 < math.inf, "model.l2", self.l2, "above 0")


class FrankWolfe(Trainer):
    """Vectors over arcs are on the host, and follow the order of `batches`."""

    model_class, keeps_more_than_its_model = Crf, True
    model: Crf

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        task.refuse_corruption()
        self.options = task.options(Options)
        model = self.model = Crf.untrained(task, self.options)
        if not isinstance(model.encoder, HashedEncoder):
            raise InputError("model=convex_mst is linear, and so needs encoder=hashed")
        self.table, self.batches = model.encoder.table, list(by_length(task.text, 1, task.device))
        self.x = _design_matrix(model.encoder, self.batches)
        self.bonus = self._on_arcs(
            [model.prior(torch.zeros(b.grid, device=task.device), b) for b in self.batches]
        )
        self.words = len(task.text.classes)
        normal = self.x.T @ self.x + self.options.l2 * self.words * sparse.eye_array(
            self.x.shape[1]
        )
        # Features meet only within one shape of arc, so the factors stay sparse.
        self.ridge = splu(normal.tocsc(), "COLAMD", diag_pivot_thresh=0)
        self.y = np.zeros(self.x.shape[0])

    @classmethod
    def host_work(cls, settings: config.Learning) -> str | None:
        return "Convex-MST solves its regression on the CPU"

    def start(self, posteriors: Posteriors | None) -> None:
        posteriors = posteriors or harmonic_counts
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
        """Solve for the best w, given y."""
        return np.asarray(self.ridge.solve(self.x.T @ self.y))

    def _descent(self, w: Array) -> tuple[Array, Array]:
        """−N times the gradient in y, and the trees that go farthest along it."""
        slope = self.x @ w - self.y + self.bonus
        parts = torch.from_numpy(slope).split([batch.arc_count for batch in self.batches])
        trees = [
            self.model.best(batch, Scores(batch.to_grid(part.to(self.model.device)))).arcs
            for batch, part in zip(self.batches, parts, strict=True)
        ]
        return slope, self._on_arcs(trees)

    def _publish(self, w: Array) -> None:
        self.table.weight.data[:] = torch.from_numpy(w)

    def _on_arcs(self, grids: list[Tensor]) -> Array:
        pairs = zip(self.batches, grids, strict=True)
        return _joined([grid.reshape(-1)[batch.cells].double() for batch, grid in pairs])


def _design_matrix(encoder: HashedEncoder, batches: list[Batch]) -> sparse.csr_array:
    """X, with a row an arc."""
    each = [encoder.bags(batch) for batch in batches]
    bags = _joined([bags for bags, _ in each])
    counts = _joined(
        [torch.ones_like(bags) if present is None else present for bags, present in each]
    )
    starts, shape = np.arange(0, bags.size + 1, bags.shape[1]), (len(bags), len(encoder.table.keys))
    return sparse.csr_array((counts.ravel().astype(float), bags.ravel(), starts), shape)


def _joined(parts: list[Tensor]) -> Array:
    return torch.cat(parts).cpu().numpy()
