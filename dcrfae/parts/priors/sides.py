"""Prepositions attach to a word on their right, and postpositions to one on their left.

So it is for every function word but a conjunction. Its side is read off the text, by `order.sides`.
"""

import torch
from torch import Tensor, nn

from dcrfae import config
from dcrfae.classes.text import Inventory
from dcrfae.parts.batch import Batch
from dcrfae.parts.priors.kinds import Kinds
from dcrfae.parts.priors.leaves import function_words


class Sides(nn.Module):
    as_left_child: Tensor  # [classes]: the bonus; as a right child, the class pays as much

    def __init__(self, settings: config.Prior, inventory: Inventory, kinds: Kinds) -> None:
        super().__init__()
        is_conjunction = torch.tensor([tag in settings.conjunctions for tag in inventory.universal])
        counts = function_words(settings, kinds)[kinds.of_classes] & ~is_conjunction
        sides = torch.tensor(inventory.sides or [0.0] * len(inventory))
        self.register_buffer("as_left_child", sides * settings.sides * counts)

    def forward(self, batch: Batch) -> Tensor:
        return -batch.offsets.sign() * self.as_left_child[batch.classes][:, None]
