"""Lets the later steps read a passage in capitals as if it were written in the usual way."""

from collections import Counter
from dataclasses import dataclass
from typing import Self

import numpy as np

from dcrfae.core.arrays import Flags, each_distinct, offsets_of
from dcrfae.core.fields import check_fields
from dcrfae.core.tensors import Tensors
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.words import lowered, unaccented
from dcrfae.steps.base import Fields, Runtime, Step, TrainingData

_PASSAGE = 4  # words in capitals in a row; two are enough if they are all of a sentence
_LIKE_GERMAN = 0.2  # the share of words with a capital, where all nouns have one
_MOST_TEXT = 300_000  # words


@dataclass(frozen=True)
class Truecaser(Step):
    """It provides no column, so the forms that it changes are never written."""

    name, provides = "truecaser.v1", frozenset()

    usual: dict[str, str]  # by `_key`, the forms that small letters alone would not give

    @classmethod
    def fit(cls, data: TrainingData) -> Self:
        """Many names are common words too, and the tagger knows which words tend to be names.

        So a word gets a capital only if it has one in the annotation, or if all nouns do.
        """
        corpus = data.sentences.select(np.flatnonzero(data.sentences.offsets[:-1] < _MOST_TEXT))
        forms, is_plain = np.array(corpus.forms, object), ~_in_capitals(corpus)
        is_first = np.isin(np.arange(len(forms)), corpus.offsets)
        is_small = each_distinct(lambda form: len(form) > 1 and form.istitle(), forms) > 0
        is_small[: len(data.annotated.forms)] = False
        is_small &= is_small[~is_first].sum() < _LIKE_GERMAN * len(forms)
        forms[is_small | is_first] = [lowered(form) for form in forms[is_small | is_first]]
        counts = Counter(forms[is_plain & ~is_first].tolist())
        counts.update(dict.fromkeys(forms[is_plain & is_first], 0))  # these show only the accents
        usual = {_key(form): form for form, _ in reversed(counts.most_common())}
        return cls({key: form for key, form in usual.items() if form != key.lower()})

    def __call__(self, corpus: Corpus) -> Corpus:
        words = np.flatnonzero(_in_capitals(corpus)).tolist()
        if not words:
            return corpus
        forms, firsts = list(corpus.forms), set(corpus.offsets.tolist())
        for word in words:
            small = lowered(forms[word], corpus.orthography.language)
            form = self.usual.get(key := _key(forms[word]), small)
            form = small if forms[word] != key and form.upper() != forms[word] else form
            forms[word] = forms[word][0] + form[1:] if word in firsts else form
        return corpus.with_cells("form", forms)

    def state(self) -> tuple[Fields, Tensors]:
        return {"usual": self.usual}, {}

    @classmethod
    def from_state(cls, fields: Fields, tensors: Tensors, runtime: Runtime) -> Self:
        check_fields(fields, {"usual": dict}, cls.name)
        return cls(fields["usual"])


def _key(form: str) -> str:
    """Greek and French, among others, may leave the accents off their capitals."""
    return unaccented(form).upper() if form.lower() != form.upper() else form


def _in_capitals(corpus: Corpus) -> Flags:
    """Flag the words of passages in capitals. Words without case do not end a passage."""
    kinds = each_distinct(
        lambda form: (form.lower() != form.upper()) + form.isupper(), corpus.forms
    )
    is_capital, is_small = kinds == 2, kinds == 1
    passage = offsets_of(is_small)[1:] + corpus.per_word(np.arange(len(corpus)))
    sizes = np.bincount(passage, is_capital)[passage]
    is_whole = corpus.per_word(corpus.count(is_small)) == 0
    return np.asarray(is_capital & (sizes >= np.where(is_whole, 2, _PASSAGE)))
