"""A parser's tokeniser: the rules, and what the user's annotation has taught it."""

import io
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from itertools import groupby
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from dcrfae.core.arrays import Array
from dcrfae.core.errors import InputError, unknown
from dcrfae.core.fields import check_fields
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.orthography import PLAIN, Orthography
from dcrfae.corpus.sentences import BLANK, Lines, Sentence, numbered
from dcrfae.corpus.spacing import SPACING
from dcrfae.tokeniser.clitics import Clitics, with_clitics_apart
from dcrfae.tokeniser.examples import Example, examples_in
from dcrfae.tokeniser.rules import Rules
from dcrfae.tokeniser.running_text import read_text

if TYPE_CHECKING:  # it imports numba, which merely reading a file should not wait for
    from dcrfae.tokeniser.learned import Learned

_NAME = "icu.v1"
_KEYS = {"language": str, "letters": str, "stops": str, "joiners": str}
_FIELDS = _KEYS | {"name": str, "learned": dict | None, "clitics": dict | None}
_TIERS = "id", "speaker", "text", "words", "morphemes", "glosses", "pos", "translation"
_MOST_TEXT = 300_000  # words of the text that it learns from
_MARKS = "-\u2010\u2011\u05be'\u2018\u2019`\u00b4"


@dataclass(frozen=True)
class Tokeniser:
    """Calling it splits a string into the sentences and words of a corpus."""

    orthography: Orthography = PLAIN
    learned: "Learned | None" = None
    clitics: Clitics | None = None  # None leaves the words of glossed files whole
    tiers: Mapping[str, str] = field(default_factory=dict)  # `text.tiers`, which is not saved

    def __call__(self, text: str) -> Corpus:
        lines = (line.rstrip("\n") for line in io.StringIO(text, newline=None))
        sentences = numbered(self.sentences(enumerate(lines, 1), "the text", "raw"), "text")
        return Corpus.of(sentences).written_in(self.orthography)

    def sentences(self, lines: Lines, source: str, format: str) -> Iterator[Sentence]:
        return read_text(lines, source, format, Rules(self.orthography), self.learned)

    def with_clitics_apart(self, sentence: Sentence) -> Sentence:
        is_open = self.clitics is not None and sentence.origin.is_interlinear
        return with_clitics_apart(sentence, self.clitics or {}) if is_open else sentence

    def updated(self, tiers: Any = None, **keys: object) -> Self:
        """Put these keys of `text` in place of its own. One that is None changes nothing."""
        if not isinstance(tiers, Mapping | None):
            raise InputError("text.tiers must be a dict, such as {'glosses': 'ge'}")
        for role in set(tiers or ()) - set(_TIERS):
            raise unknown("key of text.tiers", role, _TIERS)
        own = {role: str(name) for role, name in (tiers or {}).items() if name is not None}
        return replace(
            self, orthography=self.orthography.updated(**keys), tiers={**self.tiers, **own}
        )

    def fit(self, annotated: Corpus | None, text: Corpus | None = None) -> Self:
        """Learn to split as the annotated sentences are split. The `text` helps with long words."""
        if not annotated or not (examples := examples_in(annotated)):
            return self
        from dcrfae.tokeniser.learned import Learned

        orthography = _with_word_marks(self.orthography, examples)
        more_text = (
            _written(text.select(np.flatnonzero(text.offsets[:-1] < _MOST_TEXT))) if text else ""
        )
        learned = Learned.fit(examples, Rules(orthography), more_text)
        return replace(self, orthography=orthography, learned=learned)

    def split_again(self, corpus: Corpus) -> Corpus:
        """Split the running text of a corpus by this tokeniser's rules, if others split it.

        A sentence that has been given any annotation since stays as it is.
        """
        if self.clitics is not None and any(own.origin.is_interlinear for own in corpus.notes):
            corpus = Corpus.of(map(self.with_clitics_apart, corpus)).written_in(corpus.orthography)
        is_open = np.array([notes.untokenised is not None for notes in corpus.notes], bool)
        if not is_open.any() or (corpus.orthography == self.orthography and not self.learned):
            return corpus.written_in(self.orthography)
        columns = map(corpus.column, ("lemma", "upos", "xpos", "feats", "head", "deprel"))
        misc = corpus.column("misc")
        notes = {
            cell for cell in set(misc) - {BLANK} if not all(map(SPACING.match, cell.split("|")))
        }
        is_given = (np.array(list(columns), object) != BLANK).any(0)
        is_open &= corpus.count(is_given | np.array([cell in notes for cell in misc])) == 0

        def passage_of(item: tuple[int, Sentence]) -> object:
            """The key is the same for sentences that followed each other in one text."""
            place, own = item
            return (own.source, own.origin, own.number - place) if is_open[place] else None

        def sentences() -> Iterator[Sentence]:
            for key, items in groupby(enumerate(corpus), passage_of):
                passage = [sentence for _, sentence in items]
                yield from self._split_passage(passage) if key else passage

        return Corpus.of(sentences()).written_in(self.orthography)

    def _split_passage(self, passage: list[Sentence]) -> Iterator[Sentence]:
        first = passage[0]
        again = self.sentences(_lines_of(passage), first.source, str(first.origin.split_as))
        for sentence in numbered(again, first.origin.name, first.number):
            if sentence.number == first.number:  # which need not start a document
                pairs = (first, True), (sentence, False)
                sentence.extras = [
                    extra
                    for own, is_comment in pairs
                    for extra in own.extras
                    if extra[1].startswith("#") == is_comment
                ]
            yield sentence

    def state(self) -> tuple[dict[str, Any], dict[str, Array]]:
        learned, arrays = self.learned.state() if self.learned else (None, {})
        fields = {"name": _NAME, "learned": learned, "clitics": self.clitics}
        return fields | asdict(self.orthography), arrays

    @classmethod
    def from_state(cls, fields: dict[str, Any], arrays: dict[str, Array]) -> Self:
        from dcrfae.tokeniser.learned import Learned

        check_fields(fields, _FIELDS, _NAME)
        learned = Learned.from_state(fields["learned"], arrays) if fields["learned"] else None
        return cls(Orthography(**{key: fields[key] for key in _KEYS}), learned, fields["clitics"])


def _written(text: Corpus) -> str:
    """Rebuild a text. The result does not depend on how a tokeniser has split it."""
    pairs = zip(text.notes, text.spans(), strict=True)
    parts = (notes.untokenised or " ".join(text.forms[span]) + " " for notes, span in pairs)
    return " ".join("".join(parts).split())


def _lines_of(passage: list[Sentence]) -> Lines:
    """Rebuild the numbered lines of consecutive sentences."""
    text = "".join(str(sentence.untokenised) for sentence in passage)
    before = text.count("\n", 0, len(text) - len(text.lstrip()))
    return enumerate(text.split("\n"), passage[0].lines[0] - before)


def _with_word_marks(orthography: Orthography, examples: list[Example]) -> Orthography:
    """Add the marks that keep running text's words whole, as they are in the annotated sentences.

    A mark becomes a letter if it stands at a word's edge, as in `tz'i'`, over twice as often as
    alone. Else it becomes a joiner if it stands inside words, as in `xam-xam`, at least half as
    often as alone between two words, where the annotation may have cut a word at it.
    """
    inside, at_edge, alone, between = (Counter[str]() for _ in range(4))
    free = set(_MARKS) - set(orthography.letters + orthography.stops)
    for example in examples:
        forms = ["", *(token.form for token in example.tokens), ""]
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
