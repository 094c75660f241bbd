"""`keep=true` for punctuation, which models do not parse: its arcs are put in afterwards."""

import numpy as np
import torch

from dcrfae.core.arrays import Flags, Ints
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.heads import UNKNOWN
from dcrfae.corpus.sentences import BLANK
from dcrfae.trees import TreeDistribution


def with_marks(heads: Ints, given: Ints, corpus: Corpus, punctuation: Flags) -> Ints:
    """Put in the given arcs to and from marks, and attach the other marks so that none crosses."""
    heads, relations = heads.copy(), np.array(corpus.relations, object)
    for sentence in np.flatnonzero(corpus.count((given != UNKNOWN) | (relations != BLANK))):
        span = slice(*corpus.offsets[sentence : sentence + 2])
        own, is_given, is_mark = heads[span], given[span] != UNKNOWN, punctuation[span]
        if (is_given & (given[span] != own)).any():
            own[:] = _nearest(own, given[span], is_mark)
        is_leaf = ~np.isin(np.arange(1, len(own) + 1), own)
        is_free = is_mark & ~is_given & is_leaf & (own != 0)
        _uncross(own, is_free, is_mark | (relations[span] == "goeswith"))
    return heads


def _uncross(heads: Ints, is_free: Flags, is_poor_head: Flags) -> None:
    """Move each free mark whose arc crosses another to the nearest word where it does not."""
    places, is_settled = np.arange(1, len(heads) + 1), ~is_free

    def crosses(mark: int, head: int) -> bool:
        first, last = sorted((mark, head))
        words, theirs = places[is_settled], heads[is_settled]
        is_inside, has_head_inside = ((first < end) & (end < last) for end in (words, theirs))
        return bool(((is_inside != has_head_inside) & (theirs != head)).any())

    for mark in places[is_free].tolist():
        head = int(heads[mark - 1])
        if is_poor_head[head - 1] or crosses(mark, head):
            others = places[is_settled].tolist()
            others.sort(key=lambda other: (is_poor_head[other - 1], abs(other - mark)))
            heads[mark - 1] = next(other for other in others if not crosses(mark, other))
        is_settled[mark - 1] = True


def _nearest(heads: Ints, given: Ints, is_mark: Flags) -> Ints:
    """Find the tree that has the given arcs, and as many of `heads` as it can."""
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
