"""`keep=true`: which arcs a tree may have, given the cells that its sentence already has."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
import torch

from dcrfae.core.arrays import Array, Flags, Ints
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.heads import UNKNOWN, prune
from dcrfae.corpus.relations import base, is_universal, universal_dependencies
from dcrfae.corpus.sentences import BLANK
from dcrfae.parts.batch import by_length
from dcrfae.parts.decoding import Decoding, Scores
from dcrfae.steps.parsing.relations import RelationSet
from dcrfae.word_classes.text import Text

# What an arc costs. No number of the lesser faults in one sentence outweighs a greater one.
_UNLIKELY = 1.0  # UD allows it only with a rare relation
_INVALID = 2.0**17
_NOT_AS_GIVEN = 2.0**34


class Constraints:
    """Costs of the arcs between words, by sentence. A parse is among the trees that cost least."""

    def __init__(
        self,
        corpus: Corpus,
        heads: Ints,
        punctuation: Flags,
        tags: Array,
        relations: RelationSet | None,
    ) -> None:
        """`heads` are the given ones. `tags` leave out punctuation, and may be guesses."""
        self.relations, self.costs = relations, dict[int, Array]()
        self.rivals: dict[int, list[tuple[int, int]]] = {}  # words that cannot share a head
        names = np.array(corpus.relations, object)
        of_words, starts = prune(heads, corpus, ~punctuation), np.cumsum(~punctuation)
        is_given = (heads != UNKNOWN) | (names != BLANK)
        for number in np.flatnonzero(corpus.count(is_given)).tolist():
            span = slice(*corpus.offsets[number : number + 2])
            is_word, end = ~punctuation[span], starts[span.stop - 1]
            words = slice(end - is_word.sum(), end)
            costs = self.costs[number] = _of_given_heads(of_words[words])
            if UNKNOWN in of_words[words]:
                _add_for_marks(costs, heads[span], is_word)
                self._add_for_relations(number, names[span][is_word].tolist(), tags[words])

    def groups(
        self, text: Text, sentences: Ints, decoding: Decoding
    ) -> Iterator[tuple[Ints, Array, bool]]:
        """Yield sentences, the arcs allowed in each, and whether those have to cross."""
        chosen = np.array([n for n in sentences.tolist() if n in self.costs], np.int64)
        own = self._cheapest(text, chosen, decoding)
        costly = np.array([n for n in own if own[n].sum() >= _INVALID], np.int64)
        crossing = self._cheapest(text, costly, Decoding(projective=False))
        crosses = np.zeros(len(text), bool)
        allowed = np.full(len(text), None, object)
        for number, paid in own.items():
            if number in crossing and crossing[number].sum() // _INVALID < paid.sum() // _INVALID:
                crosses[number], paid = True, crossing[number]
            allowed[number] = self.costs[number] <= np.append(0, paid)
        for may_cross in (False, True):
            if len(group := sentences[crosses[sentences] == may_cross]):
                yield group, allowed[group], may_cross

    def separate_rivals(self, text: Text, heads: Ints, confidence: Array) -> Ints:
        """Where two subjects or objects share a head, bar the less sure one from it.

        Returns the sentences that must be parsed again.
        """
        again = []
        for number, pairs in self.rivals.items():
            span, costs = slice(*text.offsets[number : number + 2]), self.costs[number]
            for pair in pairs:
                head = heads[span][pair[0]]
                if head != heads[span][pair[1]] or costs[head, np.add(pair, 1)].max() >= _INVALID:
                    continue
                free = [w for w in pair if (costs[:, w + 1] < _NOT_AS_GIVEN).sum() > 1]
                if free:
                    costs[head, min(free, key=confidence[span].__getitem__) + 1] += _INVALID
                    again.append(number)
                    break
        return np.array(again, np.int64)

    def _cheapest(self, text: Text, sentences: Ints, decoding: Decoding) -> dict[int, Array]:
        """For each sentence that has words, find what each arc costs in a cheapest tree."""
        part, paid = text.select(sentences), {}
        for batch in by_length(part, 1, torch.device("cpu")):
            costs, numbers = np.zeros(batch.grid), sentences[batch.chosen[0]].tolist()
            for row, number in enumerate(numbers):
                size = len(self.costs[number])
                costs[row, :size, :size] = self.costs[number]
            scores = Scores(torch.from_numpy(-costs).where(batch.is_arc, 0))
            trees = decoding.on_host().trees(batch, scores, parsing=True).argmax().numpy()
            for tree, number in zip(trees, numbers, strict=True):
                words = np.arange(1, len(self.costs[number]))
                paid[number] = self.costs[number][tree[words], words]
        return paid

    def _suits_root(self, relation: str) -> bool:
        """With a parser that gives no relations, any that UD lacks may be that of the root."""
        is_known = (
            relation in self.relations.of_roots if self.relations else not is_universal(relation)
        )
        return is_known or relation.lower() == "root"

    def _add_for_relations(self, number: int, relations: list[str], tags: Array) -> None:
        costs = self.costs[number]
        for word, relation in enumerate(relations, 1):
            if relation != BLANK and not self._suits_root(relation):
                costs[0, word] += _INVALID
        is_ud = all(is_universal(name) for name in relations if name != BLANK)
        if self.relations.rules if self.relations else is_ud:
            _add_for_guidelines(costs, np.array([base(name) for name in relations]), tags)
            if rivals := list(_rivals(relations)):
                self.rivals[number] = rivals


def part_of(text: Text, sentences: Ints, allowed: Array, may_cross: bool) -> Text:
    return replace(text.select(sentences), allowed=allowed, may_cross=may_cross)


def _of_given_heads(heads: Ints) -> Array:
    """Make the costs, as `[head, child]` with the root at 0."""
    costs = np.zeros((len(heads) + 1, len(heads) + 1))
    known = np.flatnonzero(heads != UNKNOWN)
    costs[:, known + 1] = _NOT_AS_GIVEN
    costs[heads[known], known + 1] = 0
    return costs


def _add_for_marks(costs: Array, heads: Ints, is_word: Flags) -> None:
    """No arc may cross that of a mark, so the words under it form a phrase with the mark's head."""
    places = np.append(0, np.flatnonzero(is_word) + 1)
    is_barred = np.zeros(costs.shape, bool)
    for mark in np.flatnonzero(~is_word & (heads > 0)):
        first, last = sorted((mark + 1, heads[mark]))
        is_inside = (first < places) & (places < last)
        is_barred[np.ix_(is_inside, ~is_inside)] = True
        is_barred[np.ix_(~is_inside & (places != heads[mark]), is_inside)] = True
        # Where a given arc leads out of the phrase, the word that it leads to joins the phrase.
        for top in places[is_inside]:
            while top != heads[mark] and heads[top - 1] > 0:
                top = heads[top - 1]
            if not first <= top <= last:
                is_barred[np.ix_(places != heads[mark], places == top)] = True
    costs += _INVALID * is_barred


