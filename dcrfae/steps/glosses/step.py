"""Revises the tagger's probabilities by each word's gloss and its file's own part of speech."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from dcrfae.core.arrays import Array, Flags, Ints
from dcrfae.core.fields import check_fields
from dcrfae.core.hashing import hashed, rows_of
from dcrfae.core.loglinear import Examples, LogLinear, Recipe
from dcrfae.core.tensors import Tensors, as_arrays, as_tensors, prefixed, under
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.sentences import BLANK
from dcrfae.steps.base import Fields, Runtime, Step, TrainingData
from dcrfae.steps.glosses.meanings import Gloss, Meanings, glosses_of
from dcrfae.steps.glosses.tagging import GlossTagger
from dcrfae.steps.tagger.evidence import NO_TAG
from dcrfae.steps.tagger.networks import TAGS
from dcrfae.steps.tagger.step import IS_PUNCTUATION, OUTPUT, with_probabilities
from dcrfae.steps.tagger.tagger import OUTPUTS, numbered

# A dictionary leaves each word's part of speech in the first array. This step leaves features of
# the glosses in the second, for the morphology.
OWN_POS, FEATURES = "own_part_of_speech", "features_of_glosses"

_RECIPE, _FOLDS = Recipe(6, 0.2, 0.2), 5
_LABELS = 4  # the most of a gloss that are features
_OF_TAGGER = 0.15, 0.45  # the weight of its log-probabilities, with no tags given and with many
_HALFWAY = 200  # given tags
_OF_UNKNOWN = 0.3  # the weight of a gloss whose words it does not know, if most are such
_SURE = 0.6  # the probability from which a gloss's tag is listed for the tagger
_FIELDS = {"meanings": dict, "usual": dict, "reads_xpos": bool, "is_english": bool, "known": int}


class Evidence(NamedTuple):
    """It describes each distinct word once."""

    rows: Ints  # of each word
    glosses: list[Gloss]
    scores: Array  # of TAGS
    is_telling: Flags  # whether the scores say more than the tagger can
    features: Ints


@dataclass(frozen=True, eq=False)
class Glosses(Step):
    name, provides = "glosses.v1", frozenset()

    tagger: GlossTagger
    usual: dict[str, list[str]]  # the text's commonest gloss and part of speech of each word
    reads_xpos: bool  # whether XPOS is the file's own part of speech
    is_english: bool = True  # whether it knows most words of the glosses
    known: int = 0  # annotated tags
    model: LogLinear | None = None  # what those have taught

    @classmethod
    def of(cls, corpus: Corpus, tagger: GlossTagger, reads_xpos: bool) -> Self:
        """Make the step as it is before it has learned from any annotation."""
        pos = corpus.xpos if reads_xpos else [BLANK] * len(corpus.forms)
        counts = Counter(zip(corpus.types(), glosses_of(corpus), pos, strict=True))
        ranked = sorted(counts, key=lambda own: (own[1] != BLANK, counts[own]))
        usual = {word: own for word, *own in ranked if own != [BLANK, BLANK]}
        glosses = [own for gloss, _ in usual.values() if (own := tagger.meanings.read(gloss)).words]
        return cls(
            tagger, usual, reads_xpos, not glosses or bool(tagger.knows(glosses).mean() > 0.5)
        )

    def listed(self, corpus: Corpus) -> dict[str, str]:
        """List the words whose tag is clear, from which the tagger learns about the others."""
        found = self.evidence(corpus)
        is_sure = found.is_telling & (_softmax(found.scores).max(1) > _SURE)
        pairs = zip(corpus.types(), found.scores.argmax(1)[found.rows].tolist(), strict=True)
        counts = Counter(pair for pair, n in zip(pairs, found.rows, strict=True) if is_sure[n])
        return {word: TAGS[tag] for (word, tag), _ in reversed(counts.most_common())}

    def fit(self, data: TrainingData, tags: list[str], hidden: float) -> tuple[Self, TrainingData]:
        """Learn from the annotated `tags`, and revise the data as the parser is to learn from it.

        No sentence sees its own tags. A `hidden` share of them lose their glosses, as a new text's
        words may.
        """
        corpus, answers = data.sentences, numbered(tags)
        known = np.flatnonzero((answers != NO_TAG) & ~corpus.arrays[IS_PUNCTUATION][: len(tags)])
        step, sentences = replace(self, known=len(known)), np.arange(len(corpus))
        is_hidden = (sentences < len(data.annotated)) & ((sentences + 1) * hidden % 1 < hidden)
        found = step.evidence(corpus, corpus.per_word(is_hidden))
        scores, features = step._scores(corpus, found), found.features[found.rows]
        if len(known):
            words = slice(len(tags))
            examples = Examples.of_classes(features[words], answers.clip(0), scores[words].copy())
            step = replace(step, model=LogLinear.fit(examples, _RECIPE, chosen=known))
            assert step.model
            learned, folds = step.model.scores(features), corpus.per_word(sentences)[words] % _FOLDS
            for fold in np.unique(folds):
                others = LogLinear.fit(examples, _RECIPE, chosen=known[folds[known] != fold])
                learned[words][folds == fold] = others.scores(features[words][folds == fold])
            scores += learned
        return step, data.with_sentences(step._revised(corpus, found, scores))

    def __call__(self, corpus: Corpus) -> Corpus:
        found = self.evidence(corpus)
        scores = self._scores(corpus, found)
        if self.model:
            scores += self.model.scores(found.features)[found.rows]
        return self._revised(corpus, found, scores)

    def evidence(self, corpus: Corpus, is_hidden: Flags | None = None) -> Evidence:
        """A word that has no gloss takes the one that it has elsewhere."""
        meanings, types = self.tagger.meanings, corpus.types()
        pos = np.array(corpus.xpos if self.reads_xpos else [BLANK] * len(types), object)
        own = np.column_stack([np.array(glosses_of(corpus), object), pos])
        usual = np.array([self.usual.get(word, (BLANK, BLANK)) for word in types], object)
        if is_hidden is not None:
            counts = Counter(types)
            own[is_hidden] = usual[is_hidden & [counts[word] == 1 for word in types]] = BLANK
        own = np.where((own == BLANK).all(1, keepdims=True), usual, own)
        own[:, 1] = np.where(own[:, 1] == BLANK, corpus.arrays.get(OWN_POS, BLANK), own[:, 1])
        numbers: dict[tuple[str, str, str], int] = {}
        keys = zip(types, own[:, 0], own[:, 1], strict=True)
        rows = [numbers.setdefault(key, len(numbers)) for key in keys]
        glosses = [meanings.read(gloss, word) for word, gloss, _ in numbers]
        of_pos = {name: meanings.scores_of_pos(name) for name in set(own[:, 1])}
        by_pos = np.array([of_pos[name] for *_, name in numbers])
        is_known = self.tagger.knows(glosses) | self.is_english
        scores = np.where(is_known, 1, _OF_UNKNOWN)[:, None] * self.tagger.scores(glosses) + by_pos
        is_glossed = np.array([bool(gloss.words or gloss.morphemes) for gloss in glosses])
        features = [_features(*key, gloss) for key, gloss in zip(numbers, glosses, strict=True)]
        values = hashed(value for row in features for value in row).reshape(len(features), -1)
        values = np.column_stack([values, rows_of(scores.argmax(1))])
        is_telling = (is_glossed & is_known) | by_pos.any(1)
        return Evidence(np.array(rows), glosses, scores.astype(np.float32), is_telling, values)

    def _scores(self, corpus: Corpus, found: Evidence) -> Array:
        """Add the tagger's scores, which count less where a gloss says more."""
        weight = np.interp(self.known / (self.known + _HALFWAY), [0, 1], _OF_TAGGER)
        weights = np.where(found.is_telling, weight, 1).astype(np.float32)
        of_tagger = np.log(corpus.arrays[OUTPUT][:, : len(TAGS)] + 1e-4)
        return np.asarray(
            found.scores[found.rows] + weights[found.rows, None] * of_tagger, np.float32
        )

    def _revised(self, corpus: Corpus, found: Evidence, scores: Array) -> Corpus:
        """The description of each gloss follows the tagger's own columns."""
        corpus = with_probabilities(corpus, _softmax(scores))
        vectors = np.array(list(map(self.tagger.meanings.vector, found.glosses)))[found.rows]
        output = np.insert(corpus.arrays[OUTPUT], [OUTPUTS], vectors, 1)
        arrays = {OUTPUT: output, FEATURES: found.features[found.rows]}
        return replace(corpus, arrays=corpus.arrays | arrays)

    def state(self) -> tuple[Fields, Tensors]:
        fields = {name: getattr(self, name) for name in _FIELDS if name != "meanings"}
        tensors = prefixed("tagger/", as_tensors(self.tagger.state()))
        tensors |= prefixed("model/", as_tensors(self.model.state()) if self.model else {})
        return fields | {"meanings": self.tagger.meanings.table}, tensors

    @classmethod
    def from_state(cls, fields: Fields, tensors: Tensors, runtime: Runtime) -> Self:
        check_fields(fields, _FIELDS, cls.name)
        own, model = dict(fields), as_arrays(under("model/", tensors))
        meanings = Meanings(own.pop("meanings"))
        tagger = GlossTagger.from_state(meanings, as_arrays(under("tagger/", tensors)))
        return cls(tagger, **own, model=LogLinear.from_state(model) if model else None)


def _softmax(scores: Array) -> Array:
    return np.asarray(np.exp(scores - np.logaddexp.reduce(scores, 1, keepdims=True)))


def _features(word: str, written: str, pos: str, gloss: Gloss) -> list[str]:
    """Saved models depend on these: they must not change."""
    stem, labels = " ".join(gloss.words).lower(), [*gloss.labels, *[""] * _LABELS][:_LABELS]
    own = [f"word {word}", f"gloss {written}", f"stem {stem or written}", f"pos {pos}"]
    return [*own, f"leans {gloss.leans}", *(f"{bool(stem)} {label}" for label in labels)]
