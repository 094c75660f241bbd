"""All that one parser, or several together, can say of a corpus."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dcrfae.classes.classifier import Classified, has_untagged_word
from dcrfae.classes.relations import in_ud_case
from dcrfae.classes.text import Text
from dcrfae.classes.universal import PUNCT
from dcrfae.core.arrays import Array, Flags, Ints
from dcrfae.core.errors import InputError
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.given import SetAside, given_trees, without_guesses
from dcrfae.corpus.heads import UNKNOWN, given_heads, prune
from dcrfae.corpus.punctuation import attach
from dcrfae.corpus.sentences import BLANK, DEPREL, HEAD, UPOS
from dcrfae.models.base import Model
from dcrfae.models.ensemble import vote
from dcrfae.pipeline import keeping
from dcrfae.pipeline.kept_marks import with_marks
from dcrfae.pipeline.pipeline import Pipeline


class Parsed(NamedTuple):
    """By word, punctuation included."""

    heads: Ints
    relations: list[str]
    tags: list[str] | None  # None unless the parser can predict them
    confidence: Array  # NaN for punctuation, and where it was not asked for
    guessed: dict[int, Flags]  # for each column that is filled in, the cells that were not given
    unseen: Counter[str]  # see `Classified`


def annotate(
    members: Mapping[str, Pipeline],
    corpus: Corpus,
    keep: bool = False,
    confidence: bool = False,
    set_aside: SetAside | None = None,
    keeps_tags: bool | None = None,
) -> Parsed:
    """Several members vote on each tree, and the first that has relations labels it.

    `keep` keeps what the user has given. `set_aside` collects the placeholders that it finds.
    `keeps_tags` keeps the given tags alone, and by default does so if some word has none.
    """
    models, blanks = [member.model for member in members.values()], [BLANK] * len(corpus.forms)
    first = labelling_member(list(members.values()))
    classifier = list(members.values())[first].classifier
    if keep:
        corpus = given_trees(corpus, found=set_aside)
    else:
        corpus = replace(corpus, heads=blanks, relations=blanks)
    typed = np.array(corpus.relations, object)
    if keep and not (models[first].has_relations and not models[first].follows_guidelines):
        corpus = replace(corpus, relations=in_ud_case(corpus.relations))
    keeps_tags = keep or (has_untagged_word(corpus) if keeps_tags is None else keeps_tags)
    each = _classified(members, corpus, keep, keeps_tags)
    text, punctuation = each[first].text, each[first].punctuation
    for model, own in zip(models, each, strict=True):
        model.remember(own.text)
    texts, given = [own.text for own in each], np.full(len(blanks), UNKNOWN)
    if keep:
        given = given_heads(corpus)
        universal = np.array(classifier.inventory.universal)[text.classes]
        constraints = keeping.Constraints(corpus, given, punctuation, universal, models[first])
        heads, sureness = _decode_within(constraints, models, texts, confidence)
        heads = with_marks(attach(heads, corpus, punctuation), given, corpus, punctuation)
    else:
        heads, sureness = _decode(models, texts, confidence)
        heads = attach(heads, corpus, punctuation)

    of_all = np.full(len(heads), np.nan)
    if confidence:
        of_all[~punctuation] = np.where(given[~punctuation] == UNKNOWN, sureness, 1)
    relations, tags = _labels(models[first], each[first], corpus, heads, bool(classifier.tagger))
    guessed = {HEAD: np.array(corpus.heads, object) == BLANK, DEPREL: typed == BLANK}
    if tags is not None:
        keeps_tags |= classifier.reads_tags
        own_tags = np.array(without_guesses(corpus, [UPOS]).upos if keeps_tags else blanks, object)
        guessed[UPOS] = own_tags == BLANK
        tags = np.where(guessed[UPOS], tags, own_tags)
    relations = np.where(guessed[DEPREL], relations, typed)
    listed = None if tags is None else tags.tolist()
    return Parsed(heads, relations.tolist(), listed, of_all, guessed, each[0].unseen)


def labelling_member(members: Sequence[Pipeline]) -> int:
    """Return the place of the member that gives the relations and the tags."""
    return next((place for place, own in enumerate(members) if own.model.has_relations), 0)


def _classified(
    members: Mapping[str, Pipeline], corpus: Corpus, keep: bool, keeps_tags: bool
) -> list[Classified]:
    names = list(members)
    each = [own.classifier.classify(corpus, None, keep, keeps_tags) for own in members.values()]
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


def _decode_within(
    constraints: keeping.Constraints,
    models: Sequence[Model],
    texts: Sequence[Text],
    confidence: bool,
) -> tuple[Ints, Array]:
    text, decoding = texts[0], min(models, key=lambda model: model.decoding.projective).decoding
    heads, sureness = np.zeros(len(text.classes), np.int64), np.zeros(len(text.classes))
    confidence, waiting = confidence or bool(constraints.rivals), np.arange(len(text))
    while len(waiting):
        for group in constraints.groups(text, waiting, decoding):
            parts, words = (
                [keeping.part_of(own, *group) for own in texts],
                text.word_indices(group[0]),
            )
            heads[words], sureness[words] = _decode(models, parts, confidence)
        waiting = constraints.separate_rivals(text, heads, sureness)
    return heads, sureness


def _labels(
    model: Model, classified: Classified, corpus: Corpus, heads: Ints, has_tagger: bool
) -> tuple[Array, Array | None]:
    """Return relations that suit those of the corpus, and tags if they are predicted."""
    text, punctuation = classified.text, classified.punctuation
    pairs = zip(heads.tolist(), punctuation.tolist(), strict=True)
    relations = np.array([model.plain_relation(*pair) for pair in pairs], dtype=object)
    tags = np.full(len(heads), PUNCT, dtype=object) if has_tagger else None
    if model.has_relations and len(text.classes):
        among_words = prune(heads, corpus, ~punctuation)
        given, feats = (np.array(c, object)[~punctuation] for c in (corpus.relations, corpus.feats))
        found, of_words = model.labels(text, among_words, given, feats)
        is_right = (among_words == 0) == (heads[~punctuation] == 0)  # not so under a root mark
        relations[np.flatnonzero(~punctuation)[is_right]] = found[is_right]
        if tags is not None:
            tags[~punctuation] = of_words
    return relations, tags
