"""Keeps the time of training from growing with the text."""

import numpy as np

from dcrfae.core.arrays import Flags, Ints, Ragged
from dcrfae.parts import randomness

_STRETCH = 20  # sentences that are drawn together, since words recur in a passage


def annotated_and_sample(text: Ragged, is_known: Flags, words: int) -> Ints:
    """In order, the sentences with a known word, and about so many words of the others."""
    stretches = randomness.permutations(
        randomness.keys_for([0], "sample"), len(text) // _STRETCH + 1
    )
    order = np.argsort(stretches[0][np.arange(len(text)) // _STRETCH], kind="stable")
    is_annotated = text.count(is_known) > 0
    others = order[~is_annotated[order] & (text.lengths[order] > 0)]
    others = others[np.cumsum(text.lengths[others]) - text.lengths[others] < words]
    return np.union1d(np.flatnonzero(is_annotated), others)
