"""Looks up the lemma of a word that the annotation has, and ranks the edits of any other."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice
from typing import Self, TypeVar

import numpy as np

from dcrfae.core.arrays import Array, Ints, looked_up, offsets_of
from dcrfae.core.fields import check_fields
from dcrfae.core.hashing import Spellings, hashed, mixed, rows_of
from dcrfae.core.loglinear import Examples, LogLinear, Recipe, best_of_each
from dcrfae.core.tensors import Tensors, as_arrays, as_tensors
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.sentences import BLANK
from dcrfae.corpus.words import lowered, shared_beginning, unaccented
from dcrfae.steps.base import Fields, Runtime, Step, TrainingData
from dcrfae.steps.morphology.edits import (
    CASINGS,
    Edit,
    Edits,
    cased,
    commonest,
    decomposed,
    edits_between,
)

K = TypeVar("K")
_Word = tuple[str, str, str, str]  # in small letters, with its UPOS, XPOS and FEATS

_RECIPE = Recipe(12, 0.15, 0.5)
_MOST = 20_000  # distinct words that the ranking learns from
_MOST_TEXT = 1_000_000  # words
_MOVING = 0.01  # the share of words whose accent moves, from which that is reckoned with
_REMEMBERED = 50_000  # words, with their lemmas
_ARRAYS = "in_text", "grades"
_FIELDS = {"known": list, "edits": list, "casings": dict, "fills_gaps": bool}


@dataclass(frozen=True, eq=False)
class Lemmatiser(Step):
    name, requires, provides = "lemmatiser.v1", frozenset({"upos"}), frozenset({"lemma"})

    known: list[list[str]]  # each annotated `_Word` with its lemma, the commonest first
    edits: list[Edit]
    casings: dict[str, str]  # one of CASINGS, by `_casing_key`
    in_text: Ints  # see `_stems_in`
    grades: Array
    model: LogLinear | None
    fills_gaps: bool  # whether it serves a parser that reads tags, and so replaces nothing

    @property
    def replaces(self) -> frozenset[str]:
        return frozenset() if self.fills_gaps else self.provides

    @classmethod
    def fit(cls, data: TrainingData, fills_gaps: bool) -> Self | None:
        corpus, language = data.annotated, data.annotated.orthography.language
        lemmas = (unicodedata.normalize("NFC", lemma) for lemma in corpus.column("lemma"))
        rows = [
            own for own in zip(_words(corpus), corpus.forms, lemmas, strict=True) if own[2] != BLANK
        ]
        if not rows:
            return None
        known = [
            [*word, lemma] for (word, lemma), _ in Counter((w, x) for w, _, x in rows).most_common()
        ]
        pairs = {(word, decomposed(lowered(lemma, language))): None for word, _, lemma in rows}
        edits = commonest(e for word, lemma in pairs for e in sorted(edits_between(word[0], lemma)))
        casings = _majority(
            (_casing_key(form, word[1]), casing)
            for word, form, lemma in dict.fromkeys(rows)
            for casing in CASINGS
            if cased(lowered(lemma, language), form, casing) == lemma
        )
        forms = set(data.sentences.forms[:_MOST_TEXT])
        in_text = _stems_in({decomposed(lowered(form, language)) for form in forms})
        step = cls(known, edits, casings, *in_text, None, fills_gaps)

        words, right = zip(*list(pairs)[:_MOST], strict=True)
        candidates, offsets, features = step._candidates(list(words))
        is_right = np.array(candidates, object) == np.repeat(
            np.array(right, object), np.diff(offsets)
        )
        examples = Examples.of_candidates(features, offsets, is_right, np.zeros(len(candidates)))
        return replace(step, model=LogLinear.fit(examples, _RECIPE))

    def __call__(self, corpus: Corpus) -> Corpus:
        lemmas = corpus.column("lemma")
        if BLANK not in lemmas:
            return corpus
        pairs = list(zip(_words(corpus), corpus.forms, strict=True))
        earlier = self._remembered
        found = {pair: earlier.get(pair) or self._looked_up(*pair) for pair in dict.fromkeys(pairs)}
        if unknown := [pair for pair, lemma in found.items() if lemma is None]:
            assert self.model
            candidates, offsets, features = self._candidates([word for word, _ in unknown])
            best = best_of_each(self.model.scores(features)[:, 0], offsets).tolist()
            for (word, form), place in zip(unknown, best, strict=True):
                found[word, form] = self._cased(candidates[place], form, word[1])
        if len(earlier) < _REMEMBERED:
            earlier.update(islice(found.items(), _REMEMBERED))
        own = zip(lemmas, map(found.get, pairs), strict=True)
        return corpus.with_cells(
            "lemma", [str(ours) if given == BLANK else given for given, ours in own]
        )

    @cached_property
    def _remembered(self) -> dict[tuple[_Word, str], str | None]:
        return {}

    @cached_property
    def _dictionary(self) -> dict[tuple[str, ...], str]:
        """The commonest lemma goes by the whole `_Word`, by the word and tag, and by the word."""
        rows = reversed(self.known)
        return {key: own[4] for own in rows for key in (tuple(own[:4]), tuple(own[:2]), (own[0],))}

    @cached_property
    def _lemmas(self) -> dict[str, dict[str, set[str]]]:
        """List the words of each lemma, by their tag."""
        lemmas = defaultdict[str, dict[str, set[str]]](dict)
        for word, tag, *_, lemma in self.known:
            lemmas[decomposed(lowered(lemma))].setdefault(tag, set()).add(word)
        return dict(lemmas)

    @cached_property
    def _stems(self) -> dict[str, set[str]]:
        """List the words that begin as their lemma does, by that beginning."""
        stems = defaultdict[str, set[str]](set)
        for word, *_, lemma in self.known:
            stems[shared_beginning(word, decomposed(lowered(lemma)))].add(word)
        return dict(stems)

    @cached_property
    def _accented(self) -> dict[str, str]:
        """List the lemmas by their bare letters, if accents ever move between word and lemma."""
        pairs = ((own[0], decomposed(lowered(own[4]))) for own in self.known)
        moved = sum(unaccented(w)[:5] == unaccented(x)[:5] and w[:5] != x[:5] for w, x in pairs)
        lemmas = reversed(self._lemmas) if moved > _MOVING * len(self.known) else ()
        return {unaccented(lemma): lemma for lemma in lemmas}

    @cached_property
    def _edits(self) -> Edits:
        return Edits(self.edits)

    def _looked_up(self, word: _Word, form: str) -> str | None:
        known = self._dictionary
        if not form.isalpha() and not any(map(str.isalpha, form)):
            return known.get(word[:1], form if any(map(str.isdigit, form)) else None)
        if lemma := known.get(word) or known.get(word[:2]):
            return lemma
        return (lemma := known.get(word[:1])) and self._cased(lowered(lemma), form, word[1])

    def _cased(self, lemma: str, form: str, tag: str) -> str:
        casing = self.casings.get(_casing_key(form, tag), CASINGS[tag == "PROPN" or form.isupper()])
        return cased(unicodedata.normalize("NFC", lemma).strip() or form, form, casing)

    def _candidates(self, words: list[_Word]) -> tuple[list[str], Ints, Ints]:
        """List each word's possible lemmas with their features, which must not change."""
        each = [list(self._edits.applied(word[0])) for word in words]
        counts, (numbers, results, ends) = list(map(len, each)), zip(*chain(*each), strict=True)
        owner, edit, end = (
            np.repeat(np.arange(len(words)), counts),
            np.array(numbers),
            np.array(ends),
        )
        forms, tags, *others = zip(*words, strict=True)
        known, lemmas = self._lemmas, list(results)
        if self._accented:  # an accent may have moved
            lemmas = [x if x in known else self._accented.get(unaccented(x), x) for x in lemmas]
        # Only other words vouch for a lemma or a stem, so that training sees them as parsing will.
        is_known, is_stem = np.zeros((2, len(lemmas)), np.int64)
        for place, (lemma, number) in enumerate(zip(lemmas, owner.tolist(), strict=True)):
            word = forms[number]
            if lemma in known:
                vouching = [tag for tag, own in known[lemma].items() if own != {word}]
                is_known[place] = bool(vouching) + (tags[number] in vouching)
            if sharing := self._stems.get(word[: ends[place]]):
                is_stem[place] = sharing != {word}

        of_words, of_lemmas = Spellings(forms), Spellings(lemmas)
        tag, xpos, feats = (hashed(column)[owner] for column in (tags, *others))
        own = [*map(of_words.ending, range(1, 7)), of_words.part(0, 2), of_words.part(0, 4)]
        spelling = [column[owner] for column in (*own, of_words.lengths.clip(max=12))]
        endings = (
            of_lemmas.ending(2),
            of_lemmas.ending(3),
            *(of_words.part(end, end + n, owner) for n in (2, 3)),
        )
        whole, length = of_lemmas.whole(), of_lemmas.lengths.clip(max=10)
        is_same = whole == of_words.whole()[owner]
        occurs = looked_up(whole, self.in_text, self.grades) % 2 + is_same
        branches = looked_up(of_words.part(0, end, owner), self.in_text, self.grades) // 2
        features = rows_of(
            edit,
            *(mixed(edit, own) for own in (tag, xpos, mixed(tag, feats), *spelling)),
            *(mixed(edit, tag, own) for own in spelling[:3]),
            *(mixed(tag, own) for own in (*endings, length, is_known, occurs)),
            mixed(is_known, length),
            mixed(is_stem, length, is_known > 0),
            mixed(branches, is_same),
            mixed(branches, length),
            mixed(branches, occurs, tag),
            mixed(is_known, occurs),
            mixed(occurs, length),
            mixed(is_same, tag, feats),
            mixed(is_same, xpos),
        )
        return lemmas, offsets_of(counts), features

    def state(self) -> tuple[Fields, Tensors]:
        assert self.model
        fields = {name: getattr(self, name) for name in _FIELDS}
        return fields, as_tensors(
            self.model.state() | {name: getattr(self, name) for name in _ARRAYS}
        )

    @classmethod
    def from_state(cls, fields: Fields, tensors: Tensors, runtime: Runtime) -> Self:
        check_fields(fields, _FIELDS, cls.name)
        arrays, edits = as_arrays(tensors), [Edit(*edit) for edit in fields["edits"]]
        learned = (
            fields["casings"],
            arrays["in_text"],
            arrays["grades"],
            LogLinear.from_state(arrays),
        )
        return cls(fields["known"], edits, *learned, fields["fills_gaps"])


