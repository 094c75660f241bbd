"""The tagger's small networks. They are learned from other languages, and know no word."""

from collections.abc import Mapping
from typing import Self

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, relu

from dcrfae.classes.tagging.groups import GROUPS
from dcrfae.classes.tagging.habits import HABITS, LOOKS
from dcrfae.core.generators import Initialising
from dcrfae.corpus.sentences import UNIVERSAL_TAGS

TAGS = tuple(sorted(UNIVERSAL_TAGS - {"PUNCT"}))
READ = [0, 2, 3, 5, 7, 8]  # the groups whose habits the guesser reads
GUESSERS = 3  # each is learned without a third of the languages
ORDERS = 4  # the sides of subject, object, adposition and adjective: −1, 1, or 0 if unknown
CLUES, AMOUNTS = 4 * len(GROUPS) + 9, 3 * len(GROUPS) + LOOKS + 1


class Guesser(nn.Module):
    """A first guess at a word's tag, from its habits and those of its neighbours."""

    def __init__(self, width: int = 48) -> None:
        super().__init__()
        self.words = nn.Linear(len(READ) * (HABITS + 1) + LOOKS, 2 * width)
        self.order = nn.Linear(ORDERS, 2 * width, bias=False)
        self.context = nn.Linear(3 * width, width)
        self.tags = nn.Linear(2 * width, len(TAGS))

    def forward(self, words: Tensor, order: Tensor, apart: Tensor, p: float = 0) -> Tensor:
        """Of words in the order of their text. `apart` is from `groups.breaks`."""
        values, gates = self.words(dropout(words, p, p > 0)).chunk(2, 1)
        shifts, sides = self.order(order).chunk(2, -1)
        own = dropout(relu(values + shifts + gates * sides), p, p > 0)
        before, after = (own.roll(step, 0) * (apart[:, [n]] < 2) for n, step in enumerate((1, -1)))
        context = dropout(relu(self.context(torch.cat([before, own, after], 1))), p, p > 0)
        scores: Tensor = self.tags(torch.cat([own, context], 1))
        return scores


class Judge(nn.Module):
    """Weighs the clues for each tag of a word, by the same rule for every tag."""

    def __init__(self, width: int = 32) -> None:
        super().__init__()
        self.clues, self.amounts = nn.Linear(CLUES, width), nn.Linear(AMOUNTS, 3 * width)
        self.tags = nn.Parameter(torch.zeros(len(TAGS), width))
        self.hidden, self.score = nn.Linear(width, width // 2), nn.Linear(width // 2, 1)
        self.gains = nn.Linear(2 * width, CLUES)
        nn.init.zeros_(self.gains.weight)

    def forward(self, clues: Tensor, amounts: Tensor) -> Tensor:
        """From `[words, CLUES, TAGS]` and `[words, AMOUNTS]` to `[words, TAGS]`."""
        shifts, context = self.amounts(amounts).tensor_split([self.tags.shape[1]], 1)
        hidden = relu(self.hidden(relu(self.clues(clues.mT) + shifts[:, None] + self.tags)))
        summed = (self.gains(relu(context))[..., None] * clues).sum(1)
        scores: Tensor = self.score(hidden)[..., 0] + summed
        return scores


class Networks(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.guessers, self.judge = nn.ModuleList(Guesser() for _ in range(GUESSERS)), Judge()

    @classmethod
    def of(cls, tensors: Mapping[str, Tensor]) -> Self:
        with Initialising():  # its random start is thrown away
            networks = cls()
        networks.load_state_dict(tensors)
        return networks
