"""Which relations a parser gives: those of Universal Dependencies, or the user's own."""

import logging
import math
from collections import Counter
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import torch
import yaml
from torch import Tensor

from dcrfae.config import CONF
from dcrfae.corpus.annotation import Annotation
from dcrfae.corpus.sentences import BLANK

log = logging.getLogger(__name__)

_NAMED = 5  # relations in a message
_MOSTLY = 0.97  # of the user's relations are UD's, if the scheme is; the rest may be slips
_UNSEEN = 0.5  # sightings of a plain relation of which only subtypes were seen


@cache
def universal_dependencies() -> dict[str, Any]:
    rules: dict[str, Any] = yaml.safe_load((CONF / "relations/ud.yaml").read_bytes())
    return rules


def base(relation: str) -> str:
    return relation.partition(":")[0]


@dataclass
class Relations:
    names: list[str]
    of_roots: list[str]  # those of `names` that a root word can have
    of_others: list[str]
    of_marks: str
    rules: dict[str, Any]  # conf/relations/ud.yaml; empty for another scheme

    @classmethod
    def of(cls, annotation: Annotation) -> Self:
        ud = universal_dependencies()
        pairs = zip(annotation.relations.tolist(), annotation.heads.tolist(), strict=True)
        seen = Counter((name, head == 0) for name, head in pairs if name != BLANK)
        roots = {name for name, is_root in seen if is_root}
        others = {name for name, is_root in seen if not is_root}
        of_ud = sum(n for (name, _), n in seen.items() if base(name) in (*ud["names"], "punct"))
        if of_ud < _MOSTLY * seen.total():
            roots, others = roots or {"root"}, others or {"dep"}
            marks = annotation.of_marks or "punct"
            return cls(sorted(roots | others), sorted(roots), sorted(others), marks, {})
        names = sorted({*ud["names"], *roots, *others})
        of_others = [name for name in names if base(name) not in ("root", "punct")]
        return cls(names, ["root"], of_others, "punct", ud)

    def report(self) -> None:
        """Of those that are not UD's."""
        known = [*universal_dependencies()["names"], "punct"]
        odd = ", ".join([f"'{name}'" for name in self.names if base(name) not in known][:_NAMED])
        if not self.rules:
            log.info(f"With relations such as {odd}, the scheme is not UD: only yours are given")
        elif odd:
            log.warning(f"Warning: data.annotated has relations that UD lacks: {odd}")

    def last_layer(self, weight: Tensor, bias: Tensor, seen: Counter[str]) -> tuple[Tensor, Tensor]:
        """From that for UD's relations. Subtypes share out their relation's probability."""
        theirs = universal_dependencies()["names"]
        counts = {name: seen[name] or _UNSEEN for name in self.names}
        totals = {name: sum(n for k, n in counts.items() if base(k) == name) for name in theirs}
        weights, biases = torch.zeros(len(counts), weight.shape[1]), torch.zeros(len(counts))
        for place, (name, count) in enumerate(counts.items()):
            if base(name) in theirs:
                row = theirs.index(base(name))
                weights[place] = weight[row]
                biases[place] = bias[row] + math.log(count / totals[base(name)])
        return weights, biases
