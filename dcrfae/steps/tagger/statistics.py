"""What a text shows of its words before any tag is known."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import torch
from torch import Tensor

from dcrfae.steps.tagger import features, groups
from dcrfae.steps.tagger.groups import CLASSES, NONE, WORD, Classes, Members
from dcrfae.steps.tagger.networks import INITIAL_GROUPS
from dcrfae.word_classes.text import Text


class Words(NamedTuple):
    """A text as the tagger sees it."""

    members: Members
    surface: Tensor
    apart: Tensor  # see `groups.breaks`
    distributional: Tensor | None  # only those of the training text


@dataclass(frozen=True, eq=False)
class CorpusStatistics:
    names: list[str]  # of the groups, by key
    classes: Classes
    scale: list[float]  # see `features.scale_of`
    distributional: Tensor  # pooled

    @classmethod
    def of(cls, text: Text, classes: Classes, listed: Sequence[str]) -> tuple[Self, Words]:
        names = groups.names_in(text, classes, listed)
        keys = groups.keys_of(text, _type_keys(names, classes))
        members = groups.weighted(keys)
        counts = members.keys[:, WORD].bincount().numpy()
        scale, others = features.scale_of(text, counts), counts[keys[:, WORD]] - 1
        surface = features.surface(text, others, scale)
        own = features.distributional(text, keys, surface)
        keys[others == 0, CLASSES] = NONE  # a new text's unseen words have no class either
        statistics = cls(names, classes, scale, members.pool(own, len(names)))
        return statistics, Words(members, surface, torch.from_numpy(groups.breaks(text)), own)

    @cached_property
    def type_keys(self) -> groups.TypeKeys:
        return _type_keys(self.names, self.classes)

    def read(self, text: Text) -> Words:
        """Describe the words of a new text."""
        keys = torch.from_numpy(groups.keys_of(text, self.type_keys))
        surface = features.surface(text, self.distributional[keys[:, WORD], -1].numpy(), self.scale)
        apart = torch.from_numpy(groups.breaks(text))
        return Words(Members(keys, torch.zeros(keys.shape)), surface, apart, None)

    def described(self, words: Words) -> Tensor:
        """Build the input of the initial taggers."""
        members = Members(*(part[:, INITIAL_GROUPS] for part in words.members))
        means, totals = members.means(self.distributional, words.distributional)
        share = (totals * 2e4 / self.scale[0]).log1p() / 2
        return torch.cat([means.flatten(1), share, words.surface], 1)


def _type_keys(names: list[str], classes: Classes) -> groups.TypeKeys:
    return groups.TypeKeys({name: key for key, name in enumerate(names)}, classes)
