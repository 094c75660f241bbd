"""Labelled attachment and tag accuracy, for a system that has the gold words."""

from typing import Any

import numpy as np

from dcrfae.core.arrays import Flags
from dcrfae.corpus.given import without_guesses
from dcrfae.corpus.relations import in_ud_case
from dcrfae.corpus.sentences import BLANK
from dcrfae.scoring.accuracy import percent
from dcrfae.scoring.labels import by_relation, real_tags, without_subtypes
from dcrfae.scoring.predicted import Predicted
from dcrfae.scoring.reference import Reference


def labelled_figures(reference: Reference, system: Predicted) -> dict[str, Any]:
    figures: dict[str, Any] = {"las": None, "upos": _upos(reference, system), "by_relation": None}
    figures["las_with_subtypes"] = None
    if reference.labelled.any() and system.relations is not None:
        correct, counted = labelled_correctly(reference, system), reference.labelled
        found = without_subtypes(system.relations)[reference.gold.scored]
        figures["las"] = percent(correct[counted])
        own, gold = (
            np.array(in_ud_case(side), object)[reference.gold.scored]
            for side in (system.relations, reference.gold.corpus.relations)
        )
        figures["las_with_subtypes"] = percent((correct & (own == gold))[counted])
        figures["by_relation"] = by_relation(
            found[correct], found[counted], reference.relations[counted]
        )
    return figures


def labelled_correctly(reference: Reference, system: Predicted) -> Flags:
    """Flag the scored words that have the gold head and the gold relation."""
    assert system.relations is not None
    same = without_subtypes(system.relations)[reference.gold.scored] == reference.relations
    return np.asarray(reference.gold.correct(system.heads) & same & reference.labelled)


def _upos(reference: Reference, system: Predicted) -> float | None:
    """Score the tags, unless they all equal the gold ones, which means that the system was given
    them.
    """
    if system.tags is None or not real_tags(reference.gold.corpus.upos):
        return None
    gold, own = (np.array(tags, dtype=object) for tags in (reference.gold.corpus.upos, system.tags))
    is_given = np.array(without_guesses(reference.gold.corpus, ["upos"]).upos, object) != BLANK
    if not ((own != gold) & (own != BLANK) & is_given).any():
        return None
    return percent((own == gold)[reference.gold.scored & is_given])
