"""The kind of tree that a model reasons over, and the back end that does it."""

from dataclasses import dataclass, replace

from torch import Tensor

from dcrfae.errors import InputError
from dcrfae.models.batch import Batch
from dcrfae.trees import backends, valence


@dataclass(frozen=True)
class Inference:
    backend: str = "auto"
    projective: bool = True
    minimum_risk: bool = False  # whether parsing maximises the expected number of right arcs
    valence: bool = False  # whether scores are laid out as in `trees/valence.py`

    def __post_init__(self) -> None:
        if self.valence and not self.projective:
            raise InputError("trees.projective=false: a model with valence has projective trees")

    @property
    def of_arcs(self) -> "Inference":
        return replace(self, valence=False)

    def argmax(self, batch: Batch, scores: Tensor) -> Tensor:
        return self._engine(scores).argmax(scores.detach(), batch.lengths)

    def log_partition(self, batch: Batch, scores: Tensor) -> Tensor:
        return backends.log_partition(self._engine(scores), scores, batch.lengths)

    def marginals(self, batch: Batch, scores: Tensor) -> Tensor:
        return self.sums(batch, scores)[1]

    def sums(self, batch: Batch, scores: Tensor) -> tuple[Tensor, Tensor]:
        """log Z and the marginals."""
        return self._engine(scores).sums(scores.detach(), batch.lengths, True)

    def best(self, batch: Batch, scores: Tensor) -> Tensor:
        """The best tree, laid out as marginals are."""
        arcs = batch.one_hot(self.argmax(batch, scores))
        if self.valence:
            return valence.with_sides(arcs, valence.children(arcs).clamp(max=1))
        return arcs

    def tree(self, batch: Batch, scores: Tensor) -> Tensor:
        """The best tree in the smallest form that `tree_score` can score."""
        return self.best(batch, scores) if self.valence else self.argmax(batch, scores)

    def _engine(self, scores: Tensor) -> backends.Backend:
        if self.valence:
            return valence
        return backends.choose(self.backend, scores.device, self.projective)
