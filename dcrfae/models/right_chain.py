"""`model=right_chain`: each word's head is the word on its right."""

from torch import Tensor

from dcrfae.models.fixed import OFF_CHAIN, Fixed, FixedTrainer


class RightChain(Fixed):
    name = "right_chain"

    def score(self, head: Tensor, child: Tensor) -> Tensor:
        return OFF_CHAIN * ((head != child + 1) & (head > 0))


class RightChainTrainer(FixedTrainer):
    model_class = RightChain


TRAINER = RightChainTrainer
