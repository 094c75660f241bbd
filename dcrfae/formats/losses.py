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
    NAMES,
    Sentence,
    is_empty_node,
    row_order,
    with_attribute,
)
from dcrfae.corpus.spacing import NEW_DOCUMENT, NEW_PARAGRAPH, SPACING

# Commands write these themselves, from the text.
_OUR_COMMENT = re.compile(r"#\s*(sent_id|text|number|global\.columns)\s*=", re.IGNORECASE)


class _Work(NamedTuple):
    """The user's part of a sentence, in strings so that a large file takes little room."""

    cells: str  # a line for each column: its name and its cells, with tabs between them
    lines: str  # its comments and multiword tokens, a line for each

    def facts(self) -> Iterator[str]:
        """Describe each cell and line, as a message would."""
        for column in filter(None, self.cells.split("\n")):
            name, *cells = column.split("\t")
            for number, cell in enumerate(cells, 1):
                for value in cell.split("|") if name == "MISC" else (cell,):
                    if _is_given(value):
                        yield f"word {number}'s {name} '{value}'"
        yield from filter(None, self.lines.split("\n"))


def first_loss(
    old: Iterable[Sentence], new: Iterable[Sentence], replaced: Collection[str] = ()
) -> str | None:
    """Describe the first thing that the user has given in `old`, and that `new` lacks.

    The `replaced` columns of `new` are about to be overwritten, and so do not count. `new` is not
    read if `old` has nothing but untouched drafts.
    """
    waiting = defaultdict[str, list[tuple[str, _Work]]](list)
    for sentence in old:
        work, draft = _work_in(sentence, is_old=True), sentence.draft
        if (sentence.rows and (not draft or draft.has_edited_words)) or any(work.facts()):
            place = f"line {sentence.lines[0]}" if sentence.rows else "the end"
            waiting[_words(sentence)].append((place, work))
    lacking: dict[str, str] = {}
    for sentence in new if waiting else ():
        if works := waiting.get(_words(sentence)):
            kept = _work_in(sentence, replaced)
            for place, work in works:
                if (lost := _first_lacking(work, kept)) is None:
                    works.remove((place, work))
                    break
                lacking[place] = lost
    first = next((place for works in waiting.values() for place, _ in works), None)
    if first is None:
        return None
    what = f"{lacking[first][:60]} in the sentence" if first in lacking else "the sentence"
    return f"{what} at {first}"


def _is_given(value: str) -> bool:
    return value != BLANK and not SPACING.fullmatch(value) and not CONFIDENCE.fullmatch(value)


def _first_lacking(work: _Work, kept: _Work) -> str | None:
    facts = set(kept.facts()) if work != kept else None
    return None if facts is None else next((f for f in work.facts() if f not in facts), None)


def _words(sentence: Sentence) -> str:
    return unicodedata.normalize("NFC", "\t".join(sentence.words))


def _work_in(sentence: Sentence, replaced: Collection[str] = (), is_old: bool = False) -> _Work:
    """Gather each cell, comment and multiword token that is neither a guess nor a placeholder."""
    columns = [list(cells) for cells in zip(*sentence.rows, strict=True)]
    guessed = sentence.draft.guessed if sentence.draft else {}
    for name, words in {**guessed, **dict.fromkeys(replaced, range(len(sentence.rows)))}.items():
        main, _, attribute = name.partition(".")
        cells = columns[NAMES.index(main)] if columns else []
        for word in words:
            cells[word] = with_attribute(cells[word], attribute, BLANK) if attribute else BLANK
    if columns:
        columns[HEAD], columns[DEPREL], _ = without_placeholders(columns[HEAD], columns[DEPREL])
    named = list(zip(row_order(sentence.origin.columns), columns, strict=False))[LEMMA:]
    table = "\n".join("\t".join((name, *cells)) for name, cells in named)
    return _Work(table, "\n".join(_own_lines(sentence, replaced, is_old)))


def _own_lines(sentence: Sentence, replaced: Collection[str], is_old: bool) -> Iterator[str]:
    """A draft's words may be guesses, and so may its multiword tokens."""
    has_guessed_words = sentence.draft and sentence.draft.has_guessed_words
    for _, line in sentence.extras:
        if line.startswith("#"):
            is_ours = _OUR_COMMENT.match(line) or line in (NEW_DOCUMENT, NEW_PARAGRAPH)
            if not is_ours and not is_draft_comment(line):
                yield f"the comment '{line}'"
            continue
        filled = [value for value in re.split(r"[\t|]", line) if _is_given(value)]
        if is_empty_node(line, sentence.origin.columns):
            if "deps" not in replaced:
                yield f"the line '{' '.join(filled)}'"
        elif len(filled) > 2 or not (is_old and has_guessed_words):
            yield f"the line '{' '.join(filled)}'"
