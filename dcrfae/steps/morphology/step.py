"""Predicts each word's analysis from its spelling and its neighbours, before it is parsed."""

import unicodedata
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import torch

from dcrfae.core.arrays import Array, Ints, each_distinct
from dcrfae.core.fields import check_fields
from dcrfae.core.hashing import Spellings, mixed, rows_of
from dcrfae.core.loglinear import Examples, LogLinear, Recipe
from dcrfae.core.tensors import Tensors, as_arrays, as_tensors
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.given import is_guessed
from dcrfae.corpus.sentences import BLANK
from dcrfae.steps.base import Fields, Runtime, Step, TrainingData
from dcrfae.steps.glosses.step import FEATURES
from dcrfae.steps.morphology.analyses import (
    ALL_TAGS,
    OPEN,
    Analyses,
    lacks_feats,
    log_odds_of,
    shares_without_feats,
)
from dcrfae.steps.tagger.networks import TAGS
from dcrfae.steps.tagger.step import IS_PUNCTUATION, OUTPUT

# It leaves these arrays for the neural parser: each part's probability, and the XPOS and FEATS that
# were given. In training it also leaves the right parts, with NaN for those that are not known.
PARTS, GIVEN, RIGHT_PARTS = "parts", "given_analysis", "right_parts"

_RECIPE = Recipe(5, 0.12, 0.2)
_FOLDS, _MANY_WORDS = 4, 60_000  # with more words, two folds serve
_EQUAL = 4000  # annotated words, at which its view of the tags counts as much as the tagger's
_AT_ONCE = 2000  # words
_FIELDS = {"analyses": list, "share": float, "without_feats": dict, "fills_gaps": bool}


