"""`model=left_chain`: each word's head is the word on its left."""

from torch import Tensor

from dcrfae.models.fixed import OFF_CHAIN, Fixed, FixedTrainer


class LeftChain(Fixed):
    name = "left_chain"

    def score(self, head: Tensor, child: Tensor) -> Tensor:
        return OFF_CHAIN * (head != child - 1)


class LeftChainTrainer(FixedTrainer):
    model_class = LeftChain


TRAINER = LeftChainTrainer
