"""What a text shows of its words before any tag is known."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import torch
from torch import Tensor

from dcrfae.classes.tagging import groups, habits
from dcrfae.classes.tagging.groups import CLASSES, NONE, WORD, Classes, Members
from dcrfae.classes.tagging.networks import READ
from dcrfae.classes.text import Text


class Words(NamedTuple):
    """A text as the tagger sees it."""

    members: Members
    looks: Tensor
    apart: Tensor  # see `groups.breaks`
    habits: Tensor | None  # only those of the training text


@dataclass(frozen=True, eq=False)
class Survey:
    names: list[str]  # of the groups, by key
    classes: Classes
    scale: list[float]  # see `habits.scale_of`
    habits: Tensor  # pooled

    @classmethod
    def of(cls, text: Text, classes: Classes, listed: Sequence[str]) -> tuple[Self, Words]:
        names = groups.names_in(text, classes, listed)
        keys = groups.keys_of(text, {name: key for key, name in enumerate(names)}, classes)
        members = groups.weighted(keys)
        counts = members.keys[:, WORD].bincount().numpy()
        scale, others = habits.scale_of(text, counts), counts[keys[:, WORD]] - 1
        looks = habits.looks(text, others, scale)
        own = habits.habits(text, keys, looks)
        keys[others == 0, CLASSES] = NONE  # a new text's unseen words have no class either
        survey = cls(names, classes, scale, members.pool(own, len(names)))
        return survey, Words(members, looks, torch.from_numpy(groups.breaks(text)), own)

    @cached_property
    def places(self) -> dict[str, int]:
        return {name: key for key, name in enumerate(self.names)}

    def read(self, text: Text) -> Words:
        """A new text."""
        keys = torch.from_numpy(groups.keys_of(text, self.places, self.classes))
        looks = habits.looks(text, self.habits[keys[:, WORD], -1].numpy(), self.scale)
        apart = torch.from_numpy(groups.breaks(text))
        return Words(Members(keys, torch.zeros(keys.shape)), looks, apart, None)

    def described(self, words: Words) -> Tensor:
        """What the guesser reads."""
        members = Members(*(part[:, READ] for part in words.members))
        means, totals = members.means(self.habits, words.habits)
        share = (totals * 2e4 / self.scale[0]).log1p() / 2
        return torch.cat([means.flatten(1), share, words.looks], 1)
