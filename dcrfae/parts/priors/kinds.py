"""Classes as a prior sees them, for the terms that look only at an arc's two ends."""

from itertools import chain

import torch
from torch import Tensor

from dcrfae import config
from dcrfae.core.errors import unknown
from dcrfae.corpus.sentences import UNIVERSAL_TAGS
from dcrfae.word_classes.schemes.ud import CONJ
from dcrfae.word_classes.text import ROOT, Inventory

RIGHT, LEFT, NO_ARC = range(3)  # where the child is: the middle axis of a table of bonuses
CLOSED = "CLOSED"  # names the classes that a tag scheme marks as leaves
_NAMES = UNIVERSAL_TAGS | {"ROOT", CONJ, CLOSED}


class Kinds:
    """Classes that the settings call by the same names are one kind, which keeps tables small."""

    def __init__(self, settings: config.Prior, inventory: Inventory) -> None:
        of_classes = _names_of_classes(settings, inventory)
        self.names = list(dict.fromkeys(of_classes))  # of each kind
        numbers = {names: number for number, names in enumerate(self.names)}
        self.of_classes = torch.tensor([numbers[names] for names in of_classes])

    def among(self, names: list[str]) -> Tensor:
        """Return 1 for each of the `[kinds]` that has one of these names, and 0 for the others."""
        return torch.tensor([not own.isdisjoint(names) for own in self.names]).float()

    def arcs(self, heads: list[str], children: list[str]) -> Tensor:
        """Mark the arcs as `[head's kind, child's kind]`. With no `heads`, any word is a head."""
        is_head = self.among(heads) if heads else self.words
        return is_head.outer(self.among(children))

    @property
    def words(self) -> Tensor:
        return 1 - self.among(["ROOT"])


def _names_of_classes(settings: config.Prior, inventory: Inventory) -> list[frozenset[str]]:
    """For each class, the names in the settings that stand for it."""
    liked = (preference.heads + preference.children for preference in settings.preferences)
    used = {"ROOT", *settings.rules, *settings.leaves, *chain(*settings.rules.values(), *liked)}
    if settings.match == "universal" and (wrong := sorted(used - _NAMES)):
        raise unknown("tag in prior", wrong[0], _NAMES)
    result = []
    for number, (name, tag) in enumerate(zip(inventory.names, inventory.universal, strict=True)):
        if number == ROOT:
            own = {"ROOT"}
        elif settings.match == "prefix":
            own = {max((prefix for prefix in used if name.startswith(prefix)), key=len, default="")}
        else:
            own = {tag, CONJ} if name == CONJ else {tag}
        if inventory.leaves and inventory.leaves[number]:
            own.add(CLOSED)
        result.append(frozenset(own & used))
    return result
