"""What the epoch loop and the parser need of a model."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from dcrfae import config
from dcrfae.classes.classifier import Classified, Classifier
from dcrfae.classes.relations import is_universal
from dcrfae.classes.text import Inventory, Text
from dcrfae.core.arrays import Array, Ints
from dcrfae.core.errors import InputError
from dcrfae.core.summary import Summary
from dcrfae.corpus.corpus import Corpus
from dcrfae.parts import randomness
from dcrfae.parts.batch import Batch, by_length
from dcrfae.parts.decoding import Decoding, Scores
from dcrfae.parts.encoders.base import Tensors
from dcrfae.parts.priors.prior import Prior
from dcrfae.parts.tree_counts import OneTree
from dcrfae.trees import TreeDistribution

T = TypeVar("T")

# Keys that all models are given, though not all learn by them.
SHARED_KEYS = frozenset(
    [
        "em",
        "encoder",
        "epochs",
        "init",
        "l1",
        "lr",
        "mu",
        "prior",
        "regularizer",
        "seed",
        "stages",
        "tags.endings",
        "word_order",
    ]
)
VALENCE = "trees with valence are found on the CPU"
CROSSING = "trees with crossing arcs are found on the CPU"
CONSTRAINED = "trees under a constraint are found on the CPU"

Posteriors = Callable[[Batch], Tensor]  # expected counts of arcs, as [batch, head, child]
Figures = dict[str, list[float]]  # by name, one value a run


class Blueprint(NamedTuple):
    """What a model is built from, beside its structure."""

    name: str
    inventory: Inventory
    seeds: Sequence[int]  # one a run
    decoding: Decoding


class Labels(NamedTuple):
    """By word."""

    relations: Array
    tags: Array  # universal


class Model(nn.Module, ABC):
    """One or more runs, which differ in their seed alone and train together.

    Its structure is a dataclass of the settings that parsing needs, the prior among them.
    """

    structure_class: ClassVar[type]
    has_valence = False
    has_relations = False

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
        """All that one run has learned, on the host."""
        return {}

    def assign(self, run: int, tensors: Tensors) -> None:
        """The reverse of `state`."""

    def can_take(self, other: "Model") -> bool:
        """Whether the other's `state` means the same here, given the same classes."""
        ours, theirs = asdict(self.structure), asdict(other.structure)
        free = ("prior", "smoothing", "scale", "hash_bits")
        return self.name == other.name and all(ours[k] == theirs[k] for k in ours if k not in free)

    @abstractmethod
    def learned_scores(self, batch: Batch) -> Scores:
        """Of clean sentences, and without the prior."""

    def distribution(self, batch: Batch) -> TreeDistribution:
        """The one that it parses by."""
        scores = self.learned_scores(batch)
        scores = scores.with_arcs(self.prior.in_parsing(scores.arcs, batch))
        return self.decoding.trees(batch, scores, parsing=True)

    def best(self, batch: Batch, scores: Scores, parsing: bool = False) -> OneTree:
        return OneTree(batch, self.decoding.trees(batch, scores, parsing).argmax())

    def viterbi_loss(self, batch: Batch) -> Tensor | None:
        """Each sentence's negative Viterbi log-likelihood, if the model has a likelihood."""
        return None

    def summary(self, run: int, inventory: Inventory) -> Summary:
        return Summary([], [], [], [])

    @torch.no_grad()
    def posteriors(self, batch: Batch) -> Tensor:
        return self.distribution(batch).marginals()

    def remember(self, text: Text) -> None:
        """Several questions about this text will follow, with no training between them."""

    def batches(self, text: Text) -> Iterator[Batch]:
        """Every sentence once for each run, longest first."""
        return by_length(text, self.runs, self.device)

    @torch.no_grad()
    def parse(self, text: Text) -> Ints:
        """The heads, as `[runs, words]`."""
        heads = np.zeros((self.runs, len(text.classes)), dtype=np.int64)
        for batch in self.batches(text):
            if self.decoding.minimum_risk:
                best = self.best(batch, Scores(self.posteriors(batch)), parsing=True).heads
            else:
                best = self.distribution(batch).argmax()
            heads[:, text.word_indices(batch.chosen[0])] = batch.to_words(best)
        return heads

    def confidence(self, text: Text, heads: Ints) -> NDArray[np.float64]:
        """The posterior probability of each arc of `heads`, which is `[runs, words]`."""
        result = np.zeros(heads.shape)
        for batch in self.batches(text):
            words = text.word_indices(batch.chosen[0])
            arcs = self.posteriors(batch).gather(1, batch.from_words(heads[:, words])[:, None])
            result[:, words] = batch.to_words(arcs[:, 0])
        return result

    def calibrated(self, posteriors: Array) -> Array:
        """The chance that an arc with such a posterior is right, if the model knows better."""
        return posteriors

    def labels(self, text: Text, heads: Ints, given: Array, feats: Array) -> Labels:
        """Label the trees, if it `has_relations`, so as to suit the `given` relations and FEATS."""
        raise NotImplementedError

    @property
    def follows_guidelines(self) -> bool:
        """Whether it gives UD's relations, within UD's rules."""
        return False

    def may_label_root(self, relation: str) -> bool:
        """Whether a word with this relation can be the root. Any that UD lacks may be."""
        return relation.lower() == "root" or not is_universal(relation)

    def plain_relation(self, head: int, is_punctuation: bool) -> str:
        """All that can be said of an arc without scoring its relations."""
        if head == 0:
            return "root"
        return "punct" if is_punctuation else "dep"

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
    blueprint: Blueprint
    text: Text  # no sentence is empty
    device: torch.device

    def options(self, schema: type[T]) -> T:
        return options_of(self.settings, schema)

    def refuse_corruption(self) -> None:
        variant, name = self.settings.variant, self.blueprint.name
        if any(variant.corruptions.values()):
            raise InputError(f"variant={variant.name} does not suit model={name}; use variant=none")


