"""Which relations a parser gives: those of Universal Dependencies, or the user's own."""

import logging
import math
from collections import Counter
from dataclasses import dataclass
from typing import Any, Self

import torch
from torch import Tensor

from dcrfae.classes.relations import base, follows_ud, is_universal, universal_dependencies
from dcrfae.corpus.annotation import Annotation
from dcrfae.corpus.sentences import BLANK

log = logging.getLogger(__name__)

_NAMED = 5  # relations in a message
_UNSEEN = 0.5  # sightings of a plain relation of which only subtypes were seen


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
        if not follows_ud(annotation.relations.tolist()):
            roots, others = roots or {"root"}, others or {"dep"}
            marks = annotation.of_marks or "punct"
            return cls(sorted(roots | others), sorted(roots), sorted(others), marks, {})
        names = sorted({*ud["names"], *roots, *others})
        of_others = [name for name in names if base(name) not in ("root", "punct")]
        return cls(names, ["root"], of_others, "punct", ud)

    def report(self) -> None:
        """Say so if the scheme is the user's own."""
        if not self.rules:
            odd = ", ".join([f"'{name}'" for name in self.names if not is_universal(name)][:_NAMED])
            log.warning(
                f"Warning: with relations such as {odd}, the scheme is not UD, so the parser gives "
                "only those that you have used"
            )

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
