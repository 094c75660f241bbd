"""`model=rules`: the prior alone."""

from torch import Tensor

from dcrfae.models.fixed import Fixed, FixedTrainer

_TIE_BREAK = 2**-10  # of two trees that the prior likes alike, the one with shorter arcs wins


class Rules(Fixed):
    name = "rules"

    def score(self, head: Tensor, child: Tensor) -> Tensor:
        return -_TIE_BREAK * ((head - child).abs() + (head < child) / 2) * (head > 0)


class RulesTrainer(FixedTrainer):
    model_class = Rules


TRAINER = RulesTrainer