@dataclass(eq=False)
class Morphology(Step):
    name, requires = "morphology.v1", frozenset({"upos"})

    analyses: Analyses
    model: LogLinear
    share: float  # that of its own view in the probabilities of the tags, beside the tagger's
    without_feats: dict[str, float]  # see `shares_without_feats`
    fills_gaps: bool  # whether it serves a parser that reads tags, and so replaces nothing

    def __post_init__(self) -> None:
        self.provides = self.analyses.filled

    @property
    def replaces(self) -> frozenset[str]:
        return frozenset() if self.fills_gaps else self.provides

    @classmethod
    def fit(
        cls, data: TrainingData, tags: Array, fills_gaps: bool
    ) -> tuple[Self, TrainingData] | None:
        """Learn from the annotated sentences, whose universal `tags` are given apart.

        If a tagger has left its output, the data comes back as the parser is to learn from it: no
        annotated sentence has seen its own analyses.
        """
        corpus, annotated = data.sentences, data.annotated
        xpos, feats = (np.array(own, object) for own in (annotated.xpos, annotated.feats))
        xpos = np.where((xpos == BLANK) & (xpos != BLANK).any(), OPEN, xpos)
        shares = shares_without_feats(annotated, tags, feats)
        feats = np.where(
            annotated.per_word(lacks_feats(annotated, tags, feats, shares)), OPEN, feats
        )
        feats[(feats == BLANK) & is_guessed(annotated, "feats")] = OPEN
        analyses, reads_tagger = Analyses.of(tags, xpos, feats), OUTPUT in corpus.arrays
        if not analyses.filled and not (reads_tagger and analyses.triples):
            return None
        answers, right = analyses.suiting(tags, xpos, feats)
        chances = _chances_of_tags(
            corpus if reads_tagger else annotated.with_cells("upos", [*tags])
        )
        features, words = _features(corpus if reads_tagger else annotated, chances), len(tags)
        prior = _prior(chances[:words], analyses)
        examples = Examples(features[:words], np.arange(words + 1), prior, answers, right)
        known = np.flatnonzero(right.sum(1)[answers])
        model = LogLinear.fit(examples, _RECIPE, analyses.parts, known)
        step = cls(analyses, model, len(known) / (len(known) + _EQUAL), shares, fills_gaps)
        if not reads_tagger:
            return step, data

        parts = step._parts(features, chances)
        count = _FOLDS if words < _MANY_WORDS else 2
        folds = np.searchsorted(np.quantile(known, np.arange(1, count) / count), np.arange(words))
        for fold in range(count):
            model = LogLinear.fit(examples, _RECIPE, analyses.parts, known[folds[known] != fold])
            own = np.flatnonzero(folds == fold)
            parts[own] = replace(step, model=model)._parts(features[own], chances[own])
        rights = right.astype(np.float32) @ analyses.parts / right.sum(1, keepdims=True).clip(1)
        rights[(rights % 1 > 0) | (right.sum(1, keepdims=True) == 0)] = np.nan
        targets, given = (
            np.full(parts.shape, np.nan, np.float16),
            np.full((len(parts), 2), OPEN, object),
        )
        targets[:words] = rights[answers]
        filled = step._filled(corpus, chances, parts, given)
        given[:words] = np.column_stack([xpos, feats])  # for a parser that reads them too
        filled = replace(filled, xpos=corpus.xpos, arrays=filled.arrays | {RIGHT_PARTS: targets})
        return step, data.with_sentences(filled)

    def __call__(self, corpus: Corpus) -> Corpus:
        xpos, feats = (np.array(own, object) for own in (corpus.xpos, corpus.feats))
        # In a sentence that has any FEATS, a word that has none is meant to have none. So it is in
        # a finished sentence, unless its tags call for some.
        is_settled = corpus.count(feats != BLANK) > 0
        if (is_finished := corpus.count(np.array(corpus.heads, object) == BLANK) == 0).any():
            is_settled |= is_finished & ~lacks_feats(
                corpus, np.array(corpus.upos), feats, self.without_feats
            )
        has_feats = corpus.per_word(is_settled) & ((feats != BLANK) | ~is_guessed(corpus, "feats"))
        given = np.column_stack(
            [np.where(xpos == BLANK, OPEN, xpos), np.where(has_feats, feats, OPEN)]
        )
        is_wanted = [name in self.provides for name in ("xpos", "feats")]
        if OUTPUT not in corpus.arrays and (given[:, is_wanted] != OPEN).all():
            return corpus
        chances = _chances_of_tags(corpus)
        parts = self._parts(_features(corpus, chances), chances, given)
        return self._filled(corpus, chances, parts, given)

    def _parts(self, features: Ints, chances: Array, given: Array | None = None) -> Array:
        """Return the probability of each part, as `[words, parts]`."""
        labels = torch.from_numpy(self.analyses.parts).float()
        parts = self.model.scores(features) + _prior(chances, self.analyses)
        for start in range(0, len(parts), _AT_ONCE):
            span = slice(start, start + _AT_ONCE)
            scores = torch.from_numpy(parts[span]) @ labels.T + torch.from_numpy(self.model.bias)
            if given is not None and (given[span] != OPEN).any():
                rows, suits = self.analyses.suiting(np.full(len(scores), OPEN), *given[span].T)
                scores += 20 * torch.from_numpy(suits[rows])
            scores -= scores.amax(1, keepdim=True)
            parts[span] = (scores.clamp(min=-30).softmax(1) @ labels).numpy()
        return parts

    def _filled(self, corpus: Corpus, chances: Array, parts: Array, given: Array) -> Corpus:
        """It revises the tagger's probabilities of the tags that the annotation has."""
        is_seen = self.analyses.parts[:, : len(ALL_TAGS)].any(0)
        revised = parts[:, : len(ALL_TAGS)] * (chances @ is_seen)[:, None] + chances * ~is_seen
        revised = chances + self.share * (revised - chances)
        chances = np.where(chances.max(1, keepdims=True) == 1, chances, revised.clip(max=0.99999))
        tags = np.array(ALL_TAGS, object)[chances.argmax(1)]
        for name, cells in self.analyses.best(log_odds_of(parts), tags, *given.T).items():
            corpus = corpus.with_cells(name, cells.tolist())
        if OUTPUT not in corpus.arrays:
            return corpus
        output = corpus.arrays[OUTPUT].copy()
        output[:, : len(TAGS)] = chances[:, : len(TAGS)]
        own = {OUTPUT: output, PARTS: parts, GIVEN: given}
        return replace(corpus, arrays=corpus.arrays | own)

    def state(self) -> tuple[Fields, Tensors]:
        fields = {name: getattr(self, name) for name in _FIELDS}
        return fields | {"analyses": self.analyses.triples}, as_tensors(self.model.state())

    @classmethod
    def from_state(cls, fields: Fields, tensors: Tensors, runtime: Runtime) -> Self:
        check_fields(fields, _FIELDS, cls.name)
        own = fields | {"analyses": Analyses(fields["analyses"])}
        return cls(**own, model=LogLinear.from_state(as_arrays(tensors)))  # type: ignore[arg-type]


