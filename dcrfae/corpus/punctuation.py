"""Puts punctuation back into trees that were parsed without it."""

import numpy as np

from dcrfae.core.arrays import Array, Flags, Ints, Ragged, offsets_of, ranges
from dcrfae.corpus.corpus import Corpus


def attach(heads: Ints, sentences: Ragged, punctuation: Flags) -> Ints:
    """Heads for all words, given those of the words that are no punctuation.

    A mark goes to the dependent of the shortest arc over it, which heads the phrase that the mark
    sets off, and otherwise to the root word. So no arc is crossed. In a sentence of nothing but
    marks, the first is the root.
    """
    size = len(punctuation)
    words, marks = np.flatnonzero(~punctuation), np.flatnonzero(punctuation)
    sentence = sentences.per_word(np.arange(len(sentences)))
    first_word = offsets_of(~punctuation)[sentences.offsets[:-1]][sentence[words]]

    roots = sentences.offsets[:-1].copy()  # from here on, all are flat indices
    roots[sentence[words[heads == 0]]] = words[heads == 0]
    parents = roots[sentence]
    children, governors = words[heads > 0], words[(first_word + heads - 1)[heads > 0]]
    parents[children] = governors

    marks_before = offsets_of(punctuation)
    first = marks_before[np.minimum(children, governors)]
    spanned = marks_before[np.maximum(children, governors)] - first
    none = size * size
    shortest = np.full(len(marks), none)  # an arc's length and child, as one number
    arcs = np.abs(children - governors) * size + children
    np.minimum.at(shortest, ranges(first, spanned), np.repeat(arcs, spanned))
    parents[marks[shortest < none]] = shortest[shortest < none] % size

    result = parents - sentences.offsets[sentence] + 1
    result[roots] = 0
    return result


def marks_beside(corpus: Corpus, punctuation: Flags) -> Array:
    """Return the marks just before and after each word, as `[words, 2]`, with "" for none."""
    marks = np.where(punctuation, np.array(corpus.forms, dtype=object), "")
    before, after = np.roll(marks, 1), np.roll(marks, -1)
    before[corpus.offsets[:-1]] = after[corpus.offsets[1:] - 1] = ""
    return np.stack([before, after], 1)
