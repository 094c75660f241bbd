"""Fits the steps that stand around the neural parser, as far as the data can teach them."""

from typing import NamedTuple, TypeVar

import numpy as np

from dcrfae import config
from dcrfae.core.errors import InputError
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.sentences import BLANK
from dcrfae.corpus.universal_tags import PUNCT, UniversalMap, by_spelling, lacks_tag
from dcrfae.steps.base import Step, TrainingData
from dcrfae.steps.morphology.lemmatiser import Lemmatiser
from dcrfae.steps.morphology.step import Morphology
from dcrfae.steps.neural_parser.trainer import Options
from dcrfae.steps.parsing.long_sentences import no_short_sentence
from dcrfae.steps.parsing.trainer import options_of
from dcrfae.steps.tagger.step import OUTPUT
from dcrfae.steps.truecaser import Truecaser
from dcrfae.tokeniser.tokeniser import Tokeniser
from dcrfae.word_classes.clustering.lexicon import further_texts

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
    if "lemma" not in taken:
        lemmatiser = Lemmatiser.fit(data, fills_gaps) or _saved(saved, Lemmatiser)
        after += [lemmatiser] if lemmatiser else []
    if has_tagger:
        tagger, data = _fit_tagger(data, settings, options, tokeniser)
        before.append(tagger)
    if reads_upos and not options.compact and taken.isdisjoint({"xpos", "feats"}):
        tags = np.array(universal.given_tags(data.annotated), object)
        fitted = Morphology.fit(data, tags, fills_gaps) if len(tags) else None
        if not fitted and (morphology := _saved(saved, Morphology)):
            fitted = morphology, data.with_sentences(morphology(data.sentences))
        if fitted:
            morphology, data = fitted
            before.append(morphology)
            analyses = morphology.analyses.triples if OUTPUT in data.sentences.arrays else []
    return Fitted(before, after, data, analyses)


def _saved(steps: list[Step], kind: type[S]) -> S | None:
    return next((step for step in steps if isinstance(step, kind)), None)


def _fit_tagger(
    data: TrainingData, settings: config.Train, options: Options, tokeniser: Tokeniser
) -> tuple[Step, TrainingData]:
    from dcrfae.steps.tagger.fitting import fit_tagger  # SciPy's sparse arrays are slow to import

    if options.weights is None:
        raise InputError("model.weights=null needs tagged text, since it has no tagger either")
    lengths, most = (
        data.text.count(np.array(by_spelling(data.text)) != PUNCT),
        settings.data.max_length,
    )
    if not len(data.annotated) and lengths.min() > most:  # before a tagger is fitted in vain
        raise no_short_sentence(data.text, lengths, most)
    more: list[Corpus] = further_texts(settings.tags, tokeniser)
    return fit_tagger(data, settings, options.weights, options.text_words, more)
