"""What a step is, and what it learns from."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

from dcrfae.core.tensors import Tensors
from dcrfae.corpus.corpus import Corpus

Fields = dict[str, Any]  # values that JSON can hold


class Related(NamedTuple):
    """The treebank of a related language, spelled as the user's text is."""

    trees: Corpus
    closeness: float  # from 0 to 1


@dataclass(frozen=True)
class TrainingData:
    """A step learns from this alone. It holds no guess, and `text` has lost its heads."""

    annotated: Corpus
    text: Corpus  # the sentences that are not annotated
    related: Related | None = None

    @cached_property
    def sentences(self) -> Corpus:
        """The annotated sentences come first, and then the text."""
        return self.annotated + self.text if len(self.annotated) else self.text

    def with_sentences(self, sentences: Corpus, annotated: int | None = None) -> Self:
        """Split a new version of `sentences`, in which so many are `annotated`."""
        count = len(self.annotated) if annotated is None else annotated
        data = replace(self, annotated=sentences[:count], text=sentences[count:])
        vars(data)["sentences"] = sentences
        return data


class Runtime(NamedTuple):
    """How a saved parser is to run. What is None stays as it was in training."""

    device: str = "auto"
    backend: str = "auto"
    projective: bool | None = None
    decode: str | None = None
    encoder: str | None = None  # where its pretrained encoder has moved


class Step(ABC):
    """A step fills some columns of a corpus.

    It sees only cells that it may rely on, and blanks. The parser hides all others beforehand,
    and afterwards puts back whatever the user had given.
    """

    name: str  # saved files know it by this; a change to its fields needs a new version in it
    requires: frozenset[str] = frozenset()
    provides: frozenset[str]

    @property
    def replaces(self) -> frozenset[str]:
        """Return the columns that it fills afresh unless the user asks to keep them."""
        return self.provides

    @abstractmethod
    def __call__(self, corpus: Corpus) -> Corpus:
        """Return the corpus with the columns that the step provides filled in."""

    @abstractmethod
    def state(self) -> tuple[Fields, Tensors]:
        """Return all that it has learned."""

    @classmethod
    @abstractmethod
    def from_state(cls, fields: Fields, tensors: Tensors, runtime: Runtime) -> Self:
        """Undo `state`. It raises ValueError if the fields are not those that it writes."""
