"""Feature-level corruption (eqs. 21-22): each feature of each arc is dropped on its own."""

from torch import Tensor

from dcrfae.models import randomness
from dcrfae.models.batch import Batch
from dcrfae.models.crf_autoencoder.corruption import Corruption


class FeatureCorruption(Corruption):
    def mask(self, batch: Batch, templates: int, keys: Tensor) -> Tensor:
        arcs = batch.arcs
        draws = randomness.draws(keys.index_select(0, arcs.row), arcs.rank, templates)
        return (draws >= self.threshold).float()


CORRUPTION = FeatureCorruption
