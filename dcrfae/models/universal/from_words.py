"""Fits the tagger of `tags=predicted` to a user's text, list and annotated tags."""

import logging
from collections import Counter
from dataclasses import replace
from functools import reduce
from operator import add

import numpy as np

from dcrfae import config
from dcrfae.classes import endings
from dcrfae.classes.classifier import Classified, Classifier, share
from dcrfae.classes.induction import lexicon, word_list
from dcrfae.classes.induction.exchange import clark
from dcrfae.classes.induction.stream import Stream
from dcrfae.classes.tagging.clues import NO_TAG
from dcrfae.classes.tagging.groups import Classes
from dcrfae.classes.tagging.networks import Networks
from dcrfae.classes.tagging.probe import Probe
from dcrfae.classes.tagging.tagger import Tagger, numbered, with_guesses
from dcrfae.classes.text import Inventory
from dcrfae.classes.universal import PUNCT, UniversalMap, only_marks
from dcrfae.core.arrays import Array
from dcrfae.core.errors import InputError
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.sentences import BLANK
from dcrfae.models.universal import word_order
from dcrfae.models.universal.sampling import annotated_and_sample
from dcrfae.models.universal.shipped import Source

log = logging.getLogger(__name__)

_SIZES = 24, 80  # of the coarse and the fine classes
_WORDS = 100_000  # the most without tags that are surveyed; the classes are learned from all
_SYMBOLS = "#%&@§‰"  # Unicode calls these punctuation, but in UD they are words


def classify(
    corpus: Corpus, settings: config.Learning, source: Source, words: int
) -> tuple[Classifier, Corpus, Classified]:
    """It tags only the annotated sentences and about so many words of the others.

    The annotated ones come first in the corpus, and only they may have tags.
    """
    assert source.tagger is not None
    universal = UniversalMap.load(settings.tags.map)
    tags = _given_tags(corpus, universal)
    classifier = without_tagger(corpus, universal, tags)
    tagger, held_out = _tagger(corpus, tags, classifier, settings, source.tagger)

    columns = np.array([tags, corpus.heads, corpus.relations], object)
    chosen = annotated_and_sample(corpus, (columns != BLANK).any(0), words)
    part = corpus.select(chosen)
    text, punctuation, _ = classifier.classify(part)
    known = numbered(tags)[corpus.word_indices(chosen)][~punctuation]
    guesses, probe, keys = tagger.guesses(text), None, settings.tags
    guesses[text.word_indices(np.flatnonzero(text.count(known != NO_TAG)))] = held_out
    if keys.encoder:
        probe, guesses = Probe.fit(keys.encoder, keys.device, source.layer, text, guesses, known)
    text = with_guesses(text, guesses)
    found = endings.common(text.classes, text.types()) if keys.endings else []
    inventory = replace(classifier.inventory, endings=found)
    classifier = replace(classifier, inventory=inventory, tagger=tagger, probe=probe)
    return classifier, part, Classified(classifier.with_endings(text), punctuation, Counter())


def _tagger(
    corpus: Corpus, tags: list[str], bare: Classifier, settings: config.Learning, networks: Networks
) -> tuple[Tagger, Array]:
    """What `Tagger.fit` gives, from the corpus and the files of `tags.text`."""
    if bare.classify(corpus).punctuation.all():
        raise InputError(f"{corpus.sources[0]} has nothing but punctuation")
    everything = reduce(add, lexicon.texts(corpus, settings.tags))
    known = numbered(tags + [BLANK] * (len(everything.forms) - len(tags)))
    chosen = annotated_and_sample(everything, known != NO_TAG, _WORDS)
    text, punctuation, _ = bare.classify(everything.select(chosen))
    known, stream = known[everything.word_indices(chosen)][~punctuation], Stream.of(everything)
    listed = _listed(settings.tags, stream, corpus)
    log.info(
        f"Learning to predict universal tags from {len(everything.forms):,} words, of which "
        f"{len(tags) - tags.count(BLANK):,} have an annotated tag"
    )
    sides = word_order.obeying(word_order.unknown_sides(), settings.word_order)
    return Tagger.fit(
        networks, text, classes_of(stream), known, listed, word_order.for_tagger(sides)
    )


def without_tagger(corpus: Corpus, universal: UniversalMap, tags: list[str]) -> Classifier:
    """It only sets punctuation aside: by spelling, except where the given `tags` say otherwise."""
    votes = Counter(dict.fromkeys(_SYMBOLS, -1))
    for form, tag in zip(corpus.forms, tags, strict=True):
        if tag != BLANK:
            votes[form] += 2 if tag == PUNCT else -2
    learned = {"marks": {f: n > 0 for f, n in votes.items() if n and (n > 0) != only_marks(f)}}
    inventory = Inventory.of_universal_tags()
    inventory = replace(inventory, groups=[None] * len(inventory))
    return Classifier("predicted", learned, universal, inventory, {}, [], {}, corpus.orthography)


def classes_of(stream: Stream) -> Classes:
    if len(stream.words) == 1:
        return {}
    each = np.column_stack([clark(stream, size, weight=1) for size in _SIZES]).tolist()
    return dict(zip(stream.words[1:], each[1:], strict=True))


def _given_tags(corpus: Corpus, universal: UniversalMap) -> list[str]:
    tags = universal.given_tags(corpus)
    written = [u if u != BLANK else x for u, x in zip(corpus.upos, corpus.xpos, strict=True)]
    unknown = [n for n, tag in enumerate(tags) if tag == BLANK and written[n] != BLANK]
    if unknown:
        log.warning(
            f"Warning: {share(len(unknown), len(written) - written.count(BLANK))} of the annotated "
            f"tags are not universal (first '{written[unknown[0]]}' in {corpus.place(unknown[0])})"
            ", and teach nothing; tags.map= can name their universal tags"
        )
    return tags


def _listed(settings: config.Tags, stream: Stream, corpus: Corpus) -> dict[str, str]:
    if not settings.words:
        return {}
    path = str(settings.words)
    listed = word_list.read_word_list(path, settings.encoding, corpus.orthography.language)
    word_list.report(path, listed, set(stream.words), is_exhaustive=False)
    return listed
