"""The edits that turn a word into its lemma, and the capitals that a lemma then gets."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

_MOST = 12  # edits of one ending; the others are too rare to try
_STEMS = 0.3  # the share of the edits that only cut an ending off, from which any may be cut
_LONGEST = 60  # characters of a word that is edited
CASINGS = ("small", "as the word", "capitalised", "capitals")


class Edit(NamedTuple):
    """It replaces the beginning and the ending of a word, and keeps what lies between."""

    old_beginning: str
    new_beginning: str
    old_ending: str
    new_ending: str


def edits_between(word: str, lemma: str) -> set[Edit]:
    """One edit keeps the longest stretch that the two share, and another their common beginning."""
    if max(len(word), len(lemma)) > _LONGEST:
        return set()
    blocks = SequenceMatcher(None, word, lemma, autojunk=False).get_matching_blocks()
    kept = {max(blocks, key=lambda block: block.size), *(b for b in blocks if b.a == b.b == 0)}
    return {Edit(word[:a], lemma[:b], word[a + n :], lemma[b + n :]) for a, b, n in kept if n}


def commonest(edits: Iterable[Edit]) -> list[Edit]:
    taken, kept = Counter[tuple[str, str]](), []
    for edit, _ in Counter([Edit("", "", "", ""), *edits]).most_common():
        taken[edit.old_beginning, edit.old_ending] += 1
        kept += [edit] * (taken[edit.old_beginning, edit.old_ending] <= _MOST)
    return kept


class Edits:
    def __init__(self, edits: list[Edit]) -> None:
        self._by_ending = defaultdict[str, dict[str, list[tuple[int, str, str]]]](dict)
        for number, (old, new, ending, new_ending) in enumerate(edits):
            self._by_ending[ending].setdefault(old, []).append((number, new, new_ending))
        self._longest = max(len(edit.old_ending) for edit in edits)
        # Where lemmas are mostly stems, an ending that was never seen may be cut off too.
        cuts = sum(not (old or new or new_ending) for old, new, _, new_ending in edits)
        self._cuts_any = cuts > max(_STEMS * len(edits), 5)

    def applied(self, word: str) -> Iterator[tuple[int, str, int]]:
        """Yield the number and result of each edit that suits the word, and where its stem ends.

        An ending that no edit cuts off has the number −1.
        """
        for end in range(len(word), max(len(word) - self._longest - 4, 1) - 1, -1):
            by_beginning, is_cut = self._by_ending.get(word[end:], {}), False
            for start in range(min(end, 7) if len(by_beginning) > ("" in by_beginning) else 1):
                for number, beginning, ending in by_beginning.get(word[:start], ()):
                    is_cut |= not (start or beginning or ending)
                    yield number, beginning + word[start:end] + ending, end
            if self._cuts_any and not is_cut and end > 1:
                yield -1, word[:end], end


def cased(lemma: str, form: str, casing: str) -> str:
    """Give a lemma in small letters one of the CASINGS."""
    if casing == "as the word":
        pairs = zip(lemma, form, strict=False)
        own = [theirs if theirs.lower()[0] == ours else ours for ours, theirs in pairs]
        return "".join(own) + lemma[len(own) :]
    if casing == "capitalised":
        return lemma[:1].upper() + lemma[1:]
    return lemma.upper() if casing == "capitals" else lemma


def decomposed(word: str) -> str:
    """Edits work on these, in which accents and the letters of a Hangul syllable stand apart."""
    return unicodedata.normalize("NFD", word)
