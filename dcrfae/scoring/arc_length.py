"""Recognises, without gold trees, a run that has collapsed, as under too large a μ.

Its arcs end up longer than those of random trees, whereas a language's are shorter.
"""

import numpy as np
import torch

from dcrfae import trees
from dcrfae.core.arrays import Ints, Ragged

COLLAPSED = 1.15  # of `relative_arc_length`; docs/research/method.md has the evidence


def relative_arc_length(heads: Ints, sentences: Ragged, projective: bool) -> float:
    """Divide the length of the arcs between words by that of uniformly random trees."""
    position = np.arange(len(heads)) - sentences.per_word(sentences.offsets[:-1]) + 1
    found = int(np.abs(heads - position)[heads > 0].sum())
    expected = 0.0
    for n, count in zip(*np.unique(sentences.lengths, return_counts=True), strict=True):
        ties = torch.zeros(1, n + 1, n + 1)
        uniform = trees.marginals(ties, [n], projective=projective)[0, 1:, 1:].numpy()
        expected += count * (uniform * np.abs(np.arange(n)[:, None] - np.arange(n))).sum()
    return float(found / expected) if expected else 1.0
