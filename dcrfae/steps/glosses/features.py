"""Fills FEATS from the labels of the glosses, until the user's trees teach them."""

from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np

from dcrfae.core.fields import check_fields
from dcrfae.core.tensors import Tensors
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.given import is_guessed
from dcrfae.corpus.sentences import BLANK
from dcrfae.steps.base import Fields, Runtime, Step
from dcrfae.steps.glosses.meanings import Meanings, glosses_of


@dataclass(frozen=True, eq=False)
class FeatsFromLabels(Step):
    """In a sentence that has any FEATS, a word that has none is meant to have none."""

    name, requires, provides = "feats_from_labels.v1", frozenset({"upos"}), frozenset({"feats"})

    meanings: Meanings
    fills_gaps: bool  # whether it serves a parser that reads tags, and so replaces nothing

    @property
    def replaces(self) -> frozenset[str]:
        return frozenset() if self.fills_gaps else self.provides

    def __call__(self, corpus: Corpus) -> Corpus:
        feats_of = cache(lambda gloss, tag: self.meanings.feats(self.meanings.read(gloss), tag))
        ours = list(map(feats_of, glosses_of(corpus), corpus.upos))
        has_any = np.array(corpus.feats, object) != BLANK
        is_given = has_any | (
            corpus.per_word(corpus.count(has_any) > 0) & ~is_guessed(corpus, "feats")
        )
        return corpus.with_cells("feats", np.where(is_given, corpus.feats, ours).tolist())

    def state(self) -> tuple[Fields, Tensors]:
        return {"meanings": self.meanings.table, "fills_gaps": self.fills_gaps}, {}

    @classmethod
    def from_state(cls, fields: Fields, tensors: Tensors, runtime: Runtime) -> Self:
        check_fields(fields, {"meanings": dict, "fills_gaps": bool}, cls.name)
        return cls(Meanings(fields["meanings"]), fields["fills_gaps"])
