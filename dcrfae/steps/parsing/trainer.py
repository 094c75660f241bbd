"""A trainer fits one model to one text, an epoch at a time."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import ClassVar, NamedTuple, TypeVar

import torch

from dcrfae import config
from dcrfae.core import registry
from dcrfae.core.arrays import Ints
from dcrfae.core.errors import InputError
from dcrfae.core.tensors import Tensors
from dcrfae.parts import randomness
from dcrfae.parts.batch import Batch
from dcrfae.steps.parsing.model import VALENCE, Blueprint, Model, Posteriors
from dcrfae.word_classes.text import Text

T = TypeVar("T")
Figures = dict[str, list[float]]  # by name, one value a run


class Stage(NamedTuple):
    """The settings of one of the models that a run trains in turn. The last is the run's own."""

    settings: config.Train
    typed: Sequence[str]  # the keys that were given for it
    is_listed: bool = True  # false for one that a stage's model brings with it


class Task(NamedTuple):
    """What a trainer is given."""

    settings: config.Learning
    blueprint: Blueprint
    text: Text  # no sentence is empty
    device: torch.device
    start: Model | None = None  # that of `init=`

    def options(self, schema: type[T]) -> T:
        return options_of(self.settings, schema)

    def refuse_corruption(self) -> None:
        variant, name = self.settings.variant, self.blueprint.name
        if any(variant.corruptions.values()):
            raise InputError(f"variant={variant.name} does not suit model={name}; use variant=none")


class Trainer(ABC):
    """Trains one model on one text."""

    model_class: ClassVar[type[Model]]
    reads_heads: ClassVar[bool] = False  # of all its text
    takes_annotation: ClassVar[bool] = False
    keeps_more_than_its_model: ClassVar[bool] = False
    model: Model

    def __init__(self, task: Task) -> None:
        """Make an untrained model, with one run a seed."""
        self.settings, self.text, self.seeds = task.settings, task.text, task.blueprint.seeds

    def reads(self, key: str) -> bool:
        """Say whether its model has a use for a key, as the key's description has it."""
        return config.is_read_by(key, "model", self.model.name)

    @classmethod
    def has_valence(cls, settings: config.Learning) -> bool:
        return cls.model_class.has_valence

    @classmethod
    def host_work(cls, settings: config.Learning) -> str | None:
        """Name the work that would make a GPU wait for the host at every step, if there is any."""
        return VALENCE if cls.has_valence(settings) else None

    @abstractmethod
    def start(self, posteriors: Posteriors | None) -> None:
        """Set the model to agree with expected arc counts or, with none, to its own start."""

    def start_as(self, tensors: Tensors) -> None:
        """Start every run from the `state` of a model that its own `can_take`."""
        for run in range(self.model.runs):
            self.model.assign(run, tensors)

    @abstractmethod
    def train_epoch(self, epoch: int) -> Figures:
        """Train for the epoch of this number, counted from 1."""

    @property
    def has_converged(self) -> bool:
        """Say whether further epochs would change nothing, so that training stops early."""
        return False

    @property
    def uses_back_end(self) -> bool:
        """Say whether a model with valence also sums over trees without it, as `trees=` chooses."""
        return self.reads("encoder")

    def unused_keys(self) -> Iterator[tuple[list[str], str]]:
        """Keys that it reads but that can change nothing in this run, and why."""
        return iter(())

    def review(self, heads: Ints) -> None:  # noqa: B027
        """Warn of trouble that shows in the text's final parses, `[runs, words]`."""

    def checkpoint(self, run: int) -> Tensors:
        """Return all that a run carries from one epoch to the next, on the host."""
        return self.model.state(run)

    def restore(self, run: int, tensors: Tensors) -> None:
        self.model.assign(run, tensors)

    def shuffled(self, size: int, *labels: int) -> Iterator[Batch]:
        """Yield the text in batches of `size`, in an order of each run's own."""
        keys = randomness.keys_for(self.seeds, "shuffle", *labels)
        orders = randomness.permutations(keys, len(self.text))
        for start in range(0, len(self.text), size):
            chosen = orders[:, start : start + size]
            yield Batch.of(self.text, chosen, self.model.device, step=(*labels, start))


def options_of(settings: config.Learning, schema: type[T]) -> T:
    """Check the keys of `model`, and return them."""
    values = {key: value for key, value in settings.model.items() if key != "name"}
    return config.typed(schema, values, "model")


def trainer_class(name: str) -> type[Trainer]:
    """Find the trainer of a value of `model=`. A user's module gets the one that wraps it."""
    found: type = registry.find("model", name)
    return found if issubclass(found, Trainer) else registry.own_trainer()
