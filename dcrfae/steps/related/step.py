"""Revises the tagger's probabilities by what a related language's words and affixes show."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.optimize import minimize

from dcrfae.core.arrays import Array, Flags, Ints
from dcrfae.core.fields import check_fields
from dcrfae.core.hashing import hashed, rows_of
from dcrfae.core.loglinear import Examples, LogLinear, Recipe
from dcrfae.core.tensors import Tensors, as_arrays, as_tensors
from dcrfae.corpus.corpus import Corpus
from dcrfae.steps.base import Fields, Runtime, Step, TrainingData
from dcrfae.steps.morphology.step import spellings_of
from dcrfae.steps.tagger.evidence import NO_TAG
from dcrfae.steps.tagger.networks import TAGS
from dcrfae.steps.tagger.step import IS_PUNCTUATION, OUTPUT, with_probabilities
from dcrfae.steps.tagger.tagger import numbered

_RECIPE, _FOLDS = Recipe(5, 0.1, 0.3), 3
# The weights of the tagger's scores, and of its own for a word that the treebank lacks and for one
# that it has, if the languages are close and no tag is given.
_WEIGHTS = np.array([0.8, 0.8, 0.8])
_BLURRED = np.array([1, 0.6, 0.6])  # the treebank's own tags should be about as noisy as the text's
_FIRMNESS = 15  # how firmly those hold against the given tags
_FIELDS = {"weights": list}


@dataclass(frozen=True, eq=False)
class RelatedTags(Step):
    name, provides = "related_tags.v1", frozenset()

    model: LogLinear
    vocabulary: Ints  # the hashes of the related treebank's words, in order
    weights: list[float]  # as in _WEIGHTS

    @classmethod
    def fit(
        cls, data: TrainingData, related: Corpus, closeness: float, tags: list[str]
    ) -> tuple[Self, TrainingData, Corpus]:
        """Both corpora have the tagger's output, and come back with it revised.

        `tags` are those of the annotation. No related sentence sees its own tags.
        """
        answers, features = numbered(related.upos), _features(related)
        prior = np.zeros((len(answers), len(TAGS)), np.float32)
        examples = Examples.of_classes(features, answers.clip(0), prior)
        known, words = np.flatnonzero(answers != NO_TAG), hashed(related.types())
        model = LogLinear.fit(examples, _RECIPE, chosen=known)
        usual = np.array([1, 0, 0]) + closeness * (_WEIGHTS - [1, 0, 0])
        step = cls(model, np.unique(words), usual.tolist())
        parts = step._parts(data.sentences)

        given = numbered(tags)
        given[data.sentences.arrays[IS_PUNCTUATION][: len(given)]] = NO_TAG
        weights = _fitted(parts[:, : len(given)][:, given != NO_TAG], given[given != NO_TAG], usual)
        step = cls(model, step.vocabulary, weights.tolist())

        scores, is_seen = prior.copy(), np.zeros(len(answers), bool)
        folds = np.arange(len(answers)) * _FOLDS // len(answers)
        for fold in range(_FOLDS):
            own, others = folds == fold, known[folds[known] != fold]
            scores[own] = LogLinear.fit(examples, _RECIPE, chosen=others).scores(features[own])
            is_seen[own] = np.isin(words[own], words[others])
        related = _revised(related, _stacked(related, scores, is_seen), _WEIGHTS * _BLURRED)
        return step, data.with_sentences(_revised(data.sentences, parts, weights)), related

    def __call__(self, corpus: Corpus) -> Corpus:
        return _revised(corpus, self._parts(corpus), np.array(self.weights))

    def _parts(self, corpus: Corpus) -> Array:
        is_seen = np.isin(hashed(corpus.types()), self.vocabulary)
        return _stacked(corpus, self.model.scores(_features(corpus)), is_seen)

    def state(self) -> tuple[Fields, Tensors]:
        arrays = self.model.state() | {"vocabulary": self.vocabulary}
        return {"weights": self.weights}, as_tensors(arrays)

    @classmethod
    def from_state(cls, fields: Fields, tensors: Tensors, runtime: Runtime) -> Self:
        check_fields(fields, _FIELDS, cls.name)
        arrays = as_arrays(tensors)
        return cls(LogLinear.from_state(arrays), arrays["vocabulary"], fields["weights"])


def _features(corpus: Corpus) -> Ints:
    """Saved models depend on these: they must not change."""
    words, places = np.unique(np.array(corpus.types(), object), return_inverse=True)
    own = spellings_of(words.tolist())[places]
    return rows_of(*own.T, np.roll(own[:, 0], 1), np.roll(own[:, 0], -1))


def _stacked(corpus: Corpus, scores: Array, is_seen: Flags) -> Array:
    """Return the three scores that the weights apply to, as `[3, words, TAGS]`."""
    of_tagger = np.log(corpus.arrays[OUTPUT][:, : len(TAGS)] + 1e-4)
    return np.stack([of_tagger, scores * ~is_seen[:, None], scores * is_seen[:, None]])


def _log_probabilities(parts: Array, weights: Array) -> Array:
    scores = np.tensordot(weights, parts, 1)
    return np.asarray(scores - np.logaddexp.reduce(scores, 1, keepdims=True))


def _fitted(parts: Array, tags: Ints, usual: Array) -> Array:
    """Find the weights that make the given tags likeliest, near the `usual` ones."""

    def loss(weights: Array) -> float:
        likelihood = _log_probabilities(parts, weights)[np.arange(len(tags)), tags].sum()
        return float(_FIRMNESS * np.square(weights - usual).sum() - likelihood)

    return np.asarray(minimize(loss, usual, bounds=[(0, 2)] * 3).x) if len(tags) else usual


def _revised(corpus: Corpus, parts: Array, weights: Array) -> Corpus:
    return with_probabilities(corpus, np.exp(_log_probabilities(parts, weights)))
