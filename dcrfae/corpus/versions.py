"""Merges the versions of a sentence that is annotated more than once."""

import logging
import unicodedata
from collections import defaultdict

from dcrfae.core.errors import warn_of_each
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.sentences import BLANK, DEPREL, FEATS, HEAD, UPOS, XPOS, Sentence

log = logging.getLogger(__name__)


def merged(corpus: Corpus) -> Corpus:
    """Make one sentence of those with the same words, unless their `sent_id`s differ.

    The later one counts, and takes the earlier one's cells where it has blanks.
    """
    sentences, differing = list(corpus), list[tuple[Sentence, Sentence]]()
    by_words, dropped = defaultdict[str, list[int]](list), set[int]()
    for number, later in enumerate(sentences):
        if set(later.words) == {BLANK}:  # a treebank that comes without its words
            continue
        alike = by_words[unicodedata.normalize("NFC", "\t".join(later.words))]
        for other in reversed(alike):
            ids = corpus.notes[other].sent_id, corpus.notes[number].sent_id
            if None in ids or ids[0] == ids[1]:
                if _fill_from(sentences[other], later):
                    differing.append((sentences[other], later))
                alike.remove(other)
                dropped.add(other)
                break
        alike.append(number)
    warn_of_each(
        [
            f"{earlier.source}, line {earlier.lines[0]} and {later.source}, line {later.lines[0]} "
            "annotate one sentence differently; the later one counts"
            for earlier, later in differing
        ]
    )
    if not dropped:
        return corpus
    if len(dropped) > len(differing):
        log.info(f"Repeats of annotated sentences count once: {len(dropped) - len(differing):,}")
    return Corpus.of(s for number, s in enumerate(sentences) if number not in dropped)


def _fill_from(earlier: Sentence, later: Sentence) -> bool:
    """Fill the later version's blanks, and return whether the two disagree on any cell."""
    pairs = list(zip(earlier.rows, later.rows, strict=True))
    disagree = any(
        BLANK != old[column] != new[column] != BLANK
        for old, new in pairs
        for column in (UPOS, XPOS, FEATS, HEAD, DEPREL)
    )
    for word, (old, new) in enumerate(pairs, 1):
        for column in (UPOS, XPOS, FEATS):
            if new[column] == BLANK:
                new[column] = old[column]
        if new[HEAD] == BLANK != old[HEAD]:
            if _fits(later, word, int(old[HEAD])):
                new[HEAD] = old[HEAD]
            else:
                disagree = True
        is_still_apt = new[HEAD] == old[HEAD] or "0" not in (new[HEAD], old[HEAD])
        if new[DEPREL] == BLANK and is_still_apt:
            new[DEPREL] = old[DEPREL]
    return disagree


def _fits(sentence: Sentence, word: int, head: int) -> bool:
    """Say whether the arc makes no cycle and no second root, and suits the word's relation."""
    heads = sentence.heads
    if head == 0:
        return 0 not in heads and sentence.relations[word - 1] == BLANK
    ancestor: int | None = head
    while ancestor and ancestor != word:
        ancestor = heads[ancestor - 1]
    return ancestor != word
