"""`keep=true`: parsing around the arcs that a file already has."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import torch

from dcrfae.classes.text import Text
from dcrfae.core.arrays import Flags, Ints
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.heads import UNKNOWN, prune
from dcrfae.parts.decoding import Decoding
from dcrfae.parts.known_arcs import reachable
from dcrfae.trees import TreeDistribution


def groups(
    text: Text, given: Ints, corpus: Corpus, punctuation: Flags, decoding: Decoding
) -> Iterator[tuple[Ints, Ints, bool]]:
    """Sentences, the heads that they keep, and whether those need crossing arcs."""
    kept = prune(given, corpus, ~punctuation)
    roots = np.flatnonzero(kept == 0)  # several, if a mark is the root and heads several words
    kept[roots[1:][np.diff(text.per_word(np.arange(len(text)))[roots]) == 0]] = UNKNOWN
    crosses = text.count(reachable(text, kept, decoding, parsing=True) != kept) > 0
    for may_cross in (False, True):
        if len(sentences := np.flatnonzero(crosses == may_cross)):
            yield sentences, kept[text.word_indices(sentences)], may_cross


def part_of(text: Text, sentences: Ints, kept: Ints, may_cross: bool) -> Text:
    return replace(text.select(sentences), kept=kept, may_cross=may_cross)


def with_marks(heads: Ints, given: Ints, corpus: Corpus, punctuation: Flags) -> Ints:
    """Models parse no punctuation, so the given arcs to and from it are put in afterwards."""
    heads = heads.copy()
    for sentence in np.flatnonzero(corpus.count((given != UNKNOWN) & (given != heads))):
        span = slice(*corpus.offsets[sentence : sentence + 2])
        heads[span] = _nearest(heads[span], given[span], punctuation[span])
    return heads


def _nearest(heads: Ints, given: Ints, is_mark: Flags) -> Ints:
    """The tree that has the given arcs, and as many of `heads` as it can."""
    size = len(heads) + 1
    position, words = np.arange(size), np.arange(1, size)
    scores = -np.abs(position - position[:, None]) / size**2
    scores[words[is_mark]] -= 0.5
    scores[heads, words] += 1
    for word in np.flatnonzero(given > 0):
        mark = given[word] - 1
        if is_mark[mark] and not is_mark[word]:  # the mark stands in for its dependent
            scores[heads[word], mark + 1] += 2
    scores[:, words[given != UNKNOWN]] = -np.inf
    scores[given[given != UNKNOWN], words[given != UNKNOWN]] = 0
    trees = TreeDistribution(torch.from_numpy(scores)[None], [size - 1], projective=False)
    return trees.argmax()[0, 1:].numpy()
