"""Which sentences to annotate next."""

import heapq
from collections import Counter

import numpy as np

from dcrfae.core.arrays import Flags, Ints
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.fingerprints import fingerprints, found_in
from dcrfae.pipeline.parser import Parser
from dcrfae.pipeline.processing import Processing
from dcrfae.steps.parsing.step import CONFIDENCE

_MOST = 50_000  # words that are parsed to choose from, or ten times the budget if that is more
_OVERHEAD = 3  # what a sentence costs beside its words, so that fragments do not win


def choose(
    parser: Parser,
    corpus: Corpus,
    words: int,
    pick: str,
    seed: int,
    is_open: Flags | None = None,
) -> Ints:
    """Choose distinct sentences that the parser was not given as annotated, within `words` words.

    `is_open` limits the choice further.
    """
    is_new = ~found_in(corpus, parser.record.annotated)
    keys, first = fingerprints(corpus), dict[str, int]()
    for number in np.flatnonzero(is_new if is_open is None else is_new & is_open).tolist():
        first.setdefault(keys[number], number)
    new = np.array(list(first.values()), np.int64)
    order = np.random.default_rng(abs(seed)).permutation(new[corpus.lengths[new] <= words])
    if pick == "useful" and len(order):
        order = order[np.cumsum(corpus.lengths[order]) <= max(_MOST, 10 * words)]
        order = order[by_use(parser, corpus.select(order))]
    chosen = []
    for sentence, length in zip(order.tolist(), corpus.lengths[order].tolist(), strict=True):
        if length <= words:
            chosen.append(sentence)
            words -= length
    return np.array(sorted(chosen), np.int64)


def by_use(parser: Parser, corpus: Corpus) -> list[int]:
    """Greedily, by the errors that a sentence may teach the parser to avoid, for each of its words.

    A word is worth the square root of its type's expected errors in the whole text, times its own
    chance of being wrong. Each sighting in a sentence that is already chosen halves that.
    """
    doubts = np.nan_to_num(
        1 - Processing(parser, confidence=True).filled(corpus)[0].arrays[CONFIDENCE]
    )
    types = np.unique(corpus.types(), return_inverse=True)[1]
    worth = doubts * np.bincount(types, doubts)[types] ** 0.5
    spans, seen = list(corpus.spans()), Counter[int]()

    def use(sentence: int) -> float:
        own = dict(
            zip(types[spans[sentence]].tolist(), worth[spans[sentence]].tolist(), strict=True)
        )
        total = sum(value * 0.5 ** seen[word] for word, value in own.items())
        return float(total / (spans[sentence].stop - spans[sentence].start + _OVERHEAD))

    waiting, order = sorted((-use(n), n) for n in range(len(corpus))), []
    while waiting:  # a sentence's use can only fall, so the best needs to be checked alone
        before, sentence = heapq.heappop(waiting)
        if (now := -use(sentence)) > before:
            heapq.heappush(waiting, (now, sentence))
        else:
            order.append(sentence)
            seen.update(types[spans[sentence]].tolist())
    return order
