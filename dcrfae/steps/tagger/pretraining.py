"""Trains the tagger's networks on many languages, by simulating users who know more or less.

An initial tagger does far better on the languages that it has learned from. So the refiner and the
parser see each language through the initial tagger that lacks it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from dcrfae.core.arrays import Array, Flags, Ints
from dcrfae.corpus.annotation import Annotation
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.reordering import invent, reorder
from dcrfae.corpus.sentences import BLANK, Sentence
from dcrfae.steps import word_order
from dcrfae.steps.descent import pretrain
from dcrfae.steps.tagger import evidence, pretrained_layer, tagger
from dcrfae.steps.tagger.evidence import NO_TAG, Supervision, TagPosteriors
from dcrfae.steps.tagger.fitting import classes_of
from dcrfae.steps.tagger.networks import INITIAL_TAGGERS, Networks
from dcrfae.steps.tagger.statistics import CorpusStatistics, Words
from dcrfae.steps.tagger.step import marks_in, punctuation_of, words_of
from dcrfae.steps.tagger.vectors import encode, encoder_named
from dcrfae.word_classes.clustering.stream import Stream
from dcrfae.word_classes.text import Text

# The texts that are cut from a treebank: their words, and whether they are reordered.
_SIZES = [(25_000, False), (12_000, True), (3000, False), (800, False)]
_AMPLE = 6000  # words; a shorter text has one user and not two, and is drawn less often
_SPOKEN = 0.2  # the share of texts that lose their punctuation and capitals
_GOLD = 0.12  # the share of users whose text has all its tags and FEATS
_STRETCHES, _STRETCH = 24, 32  # of words, in a batch of an initial tagger
_REFINED = 800  # words of each user's text, in each round
_UNLISTED = ("INTJ", "PUNCT", "SYM", "X")


class Example(NamedTuple):
    """For the parser: a user's sentences that had no tags, with the tagger's output."""

    text: Text
    sides: Array
    told: Array  # those of them that the user has stated
    feats: list[str]  # the right ones


class _Language(NamedTuple):
    fold: int
    text: Text
    statistics: CorpusStatistics
    words: Words
    tags: Tensor
    feats: Array
    sides: Array


class _User(NamedTuple):
    language: _Language
    told: Array
    initial: Tensor
    known: Tensor
    given: Supervision


@torch.no_grad()
def learn_tagger(
    treebanks: list[list[Sentence]], steps: int, seed: int
) -> tuple[Networks, list[Example]]:
    random, networks = Random(seed), Networks()
    languages = [
        _language(number % INITIAL_TAGGERS, treebank, *size, random)
        for number, treebank in enumerate(treebanks)
        for size in _sizes(sum(len(sentence.rows) for sentence in treebank))
    ]
    described = [own.statistics.described(own.words).half() for own in languages]
    for fold, initial_tagger in enumerate(networks.initial_taggers):
        pairs = [pair for pair in zip(languages, described, strict=True) if pair[0].fold != fold]
        pretrain(
            initial_tagger,
            _initial_losses(initial_tagger, pairs, random),
            steps,
            0.005,
            "initial tagger",
        )
    ample = [own for own in languages if len(own.tags) >= _AMPLE]
    users = [_user(own, networks, random) for own in languages + ample]
    examples: list[tuple[Tensor, Tensor, Tensor]] = []
    for rounds in range(2):  # the second time, it also sees what its own posteriors lead to
        examples += [_refiner_inputs(user, networks, rounds) for user in users]
        losses = _refiner_losses(networks, *map(torch.cat, zip(*examples, strict=True)))
        pretrain(networks.refiner, losses, steps * (1 + 3 * rounds), 0.006, "refiner")
    return networks, [_example(user, networks, random) for user in users]


def learn_layer(treebanks: list[list[Sentence]], most_words: int, device: str) -> Tensor:
    """Learn the linear layer from a pretrained encoder's vectors to tags."""
    vectors, tags = [], []
    for treebank in treebanks:
        words = sum(len(sentence.rows) for sentence in treebank)
        corpus = Corpus.of(treebank[:: max(words // most_words, 1)])
        marks = punctuation_of(corpus, marks_in(corpus, corpus.upos))
        text = words_of(corpus, marks)
        own = encode(text, encoder_named(pretrained_layer.TAUGHT_ENCODER, device))
        mean, spread = pretrained_layer.scale_of(own)
        vectors.append((own - mean) / spread)
        tags.append(torch.from_numpy(tagger.numbered(corpus.upos)[~marks]))
    is_known = torch.cat(tags) != NO_TAG
    return pretrained_layer.regression(
        torch.cat(vectors)[is_known], torch.cat(tags)[is_known], 0, decay=300
    )


def commonest(words: list[str], tags: list[str], count: int) -> dict[str, list[str]]:
    """List each tag's commonest words."""
    counts = defaultdict[str, Counter[str]](Counter)
    for word, tag in zip(words, tags, strict=True):
        if tag not in _UNLISTED:
            counts[tag][word] += 1
    return {tag: [word for word, _ in own.most_common(count)] for tag, own in counts.items()}


def _sizes(words: int) -> list[tuple[int, bool]]:
    """A small treebank gives each of its texts only once."""
    return list(dict.fromkeys((min(size, words), is_reordered) for size, is_reordered in _SIZES))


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
    marks = punctuation_of(corpus, marks_in(corpus, corpus.upos))
    annotation, feats = Annotation.of(corpus, ~marks), np.array(corpus.feats, object)[~marks]
    if random.random() < _SPOKEN:
        spoken = np.array(corpus.types(), object)
        words_of_each = (spoken[span][~marks[span]].tolist() for span in corpus.spans())
        corpus = Corpus.from_lists(filter(None, words_of_each))
        marks = np.zeros(len(corpus.forms), bool)
    text = words_of(corpus, marks)
    statistics, words = CorpusStatistics.of(text, classes_of(Stream.of(corpus)), [])
    tags = torch.from_numpy(tagger.numbered(annotation.tags.tolist()))
    sides = word_order.sides_in(text, annotation.heads, annotation.relations.tolist())
    text = replace(text, annotation=annotation)
    return _Language(fold, text, statistics, words, tags, feats, sides)


def _told(sides: Array, random: Random) -> Array:
    """Draw what a user might give as `word_order`: nothing, or some of its parts."""
    parts = random.choice([[], [], [0, 1], [0, 1], [0, 1, 2], random.sample(range(3), 1)])
    names = word_order.described(sides)
    return word_order.obeying(word_order.unknown_sides(), [names[part] for part in parts])


def _initial_losses(
    initial_tagger: nn.Module, languages: list[tuple[_Language, Tensor]], random: Random
) -> Iterator[Tensor]:
    orders = [
        [word_order.for_tagger(_told(own.sides, random)) for _ in range(20)] for own, _ in languages
    ]
    choices = [*zip(languages, orders, strict=True)]
    weights = [min(len(own.tags), _AMPLE) for own, _ in languages]
    while True:
        parts = []
        for (own, described), order in random.choices(choices, weights, k=_STRETCHES):
            first = random.randrange(len(own.tags) - _STRETCH)
            span, shift = slice(first, first + _STRETCH), 0.1 * torch.randn(described.shape[1])
            sides = torch.tensor(random.choice(order)).expand(_STRETCH, -1)
            parts.append((described[span] + shift, sides, own.words.apart[span], own.tags[span]))
        *inputs, tags = map(torch.cat, zip(*parts, strict=True))
        yield cross_entropy(initial_tagger(*inputs, p=0.35), tags, ignore_index=NO_TAG)


def _user(language: _Language, networks: Networks, random: Random) -> _User:
    _, text, statistics, words, tags, _, sides = language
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
    told, initial_taggers = _told(sides, random), [networks.initial_taggers[language.fold]]
    initial = tagger.initial_probabilities(
        initial_taggers, statistics, words, word_order.for_tagger(told)
    )
    given = Supervision.of(words, known, tagger.pooled_list(statistics, listed))
    return _User(language, told, initial, known, given)


def _refiner_inputs(user: _User, networks: Networks, rounds: int) -> tuple[Tensor, Tensor, Tensor]:
    language, _, initial, known, given = user
    words, probabilities = language.words, evidence.with_known(initial, known)
    posteriors, own = TagPosteriors.of(words, probabilities, given)
    if rounds and given.is_any:
        probabilities = tagger.refined_once(
            networks, words, initial, probabilities, given, posteriors, own
        )
        probabilities = evidence.with_known(probabilities, known)
        posteriors, own = TagPosteriors.of(words, probabilities, given)
    open_ = ((known == NO_TAG) & (language.tags != NO_TAG)).nonzero()[:, 0]
    chosen = open_[torch.randperm(len(open_))[: _REFINED * min(len(known), _AMPLE) // _AMPLE]]
    context = evidence.in_context(words, probabilities, given, posteriors)
    found, counts = evidence.gather(words, chosen, initial, context, own, given, posteriors)
    return found.half(), counts, language.tags[chosen]


def _refiner_losses(
    networks: Networks, found: Tensor, counts: Tensor, tags: Tensor
) -> Iterator[Tensor]:
    while True:
        chosen = torch.randint(len(tags), (256,))
        yield cross_entropy(networks.refiner(found[chosen].float(), counts[chosen]), tags[chosen])


def _example(user: _User, networks: Networks, random: Random) -> Example:
    language, told, initial, known, given = user
    text, words, is_known = language.text, language.words, (known != NO_TAG).numpy()
    sentences = np.flatnonzero((text.count(is_known) == 0) & (text.lengths > 0))
    wanted = text.word_indices(sentences)
    places = torch.from_numpy(wanted)
    probabilities = tagger.refine(networks, words, initial, known, given, places)[1]
    output = tagger.as_output(probabilities, words.surface[places], given)
    if random.random() < _GOLD:
        tagger.make_certain(output, language.tags.numpy()[wanted])
        text = replace(text, feats=language.feats)
    elif is_known.any() and random.random() < 0.8:  # some users annotate no FEATS
        tags = known.numpy().copy()
        tags[wanted] = probabilities.argmax(1).numpy()
        text = replace(text, feats=_looked_up(text.types(), tags, language.feats, is_known))
    text = tagger.with_tagger_output(text.select(sentences), output)
    return Example(text, language.sides, told, language.feats[wanted].tolist())


def _looked_up(words: list[str], tags: Ints, feats: Array, is_known: Flags) -> Array:
    """Guess each word's FEATS from the known words that have its tag and its longest ending."""
    keys = [
        [(tag, word[-length:] if length else "") for length in (20, 3, 2, 1, 0)]
        for word, tag in zip(words, tags.tolist(), strict=True)
    ]
    seen = defaultdict[tuple[int, str], Counter[str]](Counter)
    for word in np.flatnonzero(is_known):
        for key in keys[word]:
            seen[key][feats[word]] += 1
    best = {key: counts.most_common(1)[0][0] for key, counts in seen.items()}
    return np.array([next((best[k] for k in own if k in best), BLANK) for own in keys], object)
