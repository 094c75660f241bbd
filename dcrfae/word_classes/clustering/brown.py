"""Brown clustering (Brown, Della Pietra, deSouza, Lai and Mercer 1992).

Words enter from the commonest down, each as a class of its own. Whenever there is one class too
many, the two are merged that lose the least mutual information between neighbours. The words that
have not entered yet are one class, so the objective is exact at every step. As in the paper, words
are then reassigned. Merging on to a single class gives the hierarchy.
"""

import numpy as np

from dcrfae.core.arrays import Array, Ints
from dcrfae.core.compiling import kernel
from dcrfae.word_classes.clustering.exchange import Exchange, contexts, shift, x_log_x
from dcrfae.word_classes.clustering.stream import BREAK, Stream


class Merger:
    """`losses[a, b]`, for a < b, is what merging would cost Σ f(bigrams) − 2 Σ f(classes).

    Classes 1 to `size` can merge, and `size` + 1 holds the words that have not entered.
    """

    def __init__(self, stream: Stream, classes: Ints, size: int) -> None:
        self.stream, self.classes, self.size = stream, classes.copy(), size
        self.pairs = stream.class_bigrams(classes, size + 2)
        self.f = x_log_x(2 * len(stream.tokens))
        self.losses = np.full((size + 1, size + 1), np.inf)
        for own in range(1, size + 1):
            _recompute(own, self.pairs, self.pairs.sum(1), self.losses, self.f)

    def merge(self) -> tuple[int, int]:
        """Merge the best pair: the second into the first."""
        kept, freed = map(int, np.unravel_index(self.losses.argmin(), self.losses.shape))
        _merge(kept, freed, self.classes, self.pairs, self.losses, self.f)
        return kept, freed

    def enter(self, word: int, own: int) -> None:
        _enter(word, own, self.classes, self.stream.neighbours, self.pairs, self.losses, self.f)


def brown(stream: Stream, size: int) -> list[str]:
    """Return each type's path down the hierarchy, as 0s and 1s; BREAK's is empty."""
    types = np.arange(len(stream.words))
    size, classes = min(size, len(types) - 1), types
    if size < len(types) - 1:
        merger = Merger(stream, types.clip(max=size + 2), size + 1)
        for word in range(size + 2, len(types)):
            merger.enter(word, merger.merge()[1])
        merger.merge()
        classes = np.unique(merger.classes, return_inverse=True)[1]
        classes = Exchange(stream, classes, size, weight=0).settle()

    merger, paths = Merger(stream, classes, size), {BREAK: ""}
    merges = [merger.merge() for _ in range(size - 1)]
    paths[int(merger.classes[1])] = "" if merges else "0"
    for kept, freed in reversed(merges):
        paths[kept], paths[freed] = paths[kept] + "0", paths[kept] + "1"
    return [paths[own] for own in classes.tolist()]


@kernel(inline="always")
def _lost(x: int, y: int, f: Array) -> float:
    """Return what Σ f loses when two counts become one, which is 0 or less."""
    return float(f[np.uint64(x)] + f[np.uint64(y)] - f[np.uint64(x + y)])


@kernel()
def _recompute(a: int, pairs: Array, totals: Array, losses: Array, f: Array) -> None:
    """Compute the loss of merging the class `a` with every other."""
    size = len(losses)
    sums = np.zeros(size)
    for c in range(len(pairs)):
        if c != a and pairs[a, c]:
            for b in range(size):
                sums[b] += _lost(pairs[a, c], pairs[b, c], f) * (b != c)
        if c != a and pairs[c, a]:
            for b in range(size):
                sums[b] += _lost(pairs[c, a], pairs[c, b], f) * (b != c)
    for b in range(1, size):
        aa, ab, ba, bb = pairs[a, a], pairs[a, b], pairs[b, a], pairs[b, b]
        loss = np.inf
        if b != a and totals[a] and totals[b]:
            inner = f[aa] + f[ab] + f[ba] + f[bb] - f[aa + ab + ba + bb]
            loss = sums[b] + inner - 2 * _lost(totals[a], totals[b], f)
        losses[min(a, b), max(a, b)] = loss


@kernel()
def _rejoin(large: Array, small: Array, sign: int, losses: Array, f: Array) -> None:
    """Update all losses for two contexts becoming one or, with a `sign` of −1, the reverse.

    The two hold each class's counts in those contexts. Only pairs that meet `small` change.
    """
    size = len(losses)
    for a in range(1, size):
        if not small[a]:
            continue
        for b in range(1, size):
            if b > a or (b < a and not small[b]):
                apart = _lost(large[a], large[b], f) + _lost(small[a], small[b], f)
                joined = _lost(large[a] + small[a], large[b] + small[b], f)
                losses[min(a, b), max(a, b)] += sign * (joined - apart)


@kernel()
def _merge(kept: int, freed: int, classes: Array, pairs: Array, losses: Array, f: Array) -> None:
    totals = pairs.sum(1)
    large, small = (kept, freed) if totals[kept] > totals[freed] else (freed, kept)
    _rejoin(pairs[large], pairs[small], 1, losses, f)
    _rejoin(pairs[:, large].copy(), pairs[:, small].copy(), 1, losses, f)
    pairs[kept] += pairs[freed]
    pairs[:, kept] += pairs[:, freed]
    pairs[freed] = pairs[:, freed] = 0
    totals[kept], totals[freed] = totals[kept] + totals[freed], 0
    for word in range(len(classes)):
        classes[word] = kept if classes[word] == freed else classes[word]
    _recompute(kept, pairs, totals, losses, f)
    _recompute(freed, pairs, totals, losses, f)


@kernel()
def _enter(
    word: int,
    own: int,
    classes: Array,
    neighbours: tuple[Array, ...],
    pairs: Array,
    losses: Array,
    f: Array,
) -> None:
    waiting, around = classes[word], np.zeros((2, len(pairs)), np.int64)
    repeats = contexts(word, classes, neighbours, around)
    shift(pairs, waiting, around, repeats, -1)
    shift(pairs, own, around, repeats, 1)
    classes[word] = own
    _rejoin(pairs[waiting], pairs[own], -1, losses, f)
    _rejoin(pairs[:, waiting].copy(), pairs[:, own].copy(), -1, losses, f)
    _recompute(own, pairs, pairs.sum(1), losses, f)
