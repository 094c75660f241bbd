"""The harmonic start: before anything is learned, near words are the likelier heads."""

import torch
from torch import Tensor

from dcrfae.parts.batch import Batch


def harmonic_counts(batch: Batch) -> Tensor:
    """`inverse_distances`, scaled to sum to n in a sentence."""
    counts = inverse_distances(batch)
    return (counts * (batch.device_lengths / counts.sum((1, 2)))[:, None, None]).float()


def inverse_distances(batch: Batch) -> Tensor:
    """An arc counts 1 / distance, and a root arc 1 / n."""
    arcs, lengths = batch.arcs, batch.device_lengths
    distance = torch.where(arcs.head == 0, lengths[arcs.row], (arcs.head - arcs.child).abs())
    return batch.to_grid(1 / distance.double())
