"""What the user has given in a corpus: all but the guesses of drafts, and placeholders."""

import logging
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace

import numpy as np

from dcrfae.core.arrays import Flags
from dcrfae.core.errors import InputError
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.drafts import TREE
from dcrfae.corpus.placeholders import without_placeholders
from dcrfae.corpus.sentences import BLANK

log = logging.getLogger(__name__)

TAG_COLUMNS = ("upos", "xpos")


@dataclass
class SetAside:
    """The placeholders that have been found, to be reported once."""

    counts: Counter[str] = field(default_factory=Counter)
    first_places: dict[str, str] = field(default_factory=dict)

    def report(self) -> None:
        for finding, count in self.counts.items():
            log.warning(
                f"Warning: set aside {finding}, in {_sentences(count)}; the first is in "
                f"{self.first_places[finding]}"
            )


def without_guesses(corpus: Corpus, columns: Collection[str] | None = None) -> Corpus:
    """Blank the guessed cells of these columns, or of all."""
    guessed = defaultdict[str, list[int]](list)
    for start, notes in zip(corpus.offsets.tolist(), corpus.notes, strict=False):
        for name, words in notes.draft.guessed.items() if notes.draft else ():
            if columns is None or name in columns:
                guessed[name] += [start + word for word in words]
    for name, words in guessed.items():
        cells = np.array(corpus.column(name), object)
        cells[words] = BLANK
        corpus = corpus.with_cells(name, cells.tolist())
    return corpus


def is_guessed(corpus: Corpus, column: str) -> Flags:
    """Flag the words whose cell in this column a draft lists as a guess."""
    flags = np.zeros(len(corpus.forms), bool)
    for start, notes in zip(corpus.offsets.tolist(), corpus.notes, strict=False):
        if notes.draft and column in notes.draft.guessed:
            flags[start:][notes.draft.guessed[column]] = True
    return flags


def given_trees(corpus: Corpus, is_gold: bool = False, found: SetAside | None = None) -> Corpus:
    """Blank guessed heads and relations, and placeholders.

    The placeholders are reported at once, unless the caller collects them in `found`.
    """
    corpus, own = without_guesses(corpus, TREE), found or SetAside()
    heads, relations = list[str](), list[str]()
    for span in corpus.spans():
        judged = without_placeholders(corpus.heads[span], corpus.relations[span], is_gold)
        heads += judged.heads
        relations += judged.relations
        if judged.finding:
            own.counts[judged.finding] += 1
            own.first_places.setdefault(judged.finding, corpus.place(span.start))
    if found is None:
        own.report()
    return replace(corpus, heads=heads, relations=relations)


def gold_trees(corpus: Corpus) -> Corpus:
    """Return the trees to score against. Guessed tags stay, since a parser may read them."""
    gold, drafts = given_trees(corpus, is_gold=True), about_drafts(corpus, TREE)
    if drafts and set(gold.heads) == {BLANK}:
        raise InputError(f"there are no trees but {drafts}")
    if drafts:
        log.warning(f"Warning: left out {drafts}")
    return gold


def about_drafts(corpus: Corpus, columns: Collection[str] | None = None) -> str | None:
    """Count the drafts that have guesses in these columns, and say how to accept them."""
    numbers = [
        number
        for number, notes in enumerate(corpus.notes)
        if notes.draft and (columns is None or not notes.draft.guessed.keys().isdisjoint(columns))
    ]
    if not numbers:
        return None
    first, sent_id = numbers[0], corpus.notes[numbers[0]].sent_id
    return (
        f"the guesses of {len(numbers):,} draft{'s' * (len(numbers) > 1)}; the first is in "
        f"{corpus.place(corpus.offsets[first])}{f' (sent_id {sent_id})' if sent_id else ''}. "
        "To accept a draft that is right, delete its '# draft' line; "
        f"dcrfae accept input={corpus.sources[first]} accepts all of that file's"
    )


def _sentences(count: int) -> str:
    return f"{count:,} sentence{'s' * (count > 1)}"