def _chances_of_tags(corpus: Corpus) -> Array:
    """Return the tagger's probabilities of ALL_TAGS or, with no tagger, those of the given tags."""
    if OUTPUT in corpus.arrays:
        own = corpus.arrays[OUTPUT][:, : len(TAGS)], corpus.arrays[IS_PUNCTUATION]
        return np.column_stack(own).astype(np.float32)
    is_given = np.char.upper(corpus.upos)[:, None] == np.array(ALL_TAGS)
    return np.where(is_given.any(1, keepdims=True), is_given, 1 / len(ALL_TAGS)).astype(np.float32)


def _prior(chances: Array, analyses: Analyses) -> Array:
    prior = np.zeros((len(chances), analyses.parts.shape[1]), np.float32)
    prior[:, : len(ALL_TAGS)] = np.log(chances + 1e-4 * (chances > 0) + 1e-12)
    return prior


def _features(corpus: Corpus, chances: Array) -> Ints:
    """Saved models depend on these: they must not change."""
    numbers: dict[str, int] = {}
    places = [numbers.setdefault(word, len(numbers)) for word in corpus.types()]
    own = spellings_of(list(numbers))[places]
    shapes = each_distinct(
        lambda f: f[:1].isupper() + 2 * f.isupper() + 4 * f.isalpha(), corpus.forms
    )
    tags, (word, last_1, last_2, last_3) = chances.argmax(1), own.T[:4]
    sentence = corpus.per_word(np.arange(len(corpus)))

    def beside(values: Ints, step: int) -> Ints:
        is_inside = np.roll(sentence, -step) == sentence
        is_inside[len(values) - step if step > 0 else 0 : None if step > 0 else -step] = False
        return np.where(is_inside, np.roll(values, -step), -1)

    before, after = beside(tags, -1), beside(tags, 1)
    rows = rows_of(
        *own.T,
        mixed(shapes, before < 0),
        *(beside(word, step) for step in (-2, -1, 1, 2)),
        *(beside(ending, step) for ending in (last_2, last_3) for step in (-1, 1)),
        *(mixed(tags, other) for other in (0, last_1, last_2, before, after)),
        mixed(word, before),
        mixed(word, after),
        mixed(last_2, beside(word, -1)),
        mixed(last_2, beside(last_2, 1)),
        mixed(tags, after, beside(tags, 2)),
    )
    return np.column_stack([rows, corpus.arrays[FEATURES]]) if FEATURES in corpus.arrays else rows


def spellings_of(words: list[str]) -> Ints:
    """Hash each word, its endings, its beginnings, and the stretches just before its end."""
    own = Spellings([f"<{unicodedata.normalize('NFD', word)}" for word in words])
    inner = (1, 2), (2, 2), (2, 3), (3, 3), (5, 3)
    hashes = [own.whole(), *map(own.ending, (1, 2, 3, 4, 5, 7))]
    hashes += [own.part(1, end) for end in (2, 3, 4, 5, 7)]
    hashes += [own.part(own.lengths - end - n, own.lengths - end) for end, n in inner]
    return np.column_stack(hashes)
