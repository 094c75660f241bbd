"""Recognises, without gold trees, a run that the unbounded regulariser has ruined.

Its arcs end up longer than those of random trees, whereas a language's are shorter.
"""

import logging

import numpy as np
import torch

from dcrfae import trees
from dcrfae.core.arrays import Ints, Ragged

log = logging.getLogger(__name__)

COLLAPSED = 1.15  # of `relative_arc_length`; docs/research/method.md has the evidence


def warn_of_collapse(heads: Ints, text: Ragged, projective: bool, seed: int, mu: float) -> None:
    if (length := relative_arc_length(heads, text, projective)) > COLLAPSED:
        log.warning(
            f"Warning: the run of seed {seed} has collapsed: its arcs are {length:.1f} "
            f"times as long as those of random trees. Lower mu (now {mu:g})"
        )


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
