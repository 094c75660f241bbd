"""What the epoch loop and the parser need of a model."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from dcrfae import config
from dcrfae.corpus.sentences import Ints
from dcrfae.models.batch import Batch, sweep
from dcrfae.models.inference import Inference
from dcrfae.tags.text import TagSet, Text

Posteriors = Callable[[Batch], Tensor]  # expected counts of arcs, as [batch, head, child]
Figures = dict[str, list[float]]  # by name, one value a run
State = tuple[dict[str, Any], dict[str, Tensor]]  # what JSON can hold, and tensors on the host


class Summary(NamedTuple):
    """What a person can look at of a model."""

    heads: list[str]
    children: list[str]
    theta: list[list[float]]  # P(child | head), a row a head
    features: list[tuple[str, float]]  # the strongest, by name


class Model(nn.Module, ABC):
    """One or more runs, which differ in their seed alone and train together."""

    name: ClassVar[str]
    anchor: Tensor  # empty; it moves with the model

    def __init__(self, runs: int, trees: Inference) -> None:
        super().__init__()
        self.runs, self.trees = runs, trees
        self.register_buffer("anchor", torch.empty(0))

    @property
    def device(self) -> torch.device:
        return self.anchor.device

    @abstractmethod
    def state(self, run: int) -> State:
        """All that one run has learned, and the settings that it parses with."""

    @abstractmethod
    def assign(self, run: int, tensors: dict[str, Tensor]) -> None:
        """Give an untrained run the tensors of a `state`."""

    @classmethod
    @abstractmethod
    def from_state(cls, state: State, tagset: TagSet, trees: Inference) -> Self:
        """A model of one run, on the CPU."""

    @abstractmethod
    def scores(self, batch: Batch) -> Tensor:
        """The `[batch, head, child]` scores that parsing maximises."""

    @abstractmethod
    def viterbi_loss(self, batch: Batch) -> Tensor:
        """Each sentence's negative Viterbi log-likelihood."""

    @abstractmethod
    def summary(self, run: int, tagset: TagSet) -> Summary: ...

    def posteriors(self, batch: Batch) -> Tensor:
        return self.trees.marginals(batch, self.scores(batch))

    def batches(self, text: Text) -> Iterator[Batch]:
        """Every sentence once for each run, longest first."""
        return sweep(text, self.runs, self.device)

    @torch.no_grad()
    def parse(self, text: Text) -> Ints:
        """The heads, as `[runs, words]`."""
        heads = np.zeros((self.runs, len(text.classes)), dtype=np.int64)
        for batch in self.batches(text):
            best = self.trees.argmax(batch, self.scores(batch))
            heads[:, text.word_indices(batch.chosen[0])] = batch.to_words(best)
        return heads

    @torch.no_grad()
    def confidence(self, text: Text, heads: Ints) -> NDArray[np.float64]:
        """The posterior probability of each arc of `heads`, which is `[runs, words]`."""
        result = np.zeros(heads.shape)
        for batch in self.batches(text):
            words = text.word_indices(batch.chosen[0])
            arcs = self.posteriors(batch).gather(1, batch.from_words(heads[:, words])[:, None])
            result[:, words] = batch.to_words(arcs[:, 0])
        return result

    @torch.no_grad()
    def mean_viterbi_loss(self, text: Text) -> list[float]:
        total = torch.zeros(self.runs, dtype=torch.float64, device=self.device)
        for batch in self.batches(text):
            total += batch.sum_by_run(self.viterbi_loss(batch))
        return (total / int(np.count_nonzero(text.lengths))).tolist()


class Trainer(ABC):
    """Trains one model on one text. Between epochs, all its state is in the model."""

    model_class: ClassVar[type[Model]]
    model: Model
    text: Text

    @abstractmethod
    def __init__(
        self,
        settings: config.Learning,
        tagset: TagSet,
        text: Text,
        seeds: Sequence[int],
        device: torch.device,
        trees: Inference,
    ) -> None:
        """Make an untrained model, with one run a seed. No sentence of `text` is empty."""

    @abstractmethod
    def start(self, posteriors: Posteriors) -> None:
        """Set the model to agree with expected arc counts."""

    @abstractmethod
    def train_epoch(self, epoch: int) -> Figures:
        """Train for the epoch of this number, counted from 1."""

    @abstractmethod
    def review(self, heads: Ints) -> None:
        """Warn of trouble that shows in the text's final parses, `[runs, words]`."""
