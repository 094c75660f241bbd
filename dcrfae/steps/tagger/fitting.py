"""Fits the tagger to a user's text, word list and given tags."""

import logging
from functools import reduce
from operator import add

import numpy as np

from dcrfae import config
from dcrfae.core.arrays import Array, Flags, Ints, Ragged
from dcrfae.core.errors import InputError
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.sentences import BLANK
from dcrfae.corpus.universal_tags import UniversalMap
from dcrfae.parts import randomness
from dcrfae.steps import weights, word_order
from dcrfae.steps.base import TrainingData
from dcrfae.steps.tagger.evidence import NO_TAG
from dcrfae.steps.tagger.groups import Classes
from dcrfae.steps.tagger.networks import Networks
from dcrfae.steps.tagger.pretrained_layer import PretrainedTagLayer
from dcrfae.steps.tagger.step import TaggerStep, marks_in, punctuation_of, with_output, words_of
from dcrfae.steps.tagger.tagger import Tagger, numbered
from dcrfae.word_classes.classifier import warn_of_unknown_tags
from dcrfae.word_classes.clustering.exchange import clark
from dcrfae.word_classes.clustering.stream import Stream

log = logging.getLogger(__name__)

_SIZES = 24, 80  # of the coarse and the fine classes
_WORDS = 100_000  # the most that are sampled for the statistics; the classes are learned from all
_STRETCH = 20  # sentences that are drawn together, since words recur in a passage
_SPARE = (
    1.3  # more text is tagged than the parser uses, since it leaves out marks and long sentences
)


def fit_tagger(
    data: TrainingData,
    settings: config.Learning,
    file: str,
    text_words: int,
    more: list[Corpus],
    universal: UniversalMap,
    listed: dict[str, str],
) -> tuple[TaggerStep, TrainingData]:
    """Fit a tagger from a `file` of weights, and tag the data that the parser is to learn from.

    Under `tags=predicted`, that is the annotation and about `text_words` words of the text. No
    sentence sees its own tags then, so the parser learns how far it can trust the tagger. `more`
    are the files of `tags.text`, and `listed` has the tags of some words.
    """
    corpus, keys, fills_gaps = data.sentences, settings.tags, settings.tags.name != "predicted"
    with weights.opened(weights.SHIPPED if fills_gaps else file, with_tagger=True) as source:
        networks = Networks.of_stored(source.tagger)
    tags = universal.given_tags(corpus)
    if universal.built_in:
        warn_of_unknown_tags(corpus, tags)
    marks = marks_in(corpus, tags)
    tagger, held_out = _tagger(
        corpus, more, tags, marks, listed, settings, networks, holds_out=not fills_gaps
    )
    if fills_gaps:
        step = TaggerStep(tagger, universal, marks, fills_gaps)
        return step, data.with_sentences(step(corpus))

    is_known = (np.array([tags, corpus.heads, corpus.relations], object) != BLANK).any(0)
    chosen = _known_and_sample(corpus, is_known, round(_SPARE * text_words))
    part = corpus.select(chosen)
    punctuation = punctuation_of(part, marks)
    text, known = (
        words_of(part, punctuation),
        numbered(tags)[corpus.word_indices(chosen)][~punctuation],
    )
    output, layer = tagger.predict(text), None
    output[text.word_indices(np.flatnonzero(text.count(known != NO_TAG)))] = held_out
    if keys.encoder:
        encoder = keys.encoder, keys.device, source.layer
        layer, output = PretrainedTagLayer.fit(*encoder, text, output, known)
    annotated = int((chosen < len(data.annotated)).sum())
    data = data.with_sentences(with_output(part, output, punctuation), annotated)
    return TaggerStep(tagger, universal, marks, fills_gaps, keys.keep, layer), data


def classes_of(stream: Stream) -> Classes:
    """Induce a coarse and a fine class for each word."""
    if len(stream.words) == 1:
        return {}
    each = np.column_stack([clark(stream, size, weight=1) for size in _SIZES]).tolist()
    return dict(zip(stream.words[1:], each[1:], strict=True))


def _tagger(
    corpus: Corpus,
    more: list[Corpus],
    tags: list[str],
    marks: dict[str, bool],
    listed: dict[str, str],
    settings: config.Learning,
    networks: Networks,
    holds_out: bool,
) -> tuple[Tagger, Array]:
    """Call `Tagger.fit` on the corpus and `more`.

    Held-out output is needed for every tagged sentence. Without it, a sample serves.
    """
    if punctuation_of(corpus, marks).all():
        raise InputError(f"{corpus.sources[0]} has nothing but punctuation")
    everything = reduce(add, more, corpus)
    known = numbered(tags + [BLANK] * (len(everything.forms) - len(tags)))
    chosen = _known_and_sample(everything, (known != NO_TAG) & holds_out, _WORDS)
    sample, stream = everything.select(chosen), Stream.of(everything)
    punctuation = punctuation_of(sample, marks)
    known = known[everything.word_indices(chosen)][~punctuation]
    log.info(
        f"Learning to predict universal tags from {len(everything.forms):,} words, of which "
        f"{len(tags) - tags.count(BLANK):,} have a given tag"
    )
    sides = word_order.obeying(word_order.unknown_sides(), settings.word_order)
    text, order = words_of(sample, punctuation), word_order.for_tagger(sides)
    return Tagger.fit(networks, text, classes_of(stream), known, listed, order, holds_out)


def _known_and_sample(text: Ragged, is_known: Flags, words: int) -> Ints:
    """Choose, in order, the sentences with a known word, and about so many words of the others."""
    stretches = randomness.permutations(
        randomness.keys_for([0], "sample"), len(text) // _STRETCH + 1
    )
    order = np.argsort(stretches[0][np.arange(len(text)) // _STRETCH], kind="stable")
    is_annotated = text.count(is_known) > 0
    others = order[~is_annotated[order] & (text.lengths[order] > 0)]
    others = others[np.cumsum(text.lengths[others]) - text.lengths[others] < words]
    return np.union1d(np.flatnonzero(is_annotated), others)
