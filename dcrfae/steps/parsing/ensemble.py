"""Several parsers decoded as one tree: the one that has the most arcs right, in their mean view."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from dcrfae.core.arrays import Ints
from dcrfae.parts.batch import Batch, by_length
from dcrfae.parts.decoding import Scores
from dcrfae.steps.parsing.model import Model
from dcrfae.word_classes.text import Text


@torch.no_grad()
def vote(members: Sequence[tuple[Model, Text]]) -> tuple[Ints, NDArray[np.float64]]:
    """Choose each word's head by the mean posterior over all runs of all models, and return both.

    The texts are the same words, each in its model's classes. Arcs may cross if those of any model
    may.
    """
    model, text = min(members, key=lambda member: member[0].decoding.projective)
    heads, confidence = np.zeros(len(text.classes), np.int64), np.zeros(len(text.classes))
    for batch in by_length(text, 1, model.device):
        each = (
            member.posteriors(Batch.of(own, batch.chosen.repeat(member.runs, 0), member.device))
            for member, own in members
        )
        mean = torch.cat(
            [posteriors.to(model.device).view(-1, *batch.grid) for posteriors in each]
        ).mean(0)
        best = model.best(batch, Scores(mean), parsing=True).heads
        words = text.word_indices(batch.chosen[0])
        heads[words] = batch.unpadded(best)[0]
        confidence[words] = batch.unpadded(mean.gather(1, best[:, None])[:, 0])[0]
    return heads, confidence
