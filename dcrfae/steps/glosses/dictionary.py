"""Finds each word's entry in the user's dictionary, also where the word is inflected."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from math import log as logarithm
from typing import NamedTuple, Self

import numpy as np

from dcrfae.core.arrays import Remembered
from dcrfae.core.errors import InputError
from dcrfae.core.fields import check_fields
from dcrfae.core.tensors import Tensors
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.sentences import BLANK
from dcrfae.corpus.universal_tags import only_marks
from dcrfae.corpus.words import folded
from dcrfae.formats.dictionary import Entry
from dcrfae.steps.base import Fields, Runtime, Step, TrainingData
from dcrfae.steps.glosses.meanings import glosses_of
from dcrfae.steps.glosses.step import OWN_POS

log = logging.getLogger(__name__)

_SHORTEST, _LONGEST = 3, 40  # letters of a stem within a word, and of a word that is searched
_TRIMMED = 2  # the most letters that an entry loses at its end, as an infinitive may
_SHARED = 3  # entries that a beginning or an ending must occur with, if the dictionary lacks it
_MOST_TYPES = 50_000  # of the text, from which those are found
_FIELDS = {"entries": list, "affixes": dict, "annotated": list}


class _Match(NamedTuple):
    entry: Entry
    before: str
    after: str
    trimmed: str  # the letters of the entry that the word lacks

    @property
    def keys(self) -> list[str]:
        """Name the affixes as `Dictionary.affixes` does."""
        ending = f"{self.trimmed}>{self.after}"
        return [own for own in (f"{self.before}-", ending) if len(own) > 1]


@dataclass(frozen=True, eq=False)
class Dictionary(Step):
    """It fills only the cells that are blank."""

    name, provides = "dictionary.v1", frozenset({"lemma", "misc.Gloss"})

    entries: list[Entry]  # with folded forms
    affixes: dict[str, int]  # how many entries the text shows each with
    annotated: list[str]  # the words whose lemma the annotation gives

    @property
    def replaces(self) -> frozenset[str]:
        return frozenset()

    @classmethod
    def fit(cls, entries: list[Entry], data: TrainingData, name: str) -> Self:
        corpus = data.sentences
        forms = folded([own.form for own in entries], corpus.orthography.language)
        pairs = zip(data.annotated.types(), data.annotated.column("lemma"), strict=True)
        annotated = sorted({word for word, lemma in pairs if lemma != BLANK})
        entries = [own._replace(form=form) for own, form in zip(entries, forms, strict=True)]
        step, counts = cls(entries, {}, annotated), Counter(corpus.types())
        words = [word for word, _ in counts.most_common(_MOST_TYPES) if not only_marks(word)]
        seen = {
            (key, own.entry.lemma) for w in words for own in step._matches(w) for key in own.keys
        }
        affixes = Counter(key for key, _ in sorted(seen))
        step = replace(step, affixes={key: n for key, n in affixes.items() if n > 1})
        found = sum(counts[word] for word in words if step._found[word][0] != BLANK)
        if not found:
            raise InputError(f"no entry of {name} occurs in the training text")
        total = sum(counts[word] for word in words)
        log.info(f"{name} has an entry for {found / total:.0%} of the words")
        return step

    def __call__(self, corpus: Corpus) -> Corpus:
        types = corpus.types()
        lemmas, pos, glosses = np.array(list(map(self._found.__getitem__, types)), object).T
        given, has_gloss = (
            np.array(corpus.column("lemma"), object),
            np.array(glosses_of(corpus)) != BLANK,
        )
        is_left = (given != BLANK) | np.array([word in self._annotated for word in types])
        glosses = np.where(has_gloss, corpus.column("misc.Gloss"), glosses)
        corpus = corpus.with_cells("lemma", np.where(is_left, given, lemmas).tolist())
        corpus = corpus.with_cells("misc.Gloss", glosses.tolist())
        return replace(corpus, arrays=corpus.arrays | {OWN_POS: pos})

    @cached_property
    def _annotated(self) -> set[str]:
        return set(self.annotated)

    @cached_property
    def _by_form(self) -> dict[str, Entry]:
        """The first sense of a form stands for it."""
        return {own.form: own for own in reversed(self.entries)}

    @cached_property
    def _stems(self) -> dict[str, list[tuple[Entry, str]]]:
        stems = defaultdict[str, list[tuple[Entry, str]]](list)
        for form, entry in self._by_form.items():
            for end in range(len(form), max(len(form) - _TRIMMED, _SHORTEST) - 1, -1) or [
                len(form)
            ]:
                stems[form[:end]].append((entry, form[end:]))
        return dict(stems)

    @cached_property
    def _found(self) -> Remembered:
        return Remembered(self._analysed)

    def _matches(self, word: str) -> Iterator[_Match]:
        for start in range(len(word) if len(word) <= _LONGEST else 0):
            for end in range(start + 2, len(word) + 1):
                for entry, trimmed in self._stems.get(word[start:end], ()):
                    if not trimmed or word[end : end + 1] != trimmed[0]:
                        yield _Match(entry, word[:start], word[end:], trimmed)

    def _analysed(self, word: str) -> tuple[str, str, str]:
        """Return a word's lemma, part of speech and gloss."""
        bare = word.strip("-=")
        for form in (word, bare, f"={bare}", f"{bare}="):
            if entry := self._by_form.get(form):
                return entry.lemma.strip("-=") or entry.lemma, entry.pos, entry.gloss
        best, found = 0.0, (BLANK, BLANK, BLANK)
        for match in self._matches(word):
            before, after = (
                self._glosses(match.before, "{}-", "{}="),
                self._glosses(match.after, "-{}", "={}"),
            )
            size = len(word) - len(match.before) - len(match.after)
            if before is not None and after is not None and not match.trimmed:
                score = size + 2.0 - 0.5 * len(before + after)
            else:
                counts = [self.affixes.get(key, 1) for key in match.keys]
                score = size - _SHORTEST + sum(min(logarithm(n / _SHARED), 1) - 0.5 for n in counts)
                score = score - 0.2 * (len(word) - size) + 0.5 if size >= _SHORTEST else 0
            if score > best:
                _, lemma, pos, gloss = match.entry
                glosses = [*(before or ()), gloss, *(after or ())] if gloss != BLANK else [gloss]
                best, found = score, (lemma, pos, "-".join(glosses))
        return found

    def _glosses(self, letters: str, *shapes: str) -> list[str] | None:
        """Gloss the letters as the fewest affixes of the dictionary, if they are such."""
        best: list[list[str] | None] = [[]]
        for end in range(1, len(letters) + 1):
            options = [
                [*before, entry.gloss.strip("-=")]
                for start, before in enumerate(best)
                for shape in shapes
                if before is not None
                and (entry := self._by_form.get(shape.format(letters[start:end])))
            ]
            best.append(min(options, key=len, default=None))
        return best[-1]

    def state(self) -> tuple[Fields, Tensors]:
        return {name: getattr(self, name) for name in _FIELDS}, {}

    @classmethod
    def from_state(cls, fields: Fields, tensors: Tensors, runtime: Runtime) -> Self:
        check_fields(fields, _FIELDS, cls.name)
        return cls(
            [Entry(*own) for own in fields["entries"]], fields["affixes"], fields["annotated"]
        )
