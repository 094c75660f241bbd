"""A parser's tokeniser: ICU's rules, and the marks that the user's annotation keeps in words."""

import io
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from itertools import groupby
from typing import Any, Self

import numpy as np

from dcrfae.core.fields import check_fields
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.orthography import PLAIN, Orthography
from dcrfae.corpus.sentences import BLANK, Lines, Sentence, numbered
from dcrfae.tokeniser.running_text import read_raw, read_sentence_lines

SPLITTERS = {"raw": read_raw, "lines": read_sentence_lines}  # by the name of their format

_NAME = "icu.v1"
_FIELDS = {"name": str, "language": str, "letters": str, "stops": str, "joiners": str}
_MARKS = "-\u2010\u2011\u05be'\u2018\u2019`\u00b4"


@dataclass(frozen=True)
class Tokeniser:
    """Calling it splits a string into the sentences and words of a corpus."""

    orthography: Orthography = PLAIN

    def __call__(self, text: str) -> Corpus:
        lines = (line.rstrip("\n") for line in io.StringIO(text, newline=None))
        sentences = numbered(self.sentences(enumerate(lines, 1), "the text", "raw"), "text")
        return Corpus.of(sentences).written_in(self.orthography)

    def sentences(self, lines: Lines, source: str, format: str) -> Iterator[Sentence]:
        return SPLITTERS[format](lines, source, self.orthography)

    def updated(self, **keys: object) -> Self:
        """Put these keys of `text` in place of its own. One that is None changes nothing."""
        return replace(self, orthography=self.orthography.updated(**keys))

    def fit(self, annotated: Corpus | None) -> Self:
        """Learn from annotated sentences which marks stay inside words."""
        if not annotated:
            return self
        return replace(self, orthography=_with_word_marks(self.orthography, annotated))

    def split_again(self, corpus: Corpus) -> Corpus:
        """Split the running text of a corpus by this tokeniser's rules, if others split it.

        A sentence that has been given any tag or head since stays as it is.
        """
        is_open = np.array([notes.untokenised is not None for notes in corpus.notes], bool)
        if corpus.orthography == self.orthography or not is_open.any():
            return corpus.written_in(self.orthography)
        columns = map(corpus.column, ("lemma", "upos", "xpos", "feats", "head", "deprel"))
        is_open &= corpus.count((np.array(list(columns), object) != BLANK).any(0)) == 0

        def passage_of(item: tuple[int, Sentence]) -> object:
            """The key is the same for sentences that followed each other in one text."""
            place, own = item
            return is_open[place] and (own.source, own.origin, own.number - place)

        def sentences() -> Iterator[Sentence]:
            for key, items in groupby(enumerate(corpus), passage_of):
                passage = [sentence for _, sentence in items]
                if key:
                    first = passage[0]
                    again = self.sentences(
                        _lines_of(passage), first.source, str(first.origin.split_as)
                    )
                    yield from numbered(again, first.origin.name, first.number)
                else:
                    yield from passage

        return Corpus.of(sentences()).written_in(self.orthography)

    def state(self) -> dict[str, Any]:
        return {"name": _NAME} | asdict(self.orthography)

    @classmethod
    def from_state(cls, fields: dict[str, Any]) -> Self:
        check_fields(fields, _FIELDS, _NAME)
        return cls(Orthography(**{key: fields[key] for key in fields if key != "name"}))


def _lines_of(passage: Iterable[Sentence]) -> Lines:
    """Rebuild the text of consecutive sentences. Pieces of one line have one number."""
    number, is_apart = 0, True
    for sentence in passage:
        text = str(sentence.untokenised)
        if text.startswith("\n"):
            yield 0, ""
        number = sentence.lines[0] if is_apart or text.startswith("\n") else number
        yield number, text.removeprefix("\n")
        is_apart = text.endswith(" ") or sentence.origin.split_as == "lines"


def _with_word_marks(orthography: Orthography, annotated: Corpus) -> Orthography:
    """Add the marks that keep running text's words whole, as they are in the annotated sentences.

    A mark becomes a letter if it stands at a word's edge, as in `tz'i'`, over twice as often as
    alone. Else it becomes a joiner if it stands inside words, as in `xam-xam`, at least half as
    often as alone between two words, where the annotation may have cut a word at it.
    """
    inside, at_edge, alone, between = (Counter[str]() for _ in range(4))
    free = set(_MARKS) - set(orthography.letters + orthography.stops)
    for span, notes in zip(annotated.spans(), annotated.notes, strict=True):
        if notes.draft:  # its words may be the tokeniser's own guess
            continue
        forms = ["", *annotated.forms[span], ""]
        for before, form, after in zip(forms, forms[1:], forms[2:], strict=False):
            if form in free:
                alone[form] += 1
                between[form] += before[-1:].isalpha() and after[:1].isalpha()
            elif not free.isdisjoint(form) and any(map(str.isalpha, form)):
                inside.update(free & set(form.strip(_MARKS)))
                at_edge.update(free & {form[0], form[-1]})
    letters = {mark for mark in at_edge if at_edge[mark] > 2 * alone[mark]}
    joiners = {mark for mark in inside if 2 * inside[mark] >= between[mark]} - letters
    return replace(
        orthography,
        letters=orthography.letters + "".join(sorted(letters)),
        joiners="".join(sorted(joiners)),
    )