def _add_for_guidelines(costs: Array, relations: Array, tags: Array) -> None:
    """Apply those of UD's rules that concern one arc. The relations are without subtypes."""
    rules, between_words = universal_dependencies(), costs[1:, 1:]
    places = np.arange(len(relations))
    is_barred = (places[:, None] > places) & np.isin(relations, rules["after_head"])
    is_unlikely = np.zeros_like(is_barred)
    for name, listed in rules["never_head_tags"].items():
        is_barred |= np.isin(tags, listed)[:, None] & (relations == name)
    for name, listed in rules["only_dependents"].items():
        is_refused = ~np.isin(relations, [*listed, "goeswith", "punct", BLANK])
        is_barred |= (relations == name)[:, None] & is_refused
        is_unlikely |= (relations == name)[:, None] & (relations == BLANK)
    oblique = np.isin(relations, rules["nominal_relations"])[:, None] & (relations == "obl")
    is_barred |= oblique & np.isin(tags, rules["nominal_tags"])[:, None]
    is_piece = relations == "goeswith"  # of a word that a blank has cut, whose start is its head
    starts = np.maximum.accumulate(np.where(is_piece, 0, places))
    is_barred |= is_piece[:, None] | (is_piece & (places[:, None] != starts))
    between_words += _INVALID * is_barred + _UNLIKELY * (is_unlikely | oblique)


def _rivals(relations: Sequence[str]) -> Iterator[tuple[int, int]]:
    for group in universal_dependencies()["single"]:
        words = [
            n for n, r in enumerate(relations) if base(r) in group and not r.endswith(":outer")
        ]
        yield from combinations(words, 2)
