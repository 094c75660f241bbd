"""The HEAD column as checked trees, and those trees without their punctuation."""

import numpy as np

from dcrfae.corpus.sentences import BLANK, Corpus, Flags, Ints, Ragged, offsets_of
from dcrfae.errors import InputError


def read_heads(corpus: Corpus) -> Ints:
    """Each word's head, 1-based, with 0 for the root. A sentence may have several roots."""
    numbers = {h: int(h) if h.isdecimal() and len(h) < 10 else -1 for h in set(corpus.heads)}
    heads = np.array([numbers[head] for head in corpus.heads], dtype=np.int64)
    for word in np.flatnonzero((heads < 0) | (heads > corpus.per_word(corpus.lengths)))[:1]:
        head = corpus.heads[word]
        cause = "the word has no head" if head == BLANK else f"the head '{head}' is not a word"
        raise InputError(f"{corpus.place(word)}: {cause}, and scoring needs whole trees")
    nothing = np.zeros(len(heads), dtype=bool)
    for word in np.flatnonzero(_nearest_ancestors(heads, corpus, nothing) >= 0)[:1]:
        raise InputError(f"{corpus.place(word)}: the heads from this word on form a cycle")
    return heads


def prune(heads: Ints, sentences: Ragged, kept: Flags) -> Ints:
    """The heads of the kept words, numbered among them: each takes its nearest kept ancestor."""
    ancestors = _nearest_ancestors(heads, sentences, kept)
    rank = offsets_of(kept)
    numbered = rank[ancestors] + 1 - sentences.per_word(rank[sentences.offsets[:-1]])
    return np.where(ancestors < 0, 0, numbered)[kept]


def _nearest_ancestors(heads: Ints, sentences: Ragged, kept: Flags) -> Ints:
    """Flat indices, -1 for the root; found by pointer doubling, so a cycle cannot hang it."""
    ancestors = np.where(heads > 0, heads - 1 + sentences.per_word(sentences.offsets[:-1]), -1)
    for _ in range(int(sentences.lengths.max(initial=0)).bit_length()):
        ancestors = np.where((ancestors < 0) | kept[ancestors], ancestors, ancestors[ancestors])
    return ancestors
