"""What a model is given: words and their classes, without punctuation."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from dcrfae.core.arrays import Array, Flags, Ints, Ragged, offsets_of
from dcrfae.corpus.annotation import Annotation
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.punctuation import marks_beside
from dcrfae.corpus.sentences import BLANK, UNIVERSAL_TAGS
from dcrfae.corpus.words import folded
from dcrfae.word_classes import attributes

ROOT, UNSEEN = 0, 1  # the classes that every inventory starts with


@dataclass(frozen=True)
class Inventory:
    """The classes, and what the training text shows of them. The first lists go by class."""

    names: list[str]
    universal: list[str]
    groups: list[str | None]  # word-level corruption swaps within a group, and never a None
    leaves: list[bool] = field(default_factory=list)  # function words, where no tag says so
    sides: list[float] = field(default_factory=list)  # see `order.sides`
    orders: dict[str, float] = field(default_factory=dict)  # see `order.orders`
    # Each class is the id of its words' rare endings. The ids of these (class, letter) follow.
    endings: list[tuple[int, str]] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.names)

    @classmethod
    def of_universal_tags(cls) -> "Inventory":
        tags = sorted(UNIVERSAL_TAGS - {"PUNCT"})
        return cls(["<root>", "<unknown>", *tags], ["ROOT", BLANK, *tags], [])


@dataclass(frozen=True, eq=False)
class Text(Ragged):
    """Sentences as classes. One that was all punctuation is empty."""

    classes: Ints
    marks_before: Ints  # how many punctuation marks of the corpus come before each word
    endings: Ints
    forms: Array
    feats: Array
    beside: Array  # [words, 2]: the punctuation mark just before each word and after it, or ""
    annotation: Annotation | None = None  # only for a model that learns from trees
    language: str = ""  # whose casing folds the forms
    allowed: Array | None = None  # by sentence: None, or the [head, child] arcs open to parsing
    may_cross: bool = False  # whether those need crossing arcs, whatever the model's own trees
    tagger_output: Array | None = None  # by word, if tags are predicted; see `Tagger.predict`
    corpus: Corpus | None = None  # where it comes from, with the punctuation
    in_corpus: Ints | None = None  # each word's index there
    given_relations: Ints | None = (
        None  # by word: a number, if it has a relation and no head, or −1
    )
    _hashed: dict[str, Ints] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, corpus: Corpus, classes: Ints, punctuation: Flags) -> Self:
        """Leave the punctuation out of a corpus, given the class of each of its words."""
        kept = ~punctuation
        forms, feats = (np.array(c, dtype=object)[kept] for c in (corpus.forms, corpus.feats))
        return cls(
            offsets_of(corpus.count(kept)),
            classes[kept],
            offsets_of(punctuation)[:-1][kept],
            classes[kept],
            forms,
            feats,
            marks_beside(corpus, punctuation)[kept],
            language=corpus.orthography.language,
            corpus=corpus,
            in_corpus=np.flatnonzero(kept),
        )

    def select(self, sentences: Ints) -> "Text":
        words = self.word_indices(sentences)
        return Text(
            offsets_of(self.lengths[sentences]),
            self.classes[words],
            self.marks_before[words],
            self.endings[words],
            self.forms[words],
            self.feats[words],
            self.beside[words],
            self.annotation.select(words) if self.annotation else None,
            self.language,
            None if self.allowed is None else self.allowed[sentences],
            self.may_cross,
            None if self.tagger_output is None else self.tagger_output[words],
            self.corpus,
            None if self.in_corpus is None else self.in_corpus[words],
            None if self.given_relations is None else self.given_relations[words],
        )

    def types(self) -> list[str]:
        return folded(self.forms.tolist(), self.language)

    def hashed(self, attribute: str) -> Ints:
        """Return each word's value of one of `attributes.ATTRIBUTE`, as a number above 0."""
        if attribute not in self._hashed:
            self._hashed[attribute] = attributes.hashed(
                attribute, self.forms, self.feats, self.language
            )
        return self._hashed[attribute]
