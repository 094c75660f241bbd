"""Word-level corruption: a noun or verb tag becomes another tag of its own group."""

import logging
from collections import defaultdict
from dataclasses import replace

import numpy as np
import torch

from dcrfae.core.arrays import Array, Ints
from dcrfae.core.compiling import kernel
from dcrfae.parts import randomness
from dcrfae.parts.batch import Batch, send
from dcrfae.parts.corruption.noise import Random
from dcrfae.parts.randomness import RESOLUTION
from dcrfae.word_classes.text import Inventory

log = logging.getLogger(__name__)


class WordCorruption:
    """Swaps within the inventory's groups, each other class of a group being equally likely.

    It works on the host, where a batch's few words cost less than a device's operations would.
    """

    def __init__(self, rate: float, inventory: Inventory) -> None:
        self.threshold = randomness.threshold(rate)
        groups = defaultdict[str | int, list[int]](list)
        for tag, group in enumerate(inventory.groups):
            groups[tag if group is None else group].append(tag)
        # The classes, group after group; a class that is never swapped stands alone. Each group is
        # listed twice, so that a class is followed by all the others of its group.
        members: list[int] = []
        self.places, self.others = np.zeros((2, len(inventory)), np.int64)
        for tags in groups.values():
            self.places[tags] = len(members) + np.arange(len(tags))
            self.others[tags] = len(tags) - 1
            members += 2 * tags
        self.members = np.array(members)
        self.is_idle = len(groups) == len(inventory)
        if self.is_idle:
            log.warning(
                "Warning: word-level corruption has nothing to swap, as neither nouns nor verbs "
                "have two tags; try tags=fine or tags=xpos"
            )

    def __call__(self, batch: Batch, random: Random) -> Batch:
        classes, draws = batch.host_classes().copy(), random.bits().view(np.int16).reshape(-1, 4)
        _swap(classes.reshape(-1), draws, self.threshold, self.members, self.places, self.others)
        sent = send(torch.from_numpy(classes), batch.device)
        return replace(batch, classes=sent, has_own_classes=False)


@kernel(nogil=True)
def _swap(
    classes: Ints, draws: Array, threshold: int, members: Ints, places: Ints, others: Ints
) -> None:
    """A word's first draw says whether it changes, and its second to what."""
    for word, own in enumerate(classes):
        step = 1 + (draws[word, 1] + RESOLUTION // 2) * others[own] // RESOLUTION
        classes[word] = members[places[own] + step * (draws[word, 0] < threshold)]
