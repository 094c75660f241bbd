"""Chooses a tree's relations by their scores, within the rules of Universal Dependencies."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from dcrfae.core.arrays import Array, Flags, Ints, Ragged
from dcrfae.corpus.relations import base, suitable_tags, universal_dependencies
from dcrfae.steps.parsing.relations import RelationSet

_GIVEN = 1e6  # outweighs any score
_EXTERNAL_TAG = re.compile(r"(?:^|\|)ExtPos=(\w+)")


def external_tag(tag: str, feats: str) -> str:
    """The first word of a fixed expression takes the relations that suit its `ExtPos`."""
    found = _EXTERNAL_TAG.search(feats)
    return found[1] if found else tag


def external_tags(tags: Array, feats: Array) -> Array:
    is_any = any(map(_EXTERNAL_TAG.search, set(feats)))
    return np.array(list(map(external_tag, tags, feats)), object) if is_any else tags


def tags_for_tree(sentences: Ragged, heads: Ints, given: Array, tags: Sequence[str]) -> Flags:
    """Say which tags UD allows each word, given its own relation and those of its dependents."""
    suits = suitable_tags(given.tolist(), tags)
    parents = sentences.per_word(sentences.offsets[:-1]) + heads - 1
    for name, listed in universal_dependencies()["never_head_tags"].items():
        has_it = np.array([base(own) == name for own in given], bool) & (heads > 0)
        suits[np.ix_(parents[has_it], np.isin(tags, listed))] = False
    return suits


def label(
    scores: Array, sentences: Ragged, heads: Ints, tags: Array, relations: RelationSet, given: Array
) -> Array:
    """Choose relations that suit those `given`, from log-probabilities `[words, relations]`."""
    names, rules = relations.names, relations.rules
    is_open = np.where(
        (heads == 0)[:, None],
        np.isin(names, relations.of_roots),
        np.isin(names, relations.of_others),
    )
    scores = np.where(is_open, scores, -np.inf)
    if rules:
        scores = _within_rules(scores, sentences, heads, tags, relations, given)
    return np.asarray(np.array(names, object)[scores.argmax(1)])


def _within_rules(
    scores: Array, sentences: Ragged, heads: Ints, tags: Array, relations: RelationSet, given: Array
) -> Array:
    """Where two words' relations break a rule together, the one that loses less yields."""
    names, rules = relations.names, relations.rules
    words, bases = np.arange(len(heads)), np.array([base(name) for name in names])
    parents = np.where(heads > 0, sentences.per_word(sentences.offsets[:-1]) + heads - 1, words)
    scores[~_suits(tags, tags[parents], parents < words, bases, rules)] = -np.inf
    is_inner = np.array([not name.endswith(":outer") for name in names])
    for name in set(given):
        scores[np.ix_(given == name, bases == base(name))] = _GIVEN
        if not name.endswith(":outer"):
            scores[np.ix_(given == name, (bases == base(name)) & is_inner)] += 1
    while True:
        best = scores.argmax(1)
        first, second = _conflicts(best, parents, tags, bases, is_inner, rules)
        losses = [_loss(scores[each], bases) for each in (first, second)]
        yielding = np.where(losses[0] <= losses[1], first, second)[np.minimum(*losses) < _GIVEN / 2]
        if not len(yielding):
            return scores
        scores[yielding] = np.where(bases[best[yielding], None] == bases, -np.inf, scores[yielding])


def _loss(scores: Array, bases: Array) -> Array:
    """Return the cost of giving up the best relation, with all its subtypes."""
    is_same = bases[scores.argmax(1), None] == bases
    return np.asarray(scores.max(1) - np.where(is_same, -np.inf, scores).max(1))


def _suits(tags: Array, head_tags: Array, is_after: Flags, bases: Array, rules: Any) -> Flags:
    """Flag the `[words, relations]` that pass the rules which look at one arc."""
    suits = np.ones((len(tags), len(bases)), bool)
    for name, listed in rules["only_tags"].items():
        suits[np.ix_(~np.isin(tags, listed), bases == name)] = False
    for name, listed in rules["never_tags"].items():
        suits[np.ix_(np.isin(tags, listed), bases == name)] = False
    for name, listed in rules["never_head_tags"].items():
        suits[np.ix_(np.isin(head_tags, listed), bases == name)] = False
    suits[np.ix_(~is_after, np.isin(bases, rules["after_head"]))] = False
    return suits


def _conflicts(
    best: Ints, parents: Ints, tags: Array, bases: Array, is_inner: Flags, rules: Any
) -> tuple[Ints, Ints]:
    """Return the pairs of words whose relations cannot both stand."""

    def has(listed: str | list[str]) -> Flags:
        return np.isin(bases, listed)[best]

    is_nominal = np.isin(tags, rules["nominal_tags"]) & has(rules["nominal_relations"])
    is_refused = has("obl") & is_nominal[parents]
    for name, listed in rules["only_dependents"].items():
        is_refused |= has(name)[parents] & ~has(listed)
    firsts = [np.flatnonzero(is_refused)]
    seconds = [parents[firsts[0]]]
    for group in rules["single"]:
        members = np.flatnonzero(has(group) & is_inner[best])
        members = members[np.argsort(parents[members], kind="stable")]
        are_siblings = parents[members[:-1]] == parents[members[1:]]
        firsts.append(members[:-1][are_siblings])
        seconds.append(members[1:][are_siblings])
    return np.concatenate(firsts), np.concatenate(seconds)
