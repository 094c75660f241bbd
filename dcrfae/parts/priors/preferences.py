"""A bonus for arcs between given tags, by the side that the child is on."""

from torch import Tensor

from dcrfae import config
from dcrfae.classes.text import Inventory
from dcrfae.parts.priors.kinds import LEFT, RIGHT, Kinds


def add_preferences(
    table: Tensor, settings: config.Prior, kinds: Kinds, inventory: Inventory
) -> list[str]:
    any_matches = False
    for preference in settings.preferences:
        arcs = kinds.arcs(preference.heads, preference.children)
        any_matches |= bool(arcs.any())
        if preference.order:
            arcs *= inventory.orders[preference.order]
        table[:, LEFT] += preference.left * arcs
        table[:, RIGHT] += preference.right * arcs
    return ["preferences"] if settings.preferences and not any_matches else []
