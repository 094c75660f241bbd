"""Finds what a user would lose if the sentences of a file were replaced by others."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from dcrfae.corpus.drafts import is_draft_comment
from dcrfae.corpus.filling import CONFIDENCE
from dcrfae.corpus.placeholders import without_placeholders
from dcrfae.corpus.sentences import (
    BLANK,
    DEPREL,
    HEAD,
    LEMMA,
    MISC,
    NAMES,
    Sentence,
    is_empty_node,
    row_order,
    with_attribute,
)

# Commands write these themselves, from the text.
_OUR_COMMENT = re.compile(r"#\s*(sent_id|text|number|global\.columns)\s*=", re.IGNORECASE)
_SPACING = "SpaceAfter=No"


class _Work(NamedTuple):
    """The user's part of a sentence, in one string so that a large file takes little room."""

    place: str
    facts: str  # one on each line


def first_loss(
    old: Iterable[Sentence], new: Iterable[Sentence], replaced: Collection[str] = ()
) -> str | None:
    """Describe the first thing that the user has given in `old`, and that `new` lacks.

    The `replaced` columns of `new` are about to be overwritten, and so do not count. `new` is not
    read if `old` has nothing but untouched drafts.
    """
    waiting = defaultdict[str, list[_Work]](list)
    for sentence in old:
        facts = "\n".join(_facts(sentence))
        if facts or (sentence.rows and (not sentence.draft or sentence.draft.has_edited_words)):
            place = f"line {sentence.lines[0]}" if sentence.rows else "the end"
            waiting[_words(sentence)].append(_Work(place, facts))
    lacking: dict[_Work, str] = {}
    for sentence in new if waiting else ():
        if works := waiting.get(_words(sentence)):
            kept = {"", *_facts(sentence, replaced)}
            for work in works:
                lost = next((fact for fact in work.facts.split("\n") if fact not in kept), None)
                if lost is None:
                    works.remove(work)
                    break
                lacking[work] = lost
    first = next((work for works in waiting.values() for work in works), None)
    if first is None:
        return None
    what = f"{lacking[first][:60]} in the sentence" if first in lacking else "the sentence"
    return f"{what} at {first.place}"


def _words(sentence: Sentence) -> str:
    return unicodedata.normalize("NFC", "\t".join(sentence.words))


def _facts(sentence: Sentence, replaced: Collection[str] = ()) -> Iterator[str]:
    """Yield each cell, comment and multiword token that is neither a guess nor a placeholder."""
    columns = [list(cells) for cells in zip(*sentence.rows, strict=True)]
    guessed = sentence.draft.guessed if sentence.draft else {}
    for name, words in {**guessed, **dict.fromkeys(replaced, range(len(sentence.rows)))}.items():
        main, _, attribute = name.partition(".")
        for word in words:
            cells = columns[NAMES.index(main)]
            cells[word] = with_attribute(cells[word], attribute, BLANK) if attribute else BLANK
    if columns:
        columns[HEAD], columns[DEPREL], _ = without_placeholders(columns[HEAD], columns[DEPREL])
    for column, name in enumerate(row_order(sentence.origin.columns)[: len(columns)]):
        if column < LEMMA:
            continue
        for number, cell in enumerate(columns[column], 1):
            for value in cell.split("|") if column == MISC else (cell,):
                if value not in (BLANK, _SPACING) and not CONFIDENCE.fullmatch(value):
                    yield f"word {number}'s {name} '{value}'"
    for _, line in sentence.extras:
        if line.startswith("#"):
            if not _OUR_COMMENT.match(line) and not is_draft_comment(line):
                yield f"the comment '{line}'"
        elif "deps" not in replaced or not is_empty_node(line, sentence.origin.columns):
            filled = (cell for cell in line.split("\t") if cell != BLANK)
            yield f"the line '{' '.join(filled)}'"
