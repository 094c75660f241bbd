"""Word-level corruption: a noun or verb tag becomes another tag of its own group."""

import logging
from collections import defaultdict

import numpy as np
import torch
from torch import Tensor

from dcrfae.models import randomness
from dcrfae.models.corruption import Corruption
from dcrfae.tags.text import TagSet, Text

log = logging.getLogger(__name__)


class WordCorruption(Corruption):
    """Swaps among the classes that occur in the training text, each equally likely."""

    changes_tags = True

    members: Tensor  # the classes, group after group; a class that is never swapped stands alone
    places: Tensor  # [classes, 3]: where a class's group starts, its size, and the class's rank

    def __init__(self, rate: float, tagset: TagSet, text: Text) -> None:
        super().__init__(rate, tagset, text)
        present = set(np.unique(text.classes).tolist())
        groups = defaultdict[str | int, list[int]](list)
        for tag, group in enumerate(tagset.groups):
            groups[group if group is not None and tag in present else tag].append(tag)
        members: list[int] = []
        places: dict[int, tuple[int, int, int]] = {}
        for tags in groups.values():
            places |= {tag: (len(members), len(tags), rank) for rank, tag in enumerate(tags)}
            members += tags
        self.register_buffer("members", torch.tensor(members))
        self.register_buffer("places", torch.tensor([places[tag] for tag in sorted(places)]))
        self.is_active = len(groups) < len(tagset)
        if not self.is_active:
            log.warning(
                "Warning: word-level corruption has nothing to swap, as neither nouns nor verbs "
                "have two tags; try tags=fine or tags=xpos"
            )

    def tags(self, tags: Tensor, keys: Tensor) -> Tensor:
        positions = torch.arange(tags.shape[1], device=tags.device)
        whether, which = randomness.draws(keys[:, None], positions, 2).unbind(-1)
        first, size, rank = self.places[tags].unbind(-1)
        uniform = which.long() + randomness.RESOLUTION // 2
        other = (rank + 1 + uniform * (size - 1) // randomness.RESOLUTION) % size
        return torch.where(whether < self.threshold, self.members[first + other], tags)


CORRUPTION = WordCorruption
