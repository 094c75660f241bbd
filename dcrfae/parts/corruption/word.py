"""Word-level corruption: a noun or verb tag becomes another tag of its own group."""

import logging
from collections import defaultdict
from dataclasses import replace

import torch
from torch import Tensor, nn

from dcrfae.classes.text import Inventory
from dcrfae.parts import randomness
from dcrfae.parts.batch import Batch
from dcrfae.parts.corruption.noise import Random

log = logging.getLogger(__name__)


class WordCorruption(nn.Module):
    """Swaps within the inventory's groups, each other class of a group being equally likely."""

    members: Tensor  # the classes, group after group; a class that is never swapped stands alone
    places: Tensor  # [classes, 3]: where a class's group starts, its size, and the class's rank

    def __init__(self, rate: float, inventory: Inventory) -> None:
        super().__init__()
        self.threshold = randomness.threshold(rate)
        groups = defaultdict[str | int, list[int]](list)
        for tag, group in enumerate(inventory.groups):
            groups[tag if group is None else group].append(tag)
        members: list[int] = []
        places: dict[int, tuple[int, int, int]] = {}
        for tags in groups.values():
            places |= {tag: (len(members), len(tags), rank) for rank, tag in enumerate(tags)}
            members += tags
        self.register_buffer("members", torch.tensor(members))
        self.register_buffer("places", torch.tensor([places[tag] for tag in sorted(places)]))
        self.is_idle = len(groups) == len(inventory)
        if self.is_idle:
            log.warning(
                "Warning: word-level corruption has nothing to swap, as neither nouns nor verbs "
                "have two tags; try tags=fine or tags=xpos"
            )

    def forward(self, batch: Batch, random: Random) -> Batch:
        positions = torch.arange(batch.grid[1], device=batch.device)
        whether, which = randomness.draws(random.keys[:, None], positions, 2).unbind(-1)
        first, size, rank = self.places[batch.classes].unbind(-1)
        uniform = which.long() + randomness.RESOLUTION // 2
        other = (rank + 1 + uniform * (size - 1) // randomness.RESOLUTION) % size
        classes = torch.where(whether < self.threshold, self.members[first + other], batch.classes)
        return replace(batch, classes=classes, has_own_classes=False)
