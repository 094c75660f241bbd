"""Word-level corruption: a noun or verb tag becomes another tag of its own group."""

import logging
from collections import defaultdict
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn

from dcrfae.classes.text import Inventory
from dcrfae.parts import randomness
from dcrfae.parts.batch import Batch, send
from dcrfae.parts.corruption.noise import Random
from dcrfae.parts.randomness import RESOLUTION

log = logging.getLogger(__name__)


class WordCorruption(nn.Module):
    """Swaps within the inventory's groups, each other class of a group being equally likely."""

    # The classes, group after group; a class that is never swapped stands alone. Each group is
    # listed twice, so that a class is followed by all the others of its group.
    members: Tensor
    places: Tensor  # [classes, 2]: where a class first stands, and the number of those others

    def __init__(self, rate: float, inventory: Inventory) -> None:
        super().__init__()
        self.threshold = randomness.threshold(rate)
        groups = defaultdict[str | int, list[int]](list)
        for tag, group in enumerate(inventory.groups):
            groups[tag if group is None else group].append(tag)
        members: list[int] = []
        places: dict[int, tuple[int, int]] = {}
        for tags in groups.values():
            places |= {tag: (len(members) + rank, len(tags) - 1) for rank, tag in enumerate(tags)}
            members += 2 * tags
        self.register_buffer("members", torch.tensor(members))
        self.register_buffer("places", torch.tensor([places[tag] for tag in sorted(places)]))
        self.is_idle = len(groups) == len(inventory)
        if self.is_idle:
            log.warning(
                "Warning: word-level corruption has nothing to swap, as neither nouns nor verbs "
                "have two tags; try tags=fine or tags=xpos"
            )

    def forward(self, batch: Batch, random: Random) -> Batch:
        draws = random.bits().view(np.int16).reshape(-1, 4)
        swapped = np.flatnonzero(draws[:, 0] < self.threshold)
        uniform = draws[swapped, 1].astype(np.int64) + RESOLUTION // 2
        words, uniform_sent = send(torch.from_numpy(np.stack([swapped, uniform])), batch.device)
        place, others = self.places.index_select(0, batch.classes.take(words)).unbind(1)
        other = self.members.take(place + 1 + uniform_sent * others // RESOLUTION)
        classes = batch.classes.put(words, other)
        return replace(batch, classes=classes, has_own_classes=False)
