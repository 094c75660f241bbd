"""The terms of the prior that go by the tags at an arc's two ends, and by its direction.

Each adds to a table, and returns those of its keys that match no arc.
"""

import torch
from torch import Tensor

from dcrfae import config
from dcrfae.core.errors import InputError
from dcrfae.parts.priors.kinds import LEFT, NO_ARC, RIGHT, Kinds
from dcrfae.word_classes.text import ROOT, Inventory


def add_rules(table: Tensor, settings: config.Prior, kinds: Kinds) -> list[str]:
    """Give a bonus to each arc that matches a head rule."""
    matches = {head: kinds.arcs([head], children) for head, children in settings.rules.items()}
    unused = [f"rules.{head}" for head, arcs in matches.items() if not arcs.any()]
    if len(unused) == len(matches):
        if settings.match == "prefix" and settings.weight:
            raise InputError(
                f"no rule of prior={settings.name} fits these tags; it needs tags=xpos"
            )
        return unused
    is_matched = torch.stack(list(matches.values())).amax(0)
    table[:, :NO_ARC] += settings.weight * is_matched[:, None]
    return unused


def add_preferences(
    table: Tensor, settings: config.Prior, kinds: Kinds, inventory: Inventory
) -> list[str]:
    """Give a bonus to arcs between given tags, by the side that the child is on."""
    any_matches = False
    for preference in settings.preferences:
        arcs = kinds.arcs(preference.heads, preference.children)
        any_matches |= bool(arcs.any())
        if preference.order:
            arcs *= inventory.orders[preference.order]
        table[:, LEFT] += preference.left * arcs
        table[:, RIGHT] += preference.right * arcs
    return ["preferences"] if settings.preferences and not any_matches else []


def add_leaves(table: Tensor, settings: config.Prior, kinds: Kinds) -> list[str]:
    """Charge for heading a word. A function word pays the same for being the root."""
    costs = _costs(settings, kinds)
    table[:, :NO_ARC] -= costs[:, None, None]
    table[kinds.of_classes[ROOT], RIGHT] -= costs * function_words(settings, kinds)
    return [f"leaves.{name}" for name in settings.leaves if not kinds.among([name]).any()]


def function_words(settings: config.Prior, kinds: Kinds) -> Tensor:
    """Say for each kind of word whether it is a function word."""
    return _costs(settings, kinds) >= settings.function_word


def _costs(settings: config.Prior, kinds: Kinds) -> Tensor:
    listed = ([settings.leaves[n] for n in names if n in settings.leaves] for names in kinds.names)
    return torch.tensor([max(costs, default=0.0) for costs in listed])
