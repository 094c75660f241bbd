"""The terms of the prior that look at the sentence around an arc."""

import torch
from torch import Tensor, nn

from dcrfae import config
from dcrfae.parts.batch import Batch
from dcrfae.parts.priors.kinds import Kinds
from dcrfae.parts.priors.tag_terms import function_words
from dcrfae.word_classes.text import Inventory


class Length(nn.Module):
    """Arcs between words are short."""

    def __init__(self, settings: config.Prior) -> None:
        super().__init__()
        self.linear, self.logarithmic = settings.length, settings.log_length

    def forward(self, batch: Batch) -> Tensor:
        distance = batch.offsets.abs()
        return -(self.linear * distance + self.logarithmic * distance.clamp(min=1).log())


class Sides(nn.Module):
    """Prepositions attach to a word on their right, and postpositions to one on their left.

    The same goes for every function word but a conjunction. `order.sides` finds its side.
    """

    as_left_child: Tensor  # [classes]: the bonus; as a right child, the class pays as much

    def __init__(self, settings: config.Prior, inventory: Inventory, kinds: Kinds) -> None:
        super().__init__()
        is_conjunction = torch.tensor([tag in settings.conjunctions for tag in inventory.universal])
        counts = function_words(settings, kinds)[kinds.of_classes] & ~is_conjunction
        sides = torch.tensor(inventory.sides or [0.0] * len(inventory))
        self.register_buffer("as_left_child", sides * settings.sides * counts)

    def forward(self, batch: Batch) -> Tensor:
        return -batch.offsets.sign() * self.as_left_child[batch.classes][:, None]


class Punctuation(nn.Module):
    """Arcs seldom cross punctuation, except for those into `prior.punctuation_free`."""

    pays: Tensor  # [classes]

    def __init__(self, settings: config.Prior, inventory: Inventory) -> None:
        super().__init__()
        self.cost = settings.punctuation
        pays = [tag not in settings.punctuation_free for tag in inventory.universal]
        self.register_buffer("pays", torch.tensor(pays))

    def forward(self, batch: Batch) -> Tensor:
        marks = batch.marks_before
        crosses = (marks[:, :, None] != marks[:, None]) & (batch.offsets != 0)
        return -self.cost * (crosses & self.pays[batch.classes][:, None])


class Coordination(nn.Module):
    """The words that a conjunction joins are of one class, and the first heads the second."""

    is_conjunction: Tensor  # [classes]

    def __init__(self, settings: config.Prior, inventory: Inventory) -> None:
        super().__init__()
        self.bonus, self.unlike = settings.coordination, settings.unlike_conjuncts
        is_conjunction = [tag in settings.conjunctions for tag in inventory.universal]
        self.register_buffer("is_conjunction", torch.tensor(is_conjunction))

    def forward(self, batch: Batch) -> Tensor:
        is_conjunction = self.is_conjunction[batch.classes]
        so_far = is_conjunction.cumsum(1)
        crosses = (so_far[:, :, None] != so_far[:, None]) & (batch.offsets != 0)
        crosses &= ~is_conjunction[:, None]
        are_unlike = batch.classes[:, :, None] != batch.classes[:, None]
        return self.bonus * crosses * torch.where(are_unlike, self.unlike, batch.offsets > 0)
