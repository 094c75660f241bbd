"""The harmonic start: before anything is learned, near words are the likelier heads."""

from torch import Tensor

from dcrfae.parts.batch import Batch


def harmonic_counts(batch: Batch) -> Tensor:
    """Scale `inverse_distances` to sum to n in a sentence."""
    counts = inverse_distances(batch)
    return (counts * (batch.device_lengths / counts.sum((1, 2)))[:, None, None]).float()


def inverse_distances(batch: Batch) -> Tensor:
    """An arc counts 1 / distance, and a root arc 1 / n."""
    distances = batch.offsets.abs().double().repeat(len(batch.lengths), 1, 1)
    distances[:, 0] = batch.device_lengths[:, None]
    return distances.reciprocal_().where(batch.is_arc, 0)
