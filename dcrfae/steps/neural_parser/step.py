"""The neural parser as a step: it finds trees, labels them, and corrects the tagger."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Self

import numpy as np

from dcrfae.core.arrays import Array, Flags, Ints
from dcrfae.core.tensors import Tensors
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.heads import prune
from dcrfae.corpus.relations import base
from dcrfae.corpus.sentences import BLANK
from dcrfae.corpus.universal_tags import PUNCT
from dcrfae.steps.base import Fields, Runtime
from dcrfae.steps.glosses.meanings import has_gloss
from dcrfae.steps.morphology.step import GIVEN, PARTS
from dcrfae.steps.neural_parser.labelling import external_tags, label, tags_for_tree
from dcrfae.steps.neural_parser.marks import Trees, with_marks_placed
from dcrfae.steps.neural_parser.model import NeuralModel
from dcrfae.steps.parsing.relations import RelationSet
from dcrfae.steps.parsing.step import TreeStep, Voter
from dcrfae.steps.tagger.networks import TAGS
from dcrfae.steps.tagger.step import IS_PUNCTUATION, OUTPUT, words_of
from dcrfae.steps.tagger.tagger import OUTPUTS, with_tagger_output
from dcrfae.word_classes.classifier import Classified
from dcrfae.word_classes.text import Text

_OF_GLOSSES = 2  # the weight of a glossed word's tag probabilities, beside the network's scores


class NeuralParser(TreeStep):
    name = "neural_parser.v1"
    model: NeuralModel

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.model.structure.reads_tagger:
            self.provides |= {"upos", *self.model.analyses.filled}

    @classmethod
    def from_state(cls, fields: Fields, tensors: Tensors, runtime: Runtime) -> Self:
        step = super().from_state(fields, tensors, runtime)
        step.model.structure.may_cross &= not runtime.projective
        return step

    @property
    def relations(self) -> RelationSet:
        return self.model.structure.relations

    def classify(self, corpus: Corpus, punctuation: Flags | None = None) -> Classified:
        if self.model.structure.reads_tagger:
            punctuation = corpus.arrays[IS_PUNCTUATION] if punctuation is None else punctuation
            text = self.classifier.with_endings(tagged_text(corpus, punctuation))
            found = Classified(text, punctuation, Counter())
        else:
            found = super().classify(corpus, punctuation)
        if set(corpus.relations) <= {BLANK}:
            return found
        numbers = {name: number for number, name in enumerate(self.relations.names)}
        pairs = zip(corpus.heads, corpus.relations, strict=True)
        given = [numbers.get(r, numbers.get(base(r), -1)) if h == BLANK else -1 for h, r in pairs]
        text = replace(found.text, given_relations=np.array(given)[~found.punctuation])
        return found._replace(text=text)

    def filled(
        self,
        corpus: Corpus,
        classified: Classified,
        confidence: bool = False,
        voters: Sequence[Voter] = (),
    ) -> Corpus:
        with self.model.remembering(classified.text):
            return super().filled(corpus, classified, confidence, voters)

    def trees(
        self,
        corpus: Corpus,
        classified: Classified,
        confidence: bool = False,
        voters: Sequence[Voter] = (),
    ) -> tuple[Ints, Array]:
        """The marks that the rule has attached are then moved to where the user would put them."""
        (text, is_mark, _), model = classified, self.model
        with model.remembering(text):
            heads, sureness = super().trees(corpus, classified, confidence, voters)
            if not (model.marks or model.structure.may_cross) or not len(text.classes):
                return heads, sureness
            scores = model.label_scores(text, prune(heads, corpus, ~is_mark), self.run)
        relations, tags = np.full((2, len(heads)), PUNCT, object)
        relations[~is_mark] = np.array(self.relations.names, object)[scores.relations.argmax(1)]
        tags[~is_mark] = np.array(self.classifier.inventory.universal, object)[text.classes]
        given = np.array(corpus.relations, object)
        is_free = is_mark & (heads > 0) & (np.array(corpus.heads, object) == BLANK)
        is_free[(heads + corpus.per_word(corpus.offsets[:-1]) - 1)[heads > 0]] = False
        trees = Trees(
            corpus, heads, np.where(given == BLANK, relations, given), tags, is_mark, is_free
        )
        return with_marks_placed(trees, model.marks), sureness

    def calibrated(self, posteriors: Array) -> Array:
        (slope, shift), clipped = self.model.structure.calibration, posteriors.clip(1e-6, 1 - 1e-6)
        return np.asarray(1 / (1 + np.exp(-slope * np.log(clipped / (1 - clipped)) - shift)))

    def labels(self, corpus: Corpus, classified: Classified, heads: Ints) -> dict[str, Array]:
        text, is_word, relations = classified.text, ~classified.punctuation, self.relations
        of_marks = np.where(is_word, "dep", relations.of_marks)
        columns = {"deprel": np.where(heads == 0, relations.of_roots[0], of_marks).astype(object)}
        if text.tagger_output is not None:
            columns["upos"] = np.full(len(heads), PUNCT, object)
        if not len(text.classes):
            return columns

        among_words = prune(heads, corpus, is_word)
        given, feats = (np.array(c, object)[is_word] for c in (corpus.relations, corpus.feats))
        scores, of_tags, of_parts = self.model.label_scores(text, among_words, self.run)
        tags = np.array(self.classifier.inventory.universal, object)[text.classes]
        if text.tagger_output is not None:
            if self.model.structure.glosses:  # the network is too quick to overrule a gloss
                is_glossed = has_gloss(text.tagger_output[:, OUTPUTS:])[:, None]
                of_tags += (
                    _OF_GLOSSES * is_glossed * np.log(text.tagger_output[:, : len(TAGS)] + 1e-3)
                )
            if relations.rules:
                of_tags[~tags_for_tree(text, among_words, given, TAGS)] = -np.inf
            is_certain = text.tagger_output[:, : len(TAGS)].max(1) == 1
            tags = np.where(is_certain, tags, np.array(TAGS, object)[of_tags.argmax(1)])
            columns["upos"][is_word] = tags
        if (analyses := self.model.analyses).filled:
            for name, cells in analyses.best(
                of_parts, tags, *corpus.arrays[GIVEN][is_word].T
            ).items():
                columns[name] = np.array(corpus.column(name), object)
                columns[name][is_word] = cells
            feats = columns["feats"][is_word] if "feats" in columns else feats
        found = label(scores, text, among_words, external_tags(tags, feats), relations, given)
        is_right = (among_words == 0) == (heads[is_word] == 0)  # not so under a root mark
        columns["deprel"][np.flatnonzero(is_word)[is_right]] = found[is_right]
        return columns


def tagged_text(corpus: Corpus, punctuation: Flags) -> Text:
    """Make the text of a corpus on which the tagger and any morphology have left their output."""
    text, output = words_of(corpus, punctuation), corpus.arrays[OUTPUT][~punctuation]
    if PARTS in corpus.arrays:
        text = replace(text, feats=np.array(corpus.feats, object)[~punctuation])
        output = np.column_stack([output, corpus.arrays[PARTS][~punctuation]])
    return with_tagger_output(text, output)