def _words(corpus: Corpus) -> list[_Word]:
    small = {f: decomposed(lowered(f, corpus.orthography.language)) for f in set(corpus.forms)}
    words = map(small.__getitem__, corpus.forms)
    return list(zip(words, corpus.upos, corpus.xpos, corpus.feats, strict=True))


def _stems_in(words: set[str]) -> tuple[Ints, Array]:
    """Hash and grade the text's words and the beginnings that they share, as lemmas often are.

    A grade is odd for a whole word, and grows with the number of letters that can follow.
    """
    beginnings = {word[:end] for word in words for end in range(1, min(len(word), 30) + 1)}
    counts = Counter(beginning[:-1] for beginning in beginnings)
    grades = {stem: 2 * min(n.bit_length() - 1, 3) for stem, n in counts.items() if n > 1}
    grades |= {word: grades.get(word, 0) + 1 for word in words}
    keys = Spellings(sorted(grades)).whole()
    return np.sort(keys), np.array([grades[stem] for stem in sorted(grades)], np.int8)[
        keys.argsort()
    ]


def _casing_key(form: str, tag: str) -> str:
    return f"{tag} {form[:1].isupper()} {form[1:] != form[1:].lower()}"


def _majority(pairs: Iterable[tuple[K, str]]) -> dict[K, str]:
    return {key: value for (key, value), _ in reversed(Counter(pairs).most_common())}
