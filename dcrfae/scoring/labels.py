"""Relations and tags, as they are compared."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from dcrfae.core.arrays import Array
from dcrfae.corpus.placeholders import FILLERS
from dcrfae.corpus.relations import base, in_ud_case
from dcrfae.corpus.sentences import UNIVERSAL_TAGS
from dcrfae.scoring.accuracy import retrieval

_NO_TAGS = {"X", "PUNCT"}  # all that a parser without a tagger writes


def real_relations(relations: Sequence[str]) -> Sequence[str] | None:
    """Return the relations, unless all of them only fill the column."""
    return relations if {own.lower() for own in set(relations)} - FILLERS else None


def real_tags(tags: Sequence[str]) -> Sequence[str] | None:
    """Return the tags, unless all of them only fill the column or are not universal."""
    return tags if set(tags) & (UNIVERSAL_TAGS - _NO_TAGS) else None


def without_subtype(relation: str) -> str:
    """`nmod:poss` and `NMOD` are scored as `nmod`."""
    return in_ud_case([base(relation)])[0]


def without_subtypes(relations: Sequence[str]) -> Array:
    return np.array(in_ud_case(map(base, relations)), dtype=object)


def by_relation(correct: Array, found: Array, wanted: Array) -> dict[str, Any]:
    """Score each relation, the commonest first, from those of the correct, system and gold arcs."""
    hits, system, gold = Counter(correct), Counter(found), Counter(wanted)
    return {
        name: retrieval(hits[name], system[name], gold[name]) | {"words": gold[name]}
        for name in sorted(gold | system, key=lambda name: (-gold[name], name))
    }
