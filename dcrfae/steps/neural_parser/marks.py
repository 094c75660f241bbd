"""Learns where punctuation attaches, by ranking the heads that UD allows a mark."""

from typing import NamedTuple

import numpy as np

from dcrfae.core.arrays import Array, Flags, Ints, offsets_of
from dcrfae.core.compiling import inner, kernel
from dcrfae.core.hashing import hashed, mixed, rows_of
from dcrfae.core.loglinear import Examples, LogLinear, Recipe
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.heads import UNKNOWN, prune, read_heads
from dcrfae.corpus.punctuation import attach
from dcrfae.corpus.relations import base

_RECIPE = Recipe(8, 0.12, 0.3)
_TRUST = 1.5  # the score that the head of the rule starts with
_MOST = 24  # heads that are tried on each side of a mark


class Trees(NamedTuple):
    """Whole trees, in which the `is_free` marks are leaves that the rule has attached."""

    corpus: Corpus
    heads: Ints
    relations: Array
    tags: Array
    is_mark: Flags
    is_free: Flags


def fit_marks(annotated: Corpus, is_mark: Flags) -> LogLinear | None:
    """Learn from the sentences in which every word has a head."""
    gold = read_heads(annotated)
    lacks_head = (gold == UNKNOWN) & ~is_mark
    lacks_head[~is_mark] |= prune(gold, annotated, ~is_mark) == UNKNOWN
    is_root = np.zeros(len(gold), bool)
    is_root[~is_mark] = prune(gold, annotated, ~is_mark) == 0
    whole = np.flatnonzero((annotated.count(lacks_head) == 0) & (annotated.count(is_root) == 1))
    corpus, words = annotated.select(whole), annotated.word_indices(whole)
    gold, is_mark = gold[words], is_mark[words]
    if not (is_mark & (gold > 0)).any():
        return None
    heads = attach(prune(gold, corpus, ~is_mark), corpus, is_mark)
    columns = np.array(corpus.relations, object), np.array(corpus.upos, object)
    marks, offsets, candidates, features, prior = _ranked(
        Trees(corpus, heads, *columns, is_mark, is_mark)
    )
    right = np.repeat((gold + corpus.per_word(corpus.offsets[:-1]) - 1)[marks], np.diff(offsets))
    is_known = np.repeat(gold[marks] > 0, np.diff(offsets))
    examples = Examples.of_candidates(features, offsets, (candidates == right) & is_known, prior)
    return LogLinear.fit(examples, _RECIPE)


def with_marks_placed(trees: Trees, model: LogLinear | None) -> Ints:
    """Give each free mark its best head, in turn. With no model, keep to the rule if possible."""
    if not trees.is_free.any():
        return trees.heads
    marks, offsets, candidates, features, scores = _ranked(trees)
    scores = scores + (model.scores(features)[:, 0] if model else 0)
    scores[trees.relations[candidates] == "goeswith"] = -1e9
    parents, firsts = _parents(trees), trees.corpus.per_word(trees.corpus.offsets[:-1])
    _choose(
        parents,
        np.arange(len(parents)),
        np.arange(len(parents)),
        marks,
        offsets,
        candidates,
        scores,
    )
    is_moved = trees.is_free & (parents >= 0)
    return np.where(is_moved, parents - firsts + 1, trees.heads)


def _parents(trees: Trees) -> Ints:
    """Return each word's head as an index. That of a root is −1, and that of a free mark −2."""
    parents = trees.heads + trees.corpus.per_word(trees.corpus.offsets[:-1]) - 1
    return np.select([trees.is_free, trees.heads == 0], [-2, -1], parents)


def _reach(parents: Ints, firsts: Ints) -> tuple[Ints, Ints]:
    """Find the farthest word to the left and to the right with which each word has an arc."""
    words = np.arange(len(parents))
    others = np.select([parents == -2, parents == -1], [words, firsts - 1], parents)
    lowest, highest = np.minimum(words, others), np.maximum(words, others)
    np.minimum.at(lowest, parents[parents >= 0], words[parents >= 0])
    np.maximum.at(highest, parents[parents >= 0], words[parents >= 0])
    return lowest, highest


