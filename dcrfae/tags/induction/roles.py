"""What induced classes need in place of universal tags: leaves, swap groups and names."""

import logging
import re
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.cluster import hierarchy

from dcrfae.corpus.reading import lines_of
from dcrfae.corpus.sentences import BLANK, UNIVERSAL_TAGS
from dcrfae.corpus.words import folded
from dcrfae.errors import InputError
from dcrfae.tags.induction.stream import pair_counts
from dcrfae.tags.text import ROOT, TagSet, Text
from dcrfae.trees.cpu.lanes import Array

log = logging.getLogger(__name__)

_COMMON = 100  # a closed class consists mostly of this many commonest words
_COMPARED = 500  # the commonest classes: only they are contexts, and only they are grouped
_GROUP = 3  # classes in a swap group, on average


def derive(tagset: TagSet, text: Text, words: list[str], listed: dict[str, str]) -> TagSet:
    """`words` are those of the text, folded. `listed` gives some of them universal tags."""
    counts = np.bincount(text.classes, minlength=len(tagset))
    common = {word for word, _ in Counter(words).most_common(min(_COMMON, len(set(words)) // 4))}
    of_common = np.bincount(text.classes, [word in common for word in words], len(tagset))
    closed, contexts = of_common > counts / 2, _contexts(text, counts)

    groups: list[str | None] = [None] * len(tagset)
    open_ = [
        tag
        for tag in np.argsort(-counts, kind="stable")[:_COMPARED]
        if counts[tag] and not closed[tag]
    ]
    if len(open_) > 1:
        tree = hierarchy.linkage(contexts[open_], "ward")
        labels = hierarchy.fcluster(tree, max(1, len(open_) // _GROUP), "maxclust")
        for tag, label in zip(open_, labels, strict=True):
            groups[tag] = str(label)
    tagset = replace(tagset, groups=groups, leaves=closed.tolist())
    return _named(tagset, text, words, listed, contexts) if listed else tagset


def _contexts(text: Text, counts: Array) -> Array:
    """Each class's neighbours on both sides, as the square roots of their probabilities."""
    running = np.insert(text.classes, text.offsets, ROOT)
    pairs = pair_counts(running[:-1], running[1:], len(counts))
    shown = np.union1d(np.argsort(-counts, kind="stable")[:_COMPARED], ROOT)
    both = sparse.hstack([pairs[:, shown], pairs.T.tocsr()[:, shown]]).astype(np.float32).toarray()
    return np.asarray(np.sqrt(both / np.maximum(both.sum(1, keepdims=True), 1)))


def _named(
    tagset: TagSet, text: Text, words: list[str], listed: dict[str, str], contexts: Array
) -> TagSet:
    """A class takes the tag of most of its listed words, or else that of the likest named class."""
    votes = defaultdict[int, Counter[str]](Counter)
    for tag, word in zip(text.classes.tolist(), words, strict=True):
        if word in listed:
            votes[tag][listed[word]] += 1
    if not votes:
        raise InputError("no word of tags.words occurs in the training text")
    named = {tag: own.most_common(1)[0][0] for tag, own in sorted(votes.items())}
    likest = np.array(list(named))[(contexts @ contexts[list(named)].T).argmax(1)]
    universal = [named.get(tag, named[int(likest[tag])]) for tag in range(2, len(tagset))]
    return replace(tagset, universal=["ROOT", BLANK, *universal], leaves=[])


def read_word_list(path: str, encoding: str) -> dict[str, str]:
    """Lines such as `NOUN: time, people`. A word under several tags is left out."""
    tags = defaultdict[str, set[str]](set)
    for number, line in lines_of(path, encoding):
        tag, *words = re.sub(r"^\s*(\w+)\s*:|,(?!\d)|[\[\]]", r"\1 ", line).split() or ["#"]
        if not tag.startswith("#"):
            if tag.upper() not in UNIVERSAL_TAGS:
                raise InputError(
                    f"{path}, line {number}: '{tag}' is no universal tag; write 'NOUN: time people'"
                )
            for word in folded(words):
                tags[word].add(tag.upper())
    if not tags:
        raise InputError(f"{path} lists no words; write lines like 'NOUN: time people'")
    return {word: min(own) for word, own in tags.items() if len(own) == 1 and own != {"PUNCT"}}
