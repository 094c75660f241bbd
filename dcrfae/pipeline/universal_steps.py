"""Fits the steps that stand around the neural parser, as far as the data can teach them."""

from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from dcrfae import config
from dcrfae.corpus.sentences import BLANK
from dcrfae.corpus.universal_tags import PUNCT, UniversalMap, lacks_tag
from dcrfae.pipeline.related import stands_in, through
from dcrfae.pipeline.tagging import fit_tagging
from dcrfae.steps.base import Step, TrainingData
from dcrfae.steps.glosses.features import FeatsFromLabels
from dcrfae.steps.glosses.meanings import Meanings
from dcrfae.steps.glosses.presence import has_glosses
from dcrfae.steps.morphology.lemmatiser import Lemmatiser
from dcrfae.steps.morphology.step import Morphology
from dcrfae.steps.neural_parser.trainer import Options
from dcrfae.steps.parsing.trainer import options_of
from dcrfae.steps.tagger.step import OUTPUT
from dcrfae.steps.truecaser import Truecaser
from dcrfae.tokeniser.tokeniser import Tokeniser

S = TypeVar("S", bound=Step)


class Fitted(NamedTuple):
    before: list[Step]  # the step that finds trees
    after: list[Step]
    data: TrainingData  # as that step is to learn from it
    analyses: list[list[str]]  # those whose parts the data has


def needs_tagger(data: TrainingData, settings: config.Train) -> bool:
    """A parser of universal tags gets one if its text has gaps, or if it has only trees.

    Trees are tagged as they are made, so they say nothing of the text that will be parsed.
    """
    if settings.tags.name != "upos" or options_of(settings, Options).weights is None:
        return settings.tags.name == "predicted"
    tags = set(UniversalMap.load(settings.tags.map).given_tags(data.sentences))
    has_gaps = lacks_tag(data.sentences).any() or not len(data.text)
    return bool(tags - {BLANK, PUNCT}) and bool(has_gaps)


def fit_steps(
    data: TrainingData,
    settings: config.Train,
    tokeniser: Tokeniser,
    has_tagger: bool,
    taken: set[str],
    saved: list[Step],
) -> Fitted:
    """`taken` are the columns that the user's own steps fill.

    The `saved` steps, of `init=`, serve where the annotation lacks their columns.
    """
    options, before, after, analyses = options_of(settings, Options), list[Step](), list[Step](), []
    fills_gaps = settings.tags.name != "predicted" or settings.tags.keep
    if has_tagger and not options.compact:
        before.append(truecaser := Truecaser.fit(data))
        data = data.with_sentences(truecaser(data.sentences))
    universal = UniversalMap.load(settings.tags.map)
    reads_upos = settings.tags.name in ("upos", "predicted")
    is_borrowed = stands_in(data.related, data.annotated) and not saved
    if "lemma" not in taken:
        lemmatiser = Lemmatiser.fit(_teaching(data, is_borrowed), fills_gaps) or _saved(
            saved, Lemmatiser
        )
        after += [lemmatiser] if lemmatiser else []
    if has_tagger:
        steps, data = fit_tagging(data, settings, options, tokeniser)
        before += steps
    has_feats = any(isinstance(step, Morphology) for step in saved) or "feats" in taken
    if has_glosses(data.sentences) and not (len(data.annotated) or has_feats or options.compact):
        after.append(FeatsFromLabels(Meanings.shipped(), fills_gaps))
        is_borrowed = False
    if reads_upos and not options.compact and taken.isdisjoint({"xpos", "feats"}):
        own = _teaching(data, is_borrowed)
        tags = np.array(universal.given_tags(own.annotated), object)
        fitted = Morphology.fit(own, tags, fills_gaps) if len(tags) else None
        if not fitted and (morphology := _saved(saved, Morphology)):
            fitted = morphology, data.with_sentences(morphology(data.sentences))
        if fitted:
            morphology, own = fitted
            before.append(morphology)
            analyses = morphology.analyses.triples if OUTPUT in data.sentences.arrays else []
            if is_borrowed and data.related:
                data = TrainingData(
                    own.text[:0], own.text, data.related._replace(trees=own.annotated)
                )
            else:
                data = replace(
                    own, related=through(morphology, own.related) if analyses else own.related
                )
    return Fitted(before, after, data, analyses)


def _teaching(data: TrainingData, is_borrowed: bool) -> TrainingData:
    """Put the related treebank in the place of the annotation, if its columns are borrowed."""
    return TrainingData(data.related.trees, data.text) if is_borrowed and data.related else data


def _saved(steps: list[Step], kind: type[S]) -> S | None:
    return next((step for step in steps if isinstance(step, kind)), None)
