"""A model scores the trees of a batch of sentences."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any, ClassVar, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from dcrfae.core.arrays import Ints
from dcrfae.core.errors import InputError
from dcrfae.core.summary import Summary
from dcrfae.core.tensors import Tensors
from dcrfae.parts.batch import Batch, by_length
from dcrfae.parts.decoding import Decoding, Scores
from dcrfae.parts.priors.prior import SAVED_PRIOR, Prior
from dcrfae.parts.tree_counts import OneTree
from dcrfae.trees import TreeDistribution
from dcrfae.word_classes.text import Inventory, Text

VALENCE = "trees with valence are found on the CPU"
CROSSING = "trees with crossing arcs are found on the CPU"
CONSTRAINED = "trees under a constraint are found on the CPU"

Posteriors = Callable[[Batch], Tensor]  # expected counts of arcs, as [batch, head, child]


class Blueprint(NamedTuple):
    """What a model is built from, beside its structure."""

    name: str
    inventory: Inventory
    seeds: Sequence[int]  # one a run
    decoding: Decoding


class Model(nn.Module, ABC):
    """One or more runs, which differ in their seed alone and train together.

    Its structure is a dataclass of the settings that parsing needs, the prior among them.
    """

    structure_class: ClassVar[type]
    saved_fields: ClassVar[dict[str, Any]] = {"prior": SAVED_PRIOR}  # those of its structure
    # These may differ between two models whose states mean the same.
    free_fields: ClassVar[tuple[str, ...]] = ("prior",)
    has_valence = False

    def __init__(self, structure: Any, blueprint: Blueprint) -> None:
        super().__init__()
        self.structure, self.name, self.decoding = structure, blueprint.name, blueprint.decoding
        self.runs = len(blueprint.seeds)
        self.prior = Prior(structure.prior, blueprint.inventory)
        if self.has_valence and not self.decoding.projective:
            raise InputError("trees.projective=false: a model with valence has projective trees")
        if self.decoding.is_constrained and not self.decoding.projective:
            raise InputError("trees.projective=false: loose and sprawl constrain projective trees")

    @property
    def device(self) -> torch.device:
        return self.prior.table.device

    def state(self, run: int) -> Tensors:
        """Return all that one run has learned, on the host."""
        return {}

    def assign(self, run: int, tensors: Tensors) -> None:
        """Load a `state`."""

    def can_take(self, other: "Model") -> bool:
        """Say whether the other's `state` means the same here, given the same classes."""
        ours, theirs = asdict(self.structure), asdict(other.structure)
        fixed = ours.keys() - {*self.free_fields}
        return self.name == other.name and all(ours[name] == theirs[name] for name in fixed)

    def state_for(self, other: "Model") -> Tensors:
        """Return the first run's state, for another model that `can_take` it."""
        return self.state(0)

    @abstractmethod
    def learned_scores(self, batch: Batch) -> Scores:
        """Score clean sentences, without the prior."""

    def distribution(self, batch: Batch) -> TreeDistribution:
        """Return the distribution that it parses by."""
        scores = self.learned_scores(batch)
        scores = scores.with_arcs(self.prior.in_parsing(scores.arcs, batch))
        return self.decoding.trees(batch, scores, parsing=True)

    def best(self, batch: Batch, scores: Scores, parsing: bool = False) -> OneTree:
        return OneTree(batch, self.decoding.trees(batch, scores, parsing).argmax())

    def viterbi_loss(self, batch: Batch) -> Tensor | None:
        """Return each sentence's negative Viterbi log-likelihood, if the model has a likelihood."""
        return None

    def log_likelihood(self, batch: Batch) -> Tensor | None:
        """Return each sentence's log-likelihood, summed over its trees, if the model has one."""
        return None

    def summary(self, run: int, inventory: Inventory) -> Summary:
        return Summary([], [], [], [])

    @torch.no_grad()
    def posteriors(self, batch: Batch) -> Tensor:
        return self.distribution(batch).marginals()

    @contextmanager
    def remembering(self, text: Text) -> Iterator[None]:
        """Within this block, a model may keep what it has computed for the text."""
        yield

    def batches(self, text: Text) -> Iterator[Batch]:
        """Yield every sentence once for each run, longest first."""
        return by_length(text, self.runs, self.device)

    @torch.no_grad()
    def parse(self, text: Text) -> Ints:
        """Return the heads, as `[runs, words]`."""
        heads = np.zeros((self.runs, len(text.classes)), dtype=np.int64)
        for batch in self.batches(text):
            if self.decoding.minimum_risk:
                best = self.best(batch, Scores(self.posteriors(batch)), parsing=True).heads
            else:
                best = self.distribution(batch).argmax()
            heads[:, text.word_indices(batch.chosen[0])] = batch.unpadded(best)
        return heads

    def confidence(self, text: Text, heads: Ints) -> NDArray[np.float64]:
        """Return the posterior probability of each arc of `heads`, which is `[runs, words]`."""
        result = np.zeros(heads.shape)
        for batch in self.batches(text):
            words = text.word_indices(batch.chosen[0])
            arcs = self.posteriors(batch).gather(1, batch.padded(heads[:, words])[:, None])
            result[:, words] = batch.unpadded(arcs[:, 0])
        return result

    def mean_viterbi_loss(self, text: Text) -> list[float] | None:
        return self._mean(self.viterbi_loss, text, int(np.count_nonzero(text.lengths)))

    def mean_log_likelihood(self, text: Text) -> list[float] | None:
        """Return each run's log-likelihood of the text, in nats a word."""
        return self._mean(self.log_likelihood, text, len(text.classes))

    @torch.no_grad()
    def _mean(
        self, of_sentences: Callable[[Batch], Tensor | None], text: Text, count: int
    ) -> list[float] | None:
        total = torch.zeros(self.runs, dtype=torch.float64, device=self.device)
        for batch in self.batches(text):
            if (values := of_sentences(batch)) is None:
                return None
            total += batch.sum_by_run(values)
        return (total / count).tolist()
