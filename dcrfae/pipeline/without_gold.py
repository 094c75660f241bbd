"""The figures of a trained model that need no gold trees."""

import numpy as np

from dcrfae.corpus.corpus import Corpus
from dcrfae.pipeline.processing import Processing
from dcrfae.pipeline.training import Training
from dcrfae.scoring.accuracy import agreement
from dcrfae.scoring.arc_length import COLLAPSED, relative_arc_length


def figures_without_gold(training: Training, held_out: Corpus | None) -> list[dict[str, float]]:
    """Measure each run. `collapsed` is a flag, and a figure that cannot be had is left out."""
    text, model = training.trees.trainer.text, training.trees.trainer.model
    heads = model.parse(text)
    lengths = [relative_arc_length(own, text, model.decoding.projective) for own in heads]
    columns = {"arc_length": lengths}
    columns["collapsed"] = [length > COLLAPSED for length in lengths]
    if model.runs > 1:
        columns["agreement"] = agreement(heads).tolist()
    if held_out:
        processing = Processing(training.so_far(), keeps_tags=False)
        other = processing.classified(held_out)[1].text
        other = other.select(np.flatnonzero(other.lengths <= training.settings.data.max_length))
        if len(other.classes) and (found := model.mean_log_likelihood(other)):
            columns["held_out_likelihood"] = found
    return [{name: own[run] for name, own in columns.items()} for run in range(model.runs)]
