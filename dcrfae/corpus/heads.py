"""The HEAD column as checked trees, and those trees without their punctuation."""

import logging

import numpy as np

from dcrfae.core.arrays import Flags, Ints, Ragged, offsets_of
from dcrfae.core.errors import InputError
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.sentences import BLANK

log = logging.getLogger(__name__)

UNKNOWN = -1  # the head of a word that has none in its file


def check_heads(corpus: Corpus) -> None:
    """Refuse a corpus with no head at all, and say how many there are if some are missing."""
    total, missing = len(corpus.heads), corpus.heads.count(BLANK)
    if not missing:
        return
    if missing == total:
        raise InputError(
            f"{corpus.place(0)}: the word has no head, nor has any other, so there are no trees"
        )
    log.warning(
        f"Warning: {total - missing:,} of {total:,} words have a known head, and only those are "
        f"used; the first without one is in {corpus.place(corpus.heads.index(BLANK))}"
    )


def read_heads(corpus: Corpus) -> Ints:
    """Return each word's head: 1-based, 0 for the root, or UNKNOWN.

    A sentence may have several roots.
    """
    numbers = {h: int(h) if h.isdecimal() and len(h) < 10 else -2 for h in set(corpus.heads)}
    numbers[BLANK] = UNKNOWN
    heads = np.array([numbers[head] for head in corpus.heads], dtype=np.int64)
    is_wrong = (heads < UNKNOWN) | (heads > corpus.per_word(corpus.lengths))
    if is_wrong.any():
        word = int(is_wrong.argmax())
        raise InputError(
            f"{corpus.place(word)}: the head '{corpus.heads[word]}' is not a word of the sentence; "
            "write _ for a head that is not known"
        )
    never_ends = _nearest_ancestors(heads, corpus, np.zeros(len(heads), dtype=bool)) >= 0
    if never_ends.any():
        place = corpus.place(int(never_ends.argmax()))
        raise InputError(f"{place}: the heads from this word on form a cycle")
    return heads


def given_heads(corpus: Corpus) -> Ints:
    """Read the heads of annotation, which some tree must hold.

    The relation `root` implies head 0.
    """
    heads = read_heads(corpus)
    is_root = np.array([relation.lower() == "root" for relation in corpus.relations], bool)
    if (is_wrong := is_root & (heads > 0)).any():
        word = int(is_wrong.argmax())
        raise InputError(
            f"{corpus.place(word)}: the relation is root, but the head is {heads[word]} and not 0"
        )
    heads[is_root] = 0
    roots = np.flatnonzero(heads == 0)
    is_second = np.diff(np.searchsorted(corpus.offsets, roots, side="right")) == 0
    if is_second.any():
        first, second = roots[is_second.argmax() :][:2]
        raise InputError(
            f"{corpus.place(second)}: a second root, after '{corpus.forms[first]}' in line "
            f"{corpus.lines[first]}; a tree has one, so write _ for a head that is not known"
        )
    return heads


def prune(heads: Ints, sentences: Ragged, kept: Flags) -> Ints:
    """Number the heads among the kept words. Each word takes its nearest kept ancestor.

    That is UNKNOWN if a head on the way to it is.
    """
    is_unknown = heads == UNKNOWN
    ancestors = _nearest_ancestors(heads, sentences, kept | is_unknown)
    rank = offsets_of(kept)
    numbered = rank[ancestors] + 1 - sentences.per_word(rank[sentences.offsets[:-1]])
    pruned = np.where(ancestors < 0, 0, np.where(kept[ancestors], numbered, UNKNOWN))
    return np.where(is_unknown, UNKNOWN, pruned)[kept]


def _nearest_ancestors(heads: Ints, sentences: Ragged, kept: Flags) -> Ints:
    """Flat indices, -1 for the root; found by pointer doubling, so a cycle cannot hang it."""
    ancestors = np.where(heads > 0, heads - 1 + sentences.per_word(sentences.offsets[:-1]), -1)
    for _ in range(int(sentences.lengths.max(initial=0)).bit_length()):
        ancestors = np.where((ancestors < 0) | kept[ancestors], ancestors, ancestors[ancestors])
    return ancestors
