"""Dependency trees scored as unlabelled brackets."""

import numpy as np

from dcrfae.core.arrays import Flags, Ints, Ragged
from dcrfae.scoring.accuracy import Gold, retrieval


def bracket_scores(gold: Gold, heads: Ints) -> dict[str, float | None]:
    """Precision, recall and F1 in percent, over the sentences whose gold heads are all known."""
    sentences = gold.sentences
    is_whole = np.repeat(sentences.count(gold.known) == sentences.lengths, sentences.lengths)
    right, found = (_spans(tree, sentences, is_whole) for tree in (gold.heads, gold.prune(heads)))
    return retrieval(len(right & found), len(found), len(right))


def _spans(heads: Ints, sentences: Ragged, counted: Flags) -> set[tuple[int, int]]:
    """Return the first and last word of each subtree, unless it spans one word or the whole
    sentence.
    """
    first, last = np.arange(len(heads)), np.arange(len(heads))
    ancestors = np.where(heads > 0, heads - 1 + sentences.per_word(sentences.offsets[:-1]), -1)
    while (below := ancestors >= 0).any():  # each round doubles the depth that is covered
        np.minimum.at(first, ancestors[below], first[below])
        np.maximum.at(last, ancestors[below], last[below])
        ancestors = np.where(below, ancestors[ancestors], -1)
    widths = last - first + 1
    kept = counted & (widths > 1) & (widths < sentences.per_word(sentences.lengths))
    return set(zip(first[kept].tolist(), last[kept].tolist(), strict=True))
