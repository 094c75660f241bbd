"""Which words of two tokenisations of one text are the same word.

The rules are those of the CoNLL 2018 shared task (Zeman et al. 2018). Ordinary words are the same
if they cover the same characters. The words of a multiword token cover none of their own, so in a
stretch of text that has such tokens, the longest common subsequence of the forms decides.
"""

from collections import deque
from collections.abc import Iterator

import numpy as np

from dcrfae.core.arrays import Ints
from dcrfae.scoring.tokens import Word

UNPAIRED = -1

Queue = deque[Word]


def partners(gold: list[Word], system: list[Word]) -> Ints:
    """Return the index of each system word's gold word, or UNPAIRED."""
    result = np.full(len(system), UNPAIRED)
    for ours, theirs in _pairs(deque(gold), deque(system)):
        result[theirs.number] = ours.number
    return result


def _pairs(gold: Queue, system: Queue) -> Iterator[tuple[Word, Word]]:
    while gold and system:
        if gold[0].is_part or system[0].is_part:
            yield from _common_subsequence(*_take_stretch(gold, system))
        elif (gold[0].start, gold[0].end) == (system[0].start, system[0].end):
            yield gold.popleft(), system.popleft()
        else:
            _earlier(gold, system).popleft()


def _earlier(gold: Queue, system: Queue) -> Queue:
    """Choose the one whose next word starts first. Gold wins a tie."""
    return min(filter(None, (gold, system)), key=lambda queue: queue[0].start)


def _take_stretch(gold: Queue, system: Queue) -> tuple[list[Word], list[Word]]:
    """The words of both up to the end of the next multiword token, and of all that overlap it."""
    opening, other = (gold, system) if gold[0].is_part else (system, gold)
    end = opening[0].end
    if not other[0].is_part and other[0].start < opening[0].start:
        other.popleft()

    def belongs(word: Word) -> bool:
        return word.start < end if word.is_part else word.end <= end

    ours: list[Word] = []
    theirs: list[Word] = []
    while True:
        queue = _earlier(gold, system)
        word = queue.popleft()
        (ours if queue is gold else theirs).append(word)
        if word.is_part:
            end = max(end, word.end)
        if not any(belongs(queue[0]) for queue in (gold, system) if queue):
            return ours, theirs


def _common_subsequence(gold: list[Word], system: list[Word]) -> Iterator[tuple[Word, Word]]:
    """Find a longest common subsequence. In a tie it passes over gold words first."""
    forms = np.array([word.form for word in system], dtype=object)
    longest = np.zeros((len(gold) + 1, len(system) + 1), dtype=np.int32)  # of gold[i:], system[j:]
    for i in reversed(range(len(gold))):
        best = np.maximum(longest[i + 1, :-1], longest[i + 1, 1:] + (forms == gold[i].form))
        longest[i, :-1] = np.maximum.accumulate(best[::-1])[::-1]
    i = j = 0
    while longest[i, j]:
        if gold[i].form == system[j].form:
            yield gold[i], system[j]
            i, j = i + 1, j + 1
        elif longest[i + 1, j] == longest[i, j]:
            i += 1
        else:
            j += 1
