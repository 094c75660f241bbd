"""A cost of heading a word. A function word pays it also for being the sentence's root."""

import torch
from torch import Tensor

from dcrfae import config
from dcrfae.classes.text import ROOT
from dcrfae.parts.priors.kinds import NO_ARC, RIGHT, Kinds


def add_leaves(table: Tensor, settings: config.Prior, kinds: Kinds) -> list[str]:
    costs = _costs(settings, kinds)
    table[:, :NO_ARC] -= costs[:, None, None]
    table[kinds.of_classes[ROOT], RIGHT] -= costs * function_words(settings, kinds)
    return [f"leaves.{name}" for name in settings.leaves if not kinds.among([name]).any()]


def function_words(settings: config.Prior, kinds: Kinds) -> Tensor:
    """`[kinds]`: whether each is one."""
    return _costs(settings, kinds) >= settings.function_word


def _costs(settings: config.Prior, kinds: Kinds) -> Tensor:
    listed = ([settings.leaves[n] for n in names if n in settings.leaves] for names in kinds.names)
    return torch.tensor([max(costs, default=0.0) for costs in listed])