def _ranked(trees: Trees) -> tuple[Ints, Ints, Ints, Ints, Array]:
    """List the marks, their candidates' offsets, the candidates, their features and their priors.

    Saved models depend on the features: they must not change.
    """
    corpus, is_mark, parents = trees.corpus, trees.is_mark, _parents(trees)
    firsts, ends = corpus.per_word(corpus.offsets[:-1]), corpus.per_word(corpus.offsets[1:])
    marks = np.flatnonzero(trees.is_free)
    found = np.full((len(marks), 2, _MOST), -1)
    _find_candidates(is_mark, parents, *_reach(parents, firsts), marks, firsts, ends, found)
    which, side, rank = np.nonzero(found >= 0)
    head, mark, by_rule = (
        found[which, side, rank],
        marks[which],
        (trees.heads + firsts - 1)[marks[which]],
    )
    outermost = ((found >= 0).sum(2) - 1)[which, side]

    first, last = np.arange(len(parents)), np.arange(len(parents))
    _spread(parents, first, last)
    forms, tags = hashed(corpus.types()), hashed(trees.tags)
    relations = hashed(map(base, trees.relations))
    words_before = offsets_of(~is_mark)

    def at(values: Ints, places: Ints) -> Ints:
        is_inside = (firsts[mark] <= places) & (places < ends[mark])
        return np.where(is_inside, values.take(places, mode="clip"), -1)

    form, relation, shown = forms[mark], relations[head], np.where(is_mark, forms, tags)
    is_within = (first[head] < mark) & (mark < last[head])
    edge = 2 * (words_before[mark] == words_before[firsts[mark]])
    edge += words_before[mark] == words_before[ends[mark]]
    across = np.where(parents[head] < 0, 2, (parents[head] < mark) != (head < mark))
    place = mixed(side, across, is_within, edge)
    other_edge = at(forms * is_mark, np.where(side, last[head] + 1, first[head] - 1))
    is_rule, distance = head == by_rule, np.log2(abs(head - mark)).astype(int)
    of_rule = mixed(relations[by_rule], by_rule < mark)
    features = rows_of(
        place,
        mixed(place, relation),
        mixed(is_rule, edge),
        mixed(is_rule, side, relation),
        mixed(side, np.minimum(rank, 2), np.minimum(outermost - rank, 2), edge),
        *(
            mixed(form, own)
            for own in (
                place,
                mixed(is_rule, edge),
                mixed(place, relation),
                mixed(place, tags[head]),
                mixed(place, of_rule),
                mixed(place, other_edge),
                mixed(place, at(shown, mark + 1)),
                mixed(place, at(shown, mark - 1)),
                mixed(place, at(forms, mark + 1)),
                mixed(side, distance),
                mixed(side, np.minimum(rank, 2), edge),
                mixed(side, is_within, relation, other_edge > 0),
                mixed(side, at(forms * is_mark, head + np.where(side, 1, -1))),
            )
        ),
    )
    offsets = offsets_of((found >= 0).sum((1, 2)))
    return marks, offsets, head, features, _TRUST * is_rule - 1e-3 * distance


@kernel()
def _spread(parents: Ints, first: Ints, last: Ints) -> None:
    """Widen each word's span to that of its subtree."""
    for word in range(len(parents)):
        ancestor = parents[word]
        while ancestor >= 0:
            first[ancestor], last[ancestor] = min(first[ancestor], word), max(last[ancestor], word)
            ancestor = parents[ancestor]


@inner
def _is_under(parents: Ints, word: int, ancestor: int) -> bool:
    while word >= 0 and word != ancestor:
        word = parents[word]
    return word == ancestor


@kernel()
def _find_candidates(
    is_mark: Flags,
    parents: Ints,
    lowest: Ints,
    highest: Ints,
    marks: Ints,
    firsts: Ints,
    ends: Ints,
    found: Ints,
) -> None:
    """The words between a mark and its head must hang from that head, with no arc over the mark."""
    for row, mark in enumerate(marks):
        for side in range(2):
            step, count, top = 2 * side - 1, 0, -2  # the lowest word above all that it has passed
            word = mark + step
            while firsts[mark] <= word < ends[mark] and count < _MOST:
                if not is_mark[word] and (top == -2 or _is_under(parents, top, word)):
                    found[row, side, count] = word
                    count += 1
                if lowest[word] < mark < highest[word]:
                    break
                if parents[word] != -2:
                    top = word if top == -2 else top
                    while not _is_under(parents, word, top):
                        top = parents[top]
                word += step


@inner
def _crosses(lowest: Ints, highest: Ints, start: int, end: int) -> bool:
    for word in range(start + 1, end):  # noqa: SIM110
        if lowest[word] < start or highest[word] > end:
            return True
    return False


@kernel()
def _choose(
    parents: Ints,
    lowest: Ints,
    highest: Ints,
    marks: Ints,
    offsets: Ints,
    candidates: Ints,
    scores: Array,
) -> None:
    """No two marks' arcs may cross. `lowest` and `highest` say how far those reach so far."""
    for row, mark in enumerate(marks):
        best = -1
        for place in range(offsets[row], offsets[row + 1]):
            head = candidates[place]
            is_better = best < 0 or scores[place] > scores[best]
            if is_better and not _crosses(lowest, highest, min(head, mark), max(head, mark)):
                best = place
        if best >= 0:
            head = parents[mark] = candidates[best]
            lowest[mark], highest[mark] = min(head, mark), max(head, mark)
            lowest[head], highest[head] = min(lowest[head], mark), max(highest[head], mark)