class Trainer(ABC):
    """Trains one model on one text."""

    model_class: ClassVar[type[Model]]
    # The user is told that the other shared keys do nothing.
    reads: ClassVar[frozenset[str]] = SHARED_KEYS - {"word_order"}
    reads_heads: ClassVar[bool] = False  # of all its text
    takes_annotation: ClassVar[bool] = False
    keeps_more_than_its_model: ClassVar[bool] = False
    credits: ClassVar[Path | None] = None  # the notice that must go with a model of this kind
    model: Model

    def __init__(self, task: Task) -> None:
        """Make an untrained model, with one run a seed."""
        self.settings, self.text, self.seeds = task.settings, task.text, task.blueprint.seeds

    @classmethod
    def classify(
        cls, corpus: Corpus, settings: config.Learning, like: Inventory | None
    ) -> tuple[Classifier, Corpus, Classified]:
        """Also the part of the corpus to train on, and its classes. See `Classifier.fit`."""
        classifier = Classifier.fit(corpus, settings.tags, like)
        return classifier, corpus, classifier.classify(corpus)

    @classmethod
    def host_work(cls, settings: config.Learning) -> str | None:
        """What would make a GPU wait for the host at every step, if anything."""
        return None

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
        """Whether further epochs would change nothing, so that training stops early."""
        return False

    @property
    def uses_back_end(self) -> bool:
        """Whether a model with valence also sums over trees without it, as `trees=` chooses."""
        return "l1" in self.reads

    def idle_keys(self) -> Iterator[tuple[list[str], str]]:
        """Keys that it reads but that can change nothing in this run, and why."""
        return iter(())

    def review(self, heads: Ints) -> None:  # noqa: B027
        """Warn of trouble that shows in the text's final parses, `[runs, words]`."""

    def checkpoint(self, run: int) -> Tensors:
        """All that a run carries from one epoch to the next, on the host."""
        return self.model.state(run)

    def restore(self, run: int, tensors: Tensors) -> None:
        self.model.assign(run, tensors)

    def shuffled(self, size: int, *labels: int) -> Iterator[Batch]:
        """The text in batches of `size`, in an order of each run's own."""
        keys = randomness.keys_for(self.seeds, "shuffle", *labels)
        orders = randomness.permutations(keys, len(self.text))
        for start in range(0, len(self.text), size):
            chosen = orders[:, start : start + size]
            yield Batch.of(self.text, chosen, self.model.device, step=(*labels, start))


def options_of(settings: config.Learning, schema: type[T]) -> T:
    """The keys of `model`."""
    values = {key: value for key, value in settings.model.items() if key != "name"}
    return config.typed(schema, values, "model")


def prefixed(prefix: str, tensors: Tensors) -> Tensors:
    return {prefix + name: tensor for name, tensor in tensors.items()}


def under(prefix: str, tensors: Tensors) -> Tensors:
    """The reverse of `prefixed`, out of a mixture."""
    return {k.removeprefix(prefix): v for k, v in tensors.items() if k.startswith(prefix)}
