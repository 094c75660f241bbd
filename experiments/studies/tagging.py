"""Trains the tagger's networks on many languages, by playing users who know more or less.

A guesser does far better on the languages that it has learned from. So the judge and the parser see
each language through the guesser that lacks it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from omegaconf import DictConfig
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from dcrfae.classes.induction.stream import Stream
from dcrfae.classes.tagging import clues, probe, tagger
from dcrfae.classes.tagging.clues import NO_TAG, Beliefs, Given
from dcrfae.classes.tagging.networks import GUESSERS, Networks
from dcrfae.classes.tagging.survey import Survey, Words
from dcrfae.classes.tagging.vectors import encode, encoder_named
from dcrfae.classes.text import Text
from dcrfae.classes.universal import UniversalMap
from dcrfae.core.arrays import Array
from dcrfae.corpus.annotation import Annotation
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.sentences import Sentence
from dcrfae.models.universal import from_words, word_order
from studies.descent import descend
from studies.reordering import invent, reorder

_SIZES = [(25_000, False), (10_000, False), (20_000, True), (10_000, True)]  # and if reordered
_USERS = 2  # of each text
_STRETCHES, _STRETCH = 24, 32  # of words, in a batch of a guesser
_JUDGED = 800  # words of each user's text, in each round
_UNLISTED = ("INTJ", "PUNCT", "SYM", "X")


class Lesson(NamedTuple):
    """For the parser: a user's sentences that had no tags, with the tagger's guesses."""

    text: Text
    sides: Array
    told: Array  # those of them that the user has stated


class _Language(NamedTuple):
    fold: int
    text: Text
    survey: Survey
    words: Words
    tags: Tensor
    sides: Array


class _User(NamedTuple):
    language: _Language
    told: Array
    guessed: Tensor
    known: Tensor
    given: Given


@torch.no_grad()
def learn_tagger(
    treebanks: list[list[Sentence]], settings: DictConfig
) -> tuple[Networks, list[Lesson]]:
    random, networks = Random(settings.seed), Networks()
    languages = [
        _language(number % GUESSERS, treebank, *size, random)
        for number, treebank in enumerate(treebanks)
        for size in _SIZES
    ]
    described = [own.survey.described(own.words).half() for own in languages]
    for fold, guesser in enumerate(networks.guessers):
        pairs = [pair for pair in zip(languages, described, strict=True) if pair[0].fold != fold]
        descend(guesser, _guesses(guesser, pairs, random), settings.tagger_steps, 0.005, "guesser")
    users = [_user(own, networks, random) for own in languages * _USERS]
    examples: list[tuple[Tensor, Tensor, Tensor]] = []
    for rounds in range(2):  # the second time, it also sees what its own beliefs lead to
        examples += [_examples(user, networks, rounds) for user in users]
        losses = _judgements(networks, *map(torch.cat, zip(*examples, strict=True)))
        descend(networks.judge, losses, settings.tagger_steps * (1 + 3 * rounds), 0.006, "judge")
    return networks, [_lesson(user, networks) for user in users]


def learn_layer(treebanks: list[list[Sentence]], settings: DictConfig) -> Tensor:
    """From a pretrained encoder's vectors to tags."""
    vectors, tags = [], []
    for treebank in treebanks:
        words = sum(len(sentence.rows) for sentence in treebank)
        corpus = Corpus.of(treebank[:: max(words // settings.encoder_words, 1)])
        bare = from_words.without_tagger(corpus, UniversalMap.load(None), corpus.upos)
        text, marks, _ = bare.classify(corpus)
        own = encode(text, encoder_named(probe.TAUGHT_ENCODER, settings.device))
        mean, spread = probe.scale_of(own)
        vectors.append((own - mean) / spread)
        tags.append(torch.from_numpy(tagger.numbered(corpus.upos)[~marks]))
    is_known = torch.cat(tags) != NO_TAG
    return probe.regression(torch.cat(vectors)[is_known], torch.cat(tags)[is_known], 0, decay=300)


def commonest(words: list[str], tags: list[str], count: int) -> dict[str, list[str]]:
    """Each tag's commonest words."""
    counts = defaultdict[str, Counter[str]](Counter)
    for word, tag in zip(words, tags, strict=True):
        if tag not in _UNLISTED:
            counts[tag][word] += 1
    return {tag: [word for word, _ in own.most_common(count)] for tag, own in counts.items()}


def _language(
    fold: int, treebank: list[Sentence], size: int, is_reordered: bool, random: Random
) -> _Language:
    count = size * len(treebank) // sum(len(sentence.rows) for sentence in treebank)
    first = random.randrange(max(len(treebank) - count, 1))
    sentences = treebank[first : first + count]
    if is_reordered:
        invented = invent(random)
        sentences = [reorder(sentence, invented, random) for sentence in sentences]
    corpus = Corpus.of(sentences)
    bare = from_words.without_tagger(corpus, UniversalMap.load(None), corpus.upos)
    text, marks, _ = bare.classify(corpus)
    annotation = Annotation.of(corpus, ~marks)
    survey, words = Survey.of(text, from_words.classes_of(Stream.of(corpus)), [])
    tags = torch.from_numpy(tagger.numbered(annotation.tags.tolist()))
    sides = word_order.sides_in(text, annotation.heads, annotation.relations.tolist())
    return _Language(fold, replace(text, annotation=annotation), survey, words, tags, sides)


def _told(sides: Array, random: Random) -> Array:
    """As `word_order` would give them: nothing, the clause and adpositions, or any of its parts."""
    parts = random.choice([[], [], [0, 1], [0, 1], [0, 1, 2], random.sample(range(3), 1)])
    names = word_order.described(sides)
    return word_order.obeying(word_order.unknown_sides(), [names[part] for part in parts])


def _guesses(
    guesser: nn.Module, languages: list[tuple[_Language, Tensor]], random: Random
) -> Iterator[Tensor]:
    orders = [
        [word_order.for_tagger(_told(own.sides, random)) for _ in range(20)] for own, _ in languages
    ]
    while True:
        parts = []
        for (own, described), order in random.choices(
            [*zip(languages, orders, strict=True)], k=_STRETCHES
        ):
            first = random.randrange(len(own.tags) - _STRETCH)
            span, shift = slice(first, first + _STRETCH), 0.1 * torch.randn(described.shape[1])
            sides = torch.tensor(random.choice(order)).expand(_STRETCH, -1)
            parts.append((described[span] + shift, sides, own.words.apart[span], own.tags[span]))
        *inputs, tags = map(torch.cat, zip(*parts, strict=True))
        yield cross_entropy(guesser(*inputs, p=0.35), tags, ignore_index=NO_TAG)


def _user(language: _Language, networks: Networks, random: Random) -> _User:
    _, text, survey, words, tags, sides = language
    known, has_tags, listed = torch.full_like(tags, NO_TAG), random.random() < 0.45, {}
    if has_tags:
        count = min(int(80 * 60 ** random.random()), len(tags) // 2)
        first = random.randrange(len(tags) - count)
        known[first : first + count] = tags[first : first + count]
    if random.random() < (0.2 if has_tags else 0.4):
        assert text.annotation is not None
        examples = commonest(
            text.types(), text.annotation.tags.tolist(), random.choice([3, 10, 10, 20])
        )
        is_short = random.random() < 0.3  # many users list only some of the tags
        kept = [tag for tag in examples if not is_short or random.random() < 0.6]
        ranked = [(rank, tag, word) for tag in kept for rank, word in enumerate(examples[tag])]
        listed = {word: tag for _, tag, word in sorted(ranked, reverse=True)}
    told, guessers = _told(sides, random), [networks.guessers[language.fold]]
    guessed = tagger.first_guess(guessers, survey, words, word_order.for_tagger(told))
    given = Given.of(words, known, tagger.pooled_list(survey, listed))
    return _User(language, told, guessed, known, given)


def _examples(user: _User, networks: Networks, rounds: int) -> tuple[Tensor, Tensor, Tensor]:
    language, _, guessed, known, given = user
    words, believed = language.words, clues.with_known(guessed, known)
    beliefs, own = Beliefs.of(words, believed, given)
    if rounds and given.is_any:
        believed = tagger.judged(networks, words, guessed, believed, given, beliefs, own)
        believed = clues.with_known(believed, known)
        beliefs, own = Beliefs.of(words, believed, given)
    open_ = ((known == NO_TAG) & (language.tags != NO_TAG)).nonzero()[:, 0]
    chosen = open_[torch.randperm(len(open_))[:_JUDGED]]
    context = clues.in_context(words, believed, given, beliefs)
    found, amounts = clues.gather(words, chosen, guessed, context, own, given, beliefs)
    return found.half(), amounts, language.tags[chosen]


def _judgements(
    networks: Networks, found: Tensor, amounts: Tensor, tags: Tensor
) -> Iterator[Tensor]:
    while True:
        chosen = torch.randint(len(tags), (256,))
        yield cross_entropy(networks.judge(found[chosen].float(), amounts[chosen]), tags[chosen])


def _lesson(user: _User, networks: Networks) -> Lesson:
    language, told, guessed, known, given = user
    text, words = language.text, language.words
    sentences = np.flatnonzero((text.count((known != NO_TAG).numpy()) == 0) & (text.lengths > 0))
    wanted = torch.from_numpy(text.word_indices(sentences))
    believed = tagger.settle(networks, words, guessed, known, given, wanted)[1]
    guesses = tagger.as_guesses(believed, words.looks[wanted], given)
    return Lesson(tagger.with_guesses(text.select(sentences), guesses), language.sides, told)
