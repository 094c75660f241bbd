"""Feature-level corruption (eqs. 21-22): each feature of each arc is dropped on its own."""

from torch import Tensor

from dcrfae.models import masking, randomness
from dcrfae.models.batch import Batch
from dcrfae.models.corruption import Corruption


class FeatureCorruption(Corruption):
    def mask(self, batch: Batch, templates: int, keys: Tensor) -> Tensor:
        if keys.is_cpu:
            return masking.mask(batch, templates, keys, self.threshold)
        draws = randomness.draws(keys[batch.arcs.row], batch.arcs.rank, templates)
        return draws >= self.threshold


CORRUPTION = FeatureCorruption
