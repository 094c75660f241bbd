"""Which relations a parser gives: those of Universal Dependencies, or the user's own."""

import logging
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any, Self

from dcrfae.corpus.annotation import Annotation
from dcrfae.corpus.relations import base, follows_ud, is_universal, universal_dependencies
from dcrfae.corpus.sentences import BLANK

log = logging.getLogger(__name__)

_NAMED = 5  # relations in a message


@dataclass
class RelationSet:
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

    def joined_with(self, other: Self) -> Self:
        """Add the relations of another set of the same scheme."""
        pairs = (
            (self.names, other.names),
            (self.of_roots, other.of_roots),
            (self.of_others, other.of_others),
        )
        names, of_roots, of_others = (sorted({*ours, *theirs}) for ours, theirs in pairs)
        return replace(self, names=names, of_roots=of_roots, of_others=of_others)

    def report(self) -> None:
        """Say so if the scheme is the user's own."""
        if not self.rules:
            odd = ", ".join([f"'{name}'" for name in self.names if not is_universal(name)][:_NAMED])
            log.warning(
                f"Warning: with relations such as {odd}, the scheme is not UD, so the parser gives "
                "only those that you have used"
            )
