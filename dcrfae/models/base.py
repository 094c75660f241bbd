"""What the epoch loop and the parser need of a model."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from dcrfae import config
from dcrfae.corpus.sentences import Ints
from dcrfae.errors import InputError
from dcrfae.models import randomness
from dcrfae.models.batch import Batch, sweep
from dcrfae.models.inference import Inference
from dcrfae.tags.text import TagSet, Text
from dcrfae.trees import valence

T = TypeVar("T")

SHOWN = 40  # the most tags, and features, in a summary

# Keys that all models are given, though not all learn by them.
SHARED_KEYS = frozenset(
    {"em", "epochs", "l1", "lr", "mu", "prior", "regularizer", "seed", "stages", "tags.endings"}
)
VALENCE = "trees with valence are found on the CPU"
CROSSING = "trees with crossing arcs are found on the CPU"

Posteriors = Callable[[Batch], Tensor]  # expected counts of arcs, as [batch, head, child]
Figures = dict[str, list[float]]  # by name, one value a run
State = tuple[dict[str, Any], dict[str, Tensor]]  # what JSON can hold, and tensors on the host


class Summary(NamedTuple):
    """What a person can look at of a model. A part that it lacks is empty."""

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

    def viterbi_loss(self, batch: Batch) -> Tensor | None:
        """Each sentence's negative Viterbi log-likelihood, if the model has a likelihood."""
        return None

    def summary(self, run: int, tagset: TagSet) -> Summary:
        return Summary([], [], [], [])

    def posteriors(self, batch: Batch) -> Tensor:
        marginals = self.trees.marginals(batch, self.scores(batch))
        return valence.with_sides(marginals, None) if self.trees.valence else marginals

    def batches(self, text: Text) -> Iterator[Batch]:
        """Every sentence once for each run, longest first."""
        return sweep(text, self.runs, self.device)

    @torch.no_grad()
    def parse(self, text: Text) -> Ints:
        """The heads, as `[runs, words]`."""
        heads = np.zeros((self.runs, len(text.classes)), dtype=np.int64)
        for batch in self.batches(text):
            if self.trees.minimum_risk:
                best = self.trees.of_arcs.argmax(batch, self.posteriors(batch))
            else:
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
    def mean_viterbi_loss(self, text: Text) -> list[float] | None:
        total = torch.zeros(self.runs, dtype=torch.float64, device=self.device)
        for batch in self.batches(text):
            if (loss := self.viterbi_loss(batch)) is None:
                return None
            total += batch.sum_by_run(loss)
        return (total / int(np.count_nonzero(text.lengths))).tolist()


class Task(NamedTuple):
    """What a trainer is given."""

    settings: config.Learning
    tagset: TagSet
    text: Text  # no sentence is empty
    seeds: Sequence[int]  # one a run
    device: torch.device
    trees: Inference
    gold: Ints | None = None  # the text's heads, for a trainer that `reads_heads` and no other

    def options(self, schema: type[T]) -> T:
        """The keys of `model`."""
        values = {key: value for key, value in self.settings.model.items() if key != "name"}
        return config.typed(schema, values, "model.")

    def allow(self, *corruptions: str) -> None:
        """Refuse a variant that has any other corruption."""
        variant, model = self.settings.variant, self.settings.model["name"]
        if any(rate and name not in corruptions for name, rate in variant.corruptions.items()):
            others = "variant=wl, da or none" if corruptions else "variant=none"
            raise InputError(f"variant={variant.name} does not suit model={model}; use {others}")


class Trainer(ABC):
    """Trains one model on one text."""

    model_class: ClassVar[type[Model]]
    reads_heads: ClassVar[bool] = False
    reads: ClassVar[frozenset[str]] = SHARED_KEYS  # the user is told that the others do nothing
    model: Model

    @classmethod
    def host_work(cls, settings: config.Learning) -> str | None:
        """What would make a GPU wait for the host at every step, if anything."""
        return None

    def __init__(self, task: Task) -> None:
        """Make an untrained model, with one run a seed."""
        self.settings, self.text, self.seeds = task.settings, task.text, task.seeds

    @abstractmethod
    def start(self, posteriors: Posteriors) -> None:
        """Set the model to agree with expected arc counts."""

    @abstractmethod
    def train_epoch(self, epoch: int) -> Figures:
        """Train for the epoch of this number, counted from 1."""

    def review(self, heads: Ints) -> None:  # noqa: B027
        """Warn of trouble that shows in the text's final parses, `[runs, words]`."""

    def checkpoint(self, run: int) -> dict[str, Tensor]:
        """All that a run carries from one epoch to the next, on the host."""
        return self.model.state(run)[1]

    def restore(self, run: int, tensors: dict[str, Tensor]) -> None:
        self.model.assign(run, tensors)

    def shuffled(self, size: int, *labels: int) -> Iterator[Batch]:
        """The text in batches of `size`, in an order of each run's own."""
        keys = randomness.stream(self.seeds, "shuffle", *labels)
        orders = randomness.permutations(keys, len(self.text))
        for start in range(0, len(self.text), size):
            yield Batch.of(self.text, orders[:, start : start + size], self.model.device)
