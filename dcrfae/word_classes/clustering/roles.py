"""What induced classes need in place of universal tags: leaves and swap groups."""

from collections import Counter
from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.cluster import hierarchy

from dcrfae.core.arrays import Array
from dcrfae.word_classes.clustering.stream import pair_counts
from dcrfae.word_classes.text import ROOT, Inventory, Text

_COMMON = 100  # a closed class consists mostly of this many commonest words
_COMPARED = 500  # the commonest classes: only they are contexts, and only they are grouped
_GROUP = 3  # classes in a swap group, on average


def derive(inventory: Inventory, text: Text, words: list[str]) -> Inventory:
    """`words` are those of the text, folded."""
    counts = np.bincount(text.classes, minlength=len(inventory))
    common = {word for word, _ in Counter(words).most_common(min(_COMMON, len(set(words)) // 4))}
    of_common = np.bincount(text.classes, [word in common for word in words], len(inventory))
    closed, contexts = of_common > counts / 2, _contexts(text, counts)

    groups: list[str | None] = [None] * len(inventory)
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
    return replace(inventory, groups=groups, leaves=closed.tolist())


def _contexts(text: Text, counts: Array) -> Array:
    """Return each class's neighbours on both sides, as the square roots of their probabilities."""
    running = np.insert(text.classes, text.offsets, ROOT)
    pairs = pair_counts(running[:-1], running[1:], len(counts))
    shown = np.union1d(np.argsort(-counts, kind="stable")[:_COMPARED], ROOT)
    both = sparse.hstack([pairs[:, shown], pairs.T.tocsr()[:, shown]]).astype(np.float32).toarray()
    return np.asarray(np.sqrt(both / np.maximum(both.sum(1, keepdims=True), 1)))
