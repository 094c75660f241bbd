"""The tagger's small networks. They are learned from other languages, and know no word."""

from collections.abc import Mapping
from typing import NamedTuple, Self

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, linear, relu

from dcrfae.core.generators import Initialising
from dcrfae.corpus.sentences import UNIVERSAL_TAGS
from dcrfae.steps.tagger.features import DISTRIBUTIONAL, SURFACE
from dcrfae.steps.tagger.groups import GROUPS

TAGS = tuple(sorted(UNIVERSAL_TAGS - {"PUNCT"}))
# An initial tagger reads the distributional features of these groups.
INITIAL_GROUPS = [
    GROUPS.index(name) for name in ("word", "fine class", "last 1", "last 3", "first 2", "first 5")
]
INITIAL_TAGGERS = 3  # each is learned without a third of the languages
ORDERS = 4  # the sides of subject, object, adposition and adjective: −1, 1, or 0 if unknown
EVIDENCE, COUNTS = 4 * len(GROUPS) + 9, 3 * len(GROUPS) + SURFACE + 1


# Files of weights know some layers by other names.
_STORED = {
    "initial_taggers": "guessers",
    "refiner": "judge",
    "evidence": "clues",
    "counts": "amounts",
}


class InitialTagger(nn.Module):
    """Predicts a word's tag from its distributional features and those of its neighbours."""

    def __init__(self, width: int = 48) -> None:
        super().__init__()
        self.words = nn.Linear(len(INITIAL_GROUPS) * (DISTRIBUTIONAL + 1) + SURFACE, 2 * width)
        self.order = nn.Linear(ORDERS, 2 * width, bias=False)
        self.context = nn.Linear(3 * width, width)
        self.tags = nn.Linear(2 * width, len(TAGS))

    def forward(self, words: Tensor, order: Tensor, apart: Tensor, p: float = 0) -> Tensor:
        """Score the tags of words that are in the order of their text.

        `apart` is from `groups.breaks`.
        """
        return self.in_context(self.words(dropout(words, p, p > 0)), order, apart, p)

    def of_types(self, types: Tensor, places: Tensor, surface: Tensor) -> Tensor:
        """Apply the first layer to words that have the features of the `types` at these places."""
        of_types, of_surface = self.words.weight.tensor_split([-SURFACE], 1)
        shared = linear(types, of_types, self.words.bias)
        return shared.index_select(0, places).addmm_(surface, of_surface.T)

    def in_context(self, first: Tensor, order: Tensor, apart: Tensor, p: float = 0) -> Tensor:
        values, gates = first.chunk(2, 1)
        shifts, sides = self.order(order).chunk(2, -1)
        own = dropout(relu(values + shifts + gates * sides), p, p > 0)
        before, after = (own.roll(step, 0) * (apart[:, [n]] < 2) for n, step in enumerate((1, -1)))
        context = dropout(relu(self.context(torch.cat([before, own, after], 1))), p, p > 0)
        scores: Tensor = self.tags(torch.cat([own, context], 1))
        return scores


class Weighed(NamedTuple):
    """The refiner's results that are linear in the evidence."""

    first: Tensor  # [words, TAGS, width], the input of the hidden layers
    gains: Tensor  # [words, EVIDENCE, 1]
    summed: Tensor  # [words, TAGS]


class Refiner(nn.Module):
    """Weighs the evidence for each tag of a word, by the same rule for every tag."""

    def __init__(self, width: int = 32) -> None:
        super().__init__()
        self.evidence, self.counts = nn.Linear(EVIDENCE, width), nn.Linear(COUNTS, 3 * width)
        self.tags = nn.Parameter(torch.zeros(len(TAGS), width))
        self.hidden, self.score = nn.Linear(width, width // 2), nn.Linear(width // 2, 1)
        self.gains = nn.Linear(2 * width, EVIDENCE)
        nn.init.zeros_(self.gains.weight)

    def forward(self, evidence: Tensor, counts: Tensor) -> Tensor:
        """Turn `[words, EVIDENCE, TAGS]` and `[words, COUNTS]` into scores, `[words, TAGS]`."""
        return self.scores(self.weighed(evidence, counts))

    def weighed(self, evidence: Tensor, counts: Tensor) -> Weighed:
        shifts, context = self.counts(counts).tensor_split([self.tags.shape[1]], 1)
        first = self.evidence(evidence.mT).add_(shifts[:, None]).add_(self.tags)
        gains = self.gains(relu(context))[..., None]
        return Weighed(first, gains, (gains * evidence).sum(1))

    def revise(self, weighed: Weighed, rows: slice, change: Tensor) -> None:
        """Take in a change to some rows of the evidence, which is faster than weighing it anew."""
        weights = self.evidence.weight[:, rows].T
        weighed.first.flatten(0, 1).addmm_(change.mT.flatten(0, 1), weights)
        weighed.summed.add_((weighed.gains[:, rows] * change).sum(1))

    def scores(self, weighed: Weighed) -> Tensor:
        hidden = self.hidden(relu(weighed.first)).relu_()
        scores: Tensor = self.score(hidden)[..., 0] + weighed.summed
        return scores


class Networks(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.initial_taggers = nn.ModuleList(InitialTagger() for _ in range(INITIAL_TAGGERS))
        self.refiner = Refiner()

    def stored(self) -> dict[str, Tensor]:
        return {_stored(name): weights for name, weights in self.state_dict().items()}

    @classmethod
    def of_stored(cls, tensors: Mapping[str, Tensor]) -> Self:
        with Initialising():  # its random start is thrown away
            networks = cls()
        networks.load_state_dict({name: tensors[_stored(name)] for name in networks.state_dict()})
        return networks


def _stored(name: str) -> str:
    return ".".join(_STORED.get(part, part) for part in name.split("."))
