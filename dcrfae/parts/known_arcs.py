"""Fits known arcs to the kind of tree that a model has."""

import numpy as np
import torch

from dcrfae.core.arrays import Ints
from dcrfae.corpus.heads import UNKNOWN
from dcrfae.parts.batch import by_length
from dcrfae.parts.decoding import Decoding, Scores
from dcrfae.word_classes.text import Text


def reachable(text: Text, heads: Ints, decoding: Decoding) -> Ints:
    """Keep as many of the known heads as one tree can have. The others become UNKNOWN."""
    sentences = np.flatnonzero(text.count(heads != UNKNOWN))
    part, words = text.select(sentences), text.word_indices(sentences)
    result = heads.copy()
    for batch in by_length(part, 1, torch.device("cpu")):
        own = words[part.word_indices(batch.chosen[0])]
        position = torch.arange(batch.grid[1])[:, None]
        is_known = (batch.padded(heads[own])[:, None] == position) & batch.is_arc
        nearest = decoding.on_host().trees(batch, Scores(is_known.float())).argmax()
        result[own[batch.unpadded(nearest)[0] != heads[own]]] = UNKNOWN
    return result
