"""A bonus for each arc that matches a head rule."""

import torch
from torch import Tensor

from dcrfae import config
from dcrfae.core.errors import InputError
from dcrfae.parts.priors.kinds import NO_ARC, Kinds


def add_rules(table: Tensor, settings: config.Prior, kinds: Kinds) -> list[str]:
    """Returns the keys that match no arc, as the other terms of the table do."""
    matches = {head: kinds.arcs([head], children) for head, children in settings.rules.items()}
    idle = [f"rules.{head}" for head, arcs in matches.items() if not arcs.any()]
    if len(idle) == len(matches):
        if settings.match == "prefix" and settings.weight:
            raise InputError(
                f"no rule of prior={settings.name} fits these tags; it needs tags=xpos"
            )
        return idle
    is_matched = torch.stack(list(matches.values())).amax(0)
    table[:, :NO_ARC] += settings.weight * is_matched[:, None]
    return idle
