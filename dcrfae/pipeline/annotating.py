"""All that one parser, or several together, can say of a corpus."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from dcrfae.classes.classifier import Classified
from dcrfae.classes.text import Text
from dcrfae.classes.universal import PUNCT
from dcrfae.core.arrays import Array, Flags, Ints
from dcrfae.core.errors import InputError
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.heads import UNKNOWN, given_heads, prune
from dcrfae.corpus.punctuation import attach
from dcrfae.corpus.sentences import BLANK
from dcrfae.models.base import Model
from dcrfae.models.ensemble import vote
from dcrfae.pipeline import keeping
from dcrfae.pipeline.pipeline import Pipeline


class Parsed(NamedTuple):
    """By word, punctuation included."""

    heads: Ints
    relations: list[str]
    tags: list[str] | None  # universal; None unless they are predicted
    confidence: Array  # NaN for punctuation, and where it was not asked for
    punctuation: Flags
    unseen: Counter[str]  # see `Classified`


def annotate(
    members: Mapping[str, Pipeline], corpus: Corpus, keep: bool = False, confidence: bool = False
) -> Parsed:
    """Several members vote on each tree, and the first that has relations labels it."""
    each = _classified(members, corpus, keep)
    text, punctuation, unseen = each[0]
    models = [member.model for member in members.values()]
    for model, own in zip(models, each, strict=True):
        model.remember(own.text)
    given = given_heads(corpus) if keep else np.full(len(punctuation), UNKNOWN)
    if keep:
        heads, sureness = np.zeros(len(text.classes), np.int64), np.zeros(len(text.classes))
        decoding = min(models, key=lambda model: model.decoding.projective).decoding
        for group in keeping.groups(text, given, corpus, punctuation, decoding):
            texts, words = (
                [keeping.part_of(c.text, *group) for c in each],
                text.word_indices(group[0]),
            )
            heads[words], sureness[words] = _decode(models, texts, confidence)
    else:
        heads, sureness = _decode(models, [own.text for own in each], confidence)
    heads = keeping.with_marks(attach(heads, corpus, punctuation), given, corpus, punctuation)

    of_all = np.full(len(heads), np.nan)
    if confidence:
        of_all[~punctuation] = np.where(given[~punctuation] == UNKNOWN, sureness, 1)
    written = np.array(corpus.relations if keep else [BLANK] * len(heads), dtype=object)
    relations, tags = _labels(models, each, corpus, heads, written)
    return Parsed(heads, relations, tags, of_all, punctuation, unseen)


def _classified(members: Mapping[str, Pipeline], corpus: Corpus, keep: bool) -> list[Classified]:
    names = list(members)
    each = [own.classifier.classify(corpus, keep=keep) for own in members.values()]
    for name, other in zip(names[1:], each[1:], strict=True):
        differs = other.punctuation != each[0].punctuation
        if differs.any():
            word = int(differs.argmax())
            raise InputError(
                f"{corpus.place(word)}: only one of {names[0]} and {name} takes "
                f"'{corpus.forms[word]}' for punctuation, so they cannot vote together"
            )
    return each


def _decode(models: Sequence[Model], texts: Sequence[Text], confidence: bool) -> tuple[Ints, Array]:
    if len(models) > 1:
        heads, posteriors = vote(list(zip(models, texts, strict=True)))
        return heads, np.mean([model.calibrated(posteriors) for model in models], 0)
    (model,), (text,) = models, texts
    runs = model.parse(text)
    if not confidence:
        return runs[0], np.full(runs.shape[1], np.nan)
    return runs[0], model.calibrated(model.confidence(text, runs)[0])


def _labels(
    models: Sequence[Model], each: Sequence[Classified], corpus: Corpus, heads: Ints, given: Array
) -> tuple[list[str], list[str] | None]:
    """Relations, and tags if they are predicted."""
    first = next((n for n, model in enumerate(models) if model.has_relations), 0)
    model, (text, punctuation, _) = models[first], each[first]
    pairs = zip(heads.tolist(), punctuation.tolist(), strict=True)
    relations = np.array([model.plain_relation(*pair) for pair in pairs], dtype=object)
    tags = None if text.guesses is None else np.full(len(heads), PUNCT, dtype=object)
    if model.has_relations and len(text.classes):
        among_words = prune(heads, corpus, ~punctuation)
        found, of_words = model.labels(text, among_words, given[~punctuation])
        is_right = (among_words == 0) == (heads[~punctuation] == 0)  # not so under a root mark
        relations[np.flatnonzero(~punctuation)[is_right]] = found[is_right]
        if tags is not None:
            tags[~punctuation] = of_words
    relations = np.where(given == BLANK, relations, given)
    return relations.tolist(), None if tags is None else tags.tolist()
