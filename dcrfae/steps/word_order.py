"""A language's word order, as the network is told it: the usual side of each of some relations.

A side goes from −1, for a dependent that always precedes its head, to 1, and is NaN if unknown.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from dcrfae.core.arrays import Array, Ints, Ragged

ORDERED = (
    *("nsubj", "obj", "obl", "case", "amod", "nmod", "det", "nummod", "acl", "advcl", "advmod"),
    *("aux", "cop", "mark", "xcomp", "ccomp", "compound"),
)
_PSEUDOCOUNT = 5  # added to a relation's arcs, which shrinks a rare one's side towards 0
_AT_LEAST = 0.7  # how firmly a side holds that the user has stated
_STATED = {
    "svo": {"nsubj": -1, "obj": 1},
    "sov": {"nsubj": -1, "obj": -1, "obl": -1},
    "vso": {"nsubj": 1, "obj": 1, "obl": 1},
    "vos": {"nsubj": 1, "obj": 1, "obl": 1},
    "ovs": {"nsubj": 1, "obj": -1},
    "osv": {"nsubj": -1, "obj": -1, "obl": -1},
    "prepositions": {"case": -1},
    "postpositions": {"case": 1},
    "adjective_first": {"amod": -1},
    "adjective_last": {"amod": 1},
}


def unknown_sides() -> Array:
    return np.full(len(ORDERED), np.nan)


def sides_in(sentences: Ragged, heads: Ints, relations: Sequence[str]) -> Array:
    position = np.arange(len(heads)) - sentences.per_word(sentences.offsets[:-1]) + 1
    sides, names = np.sign(position - heads), np.array([r.partition(":")[0] for r in relations])
    return np.array(
        [sides[names == r].sum() / ((names == r).sum() + _PSEUDOCOUNT) for r in ORDERED]
    )


def obeying(sides: Array, stated: Sequence[str]) -> Array:
    """Apply `word_order` to the sides.

    Two values that conflict, as in a free order, leave a side open.
    """
    sides = sides.copy()
    for place, relation in enumerate(ORDERED):
        signs = {_STATED[name][relation] for name in stated if relation in _STATED[name]}
        if len(signs) == 1:
            sign = signs.pop()
            sides[place] = sign * np.fmax(sign * sides[place], _AT_LEAST)
    return sides


def described(sides: Array) -> list[str]:
    """Describe the sides as values of `word_order`.

    They cannot tell vso from vos, or sov from osv.
    """
    comes_after = dict(zip(ORDERED, (sides > 0).tolist(), strict=True))
    clauses = {(False, True): "svo", (False, False): "sov", (True, True): "vso"}
    return [
        clauses.get((comes_after["nsubj"], comes_after["obj"]), "ovs"),
        "postpositions" if comes_after["case"] else "prepositions",
        "adjective_last" if comes_after["amod"] else "adjective_first",
    ]


def encoded(sides: Array) -> Tensor:
    """Encode `[…, len(ORDERED)]` as the sides, followed by flags of those that are known."""
    return torch.from_numpy(np.concatenate([np.nan_to_num(sides), ~np.isnan(sides)], -1)).float()


def for_tagger(sides: Array) -> list[float]:
    """The tagger is told only which way four of them point, with 0 for one that is unknown."""
    own = np.nan_to_num(sides[[ORDERED.index(r) for r in ("nsubj", "obj", "case", "amod")]])
    return [float(np.sign(side)) if abs(side) > 0.1 else 0.0 for side in own]
