"""Fits the universal tagger to a user's text, list and annotated tags."""

import logging
from collections import Counter
from dataclasses import replace
from functools import reduce
from operator import add

import numpy as np

from dcrfae import config
from dcrfae.classes import endings
from dcrfae.classes.classifier import Classified, Classifier, warn_of_unknown_tags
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
_WORDS = 100_000  # the most that are sampled for the survey; the classes are learned from all
# Unicode calls these punctuation, but in UD they are words.
_SYMBOLS = "#%&@§‰‱＃％＆＠﹟﹪﹠﹫٪؉؊"


def classify(
    corpus: Corpus, settings: config.Learning, source: Source, words: int
) -> tuple[Classifier, Corpus, Classified]:
    """It tags only the annotated sentences and about so many words of the others.

    A sentence that has tags counts as annotated here.
    """
    assert source.tagger is not None
    universal = UniversalMap.load(settings.tags.map)
    tags = universal.given_tags(corpus)
    warn_of_unknown_tags(corpus, tags)
    classifier = without_tagger(corpus, universal, tags)
    tagger, held_out = _tagger(corpus, tags, classifier, settings, source.tagger, holds_out=True)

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


def classify_with_gaps(
    corpus: Corpus, settings: config.Learning, source: Source
) -> tuple[Classifier, Corpus, Classified]:
    """Fit `tags=upos` with a tagger for the words that lack a tag, here and in parsing."""
    assert source.tagger is not None
    universal = UniversalMap.load(settings.tags.map)
    tags = universal.given_tags(corpus)
    warn_of_unknown_tags(corpus, tags)
    bare = without_tagger(corpus, universal, tags)
    tagger = _tagger(corpus, tags, bare, settings, source.tagger, holds_out=False)[0]
    corpus = replace(bare, tagger=tagger).completed(corpus)
    classifier = Classifier.fit(corpus, settings.tags, Inventory.of_universal_tags())
    classifier = replace(classifier, learned=bare.learned, tagger=tagger)
    return classifier, corpus, classifier.classify(corpus)


def _tagger(
    corpus: Corpus,
    tags: list[str],
    bare: Classifier,
    settings: config.Learning,
    networks: Networks,
    holds_out: bool,
) -> tuple[Tagger, Array]:
    """Call `Tagger.fit` on the corpus and the files of `tags.text`.

    Held-out guesses are needed for every tagged sentence. Without them, a sample serves.
    """
    if bare.classify(corpus).punctuation.all():
        raise InputError(f"{corpus.sources[0]} has nothing but punctuation")
    everything = reduce(add, lexicon.texts(corpus, settings.tags))
    known = numbered(tags + [BLANK] * (len(everything.forms) - len(tags)))
    chosen = annotated_and_sample(everything, (known != NO_TAG) & holds_out, _WORDS)
    text, punctuation, _ = bare.classify(everything.select(chosen))
    known, stream = known[everything.word_indices(chosen)][~punctuation], Stream.of(everything)
    listed = _listed(settings.tags, stream, corpus)
    log.info(
        f"Learning to predict universal tags from {len(everything.forms):,} words, of which "
        f"{len(tags) - tags.count(BLANK):,} have a given tag"
    )
    sides = word_order.obeying(word_order.unknown_sides(), settings.word_order)
    order = word_order.for_tagger(sides)
    return Tagger.fit(networks, text, classes_of(stream), known, listed, order, holds_out)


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


def _listed(settings: config.Tags, stream: Stream, corpus: Corpus) -> dict[str, str]:
    if not settings.words:
        return {}
    path = str(settings.words)
    listed = word_list.read_word_list(path, settings.encoding, corpus.orthography.language)
    word_list.report(path, listed, set(stream.words), is_exhaustive=False)
    return listed
