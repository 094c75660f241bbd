"""Where a system's errors lie."""

from typing import Any

import numpy as np

from dcrfae.core.arrays import Flags, Ints
from dcrfae.scoring.accuracy import Gold, percent

SENTENCE_LENGTHS = {
    "1-5": 5,
    "6-10": 10,
    "11-15": 15,
    "16-20": 20,
    "21-30": 30,
    "31-40": 40,
    "41+": np.inf,
}
ARC_LENGTHS = {"root": 0, "1": 1, "2": 2, "3-6": 6, "7+": np.inf}


def breakdowns(gold: Gold, heads: Ints, tags: list[str]) -> dict[str, Any]:
    """`heads` and `tags` have an entry for every word of the corpus. Figures are in percent."""
    sentences, predicted = gold.sentences, gold.prune(heads)
    correct, known = gold.correct(heads), gold.known
    before = sentences.per_word(sentences.offsets[:-1]) - 1  # + a position gives a flat index
    position = np.arange(len(correct)) - before
    reversed_arc = (predicted > 0) & (gold.heads[before + predicted] == position)
    to_grandparent = (gold.heads > 0) & (gold.heads[before + gold.heads] == predicted)
    lengths = sentences.lengths
    arc_lengths = np.where(gold.heads > 0, np.abs(gold.heads - position), 0)

    scored_tags = np.array(tags)[gold.scored]
    gold_tags, predicted_tags = (
        np.where(tree > 0, scored_tags[before + tree], "ROOT") for tree in (gold.heads, predicted)
    )
    is_whole = (sentences.count(known) == lengths) & (lengths > 0)
    complete_match = percent((sentences.count(correct) == lengths)[is_whole])
    correct, gold_tags, predicted_tags = correct[known], gold_tags[known], predicted_tags[known]
    sentence_lengths = sentences.per_word(lengths)[known]
    return {
        "undirected": percent(correct | reversed_arc[known]),
        # Neutral edge direction (Schwartz et al. 2011): the gold head, child or grandparent.
        "ned": percent(correct | reversed_arc[known] | to_grandparent[known]),
        "complete_match": complete_match,
        "by_sentence_length": _binned(correct, sentence_lengths, SENTENCE_LENGTHS),
        "by_arc_length": _binned(correct, arc_lengths[known], ARC_LENGTHS),
        "by_head_tag": {
            str(tag): _retrieval(correct, predicted_tags == tag, gold_tags == tag)
            for tag in np.union1d(gold_tags, predicted_tags)
        },
    }


def _binned(correct: Flags, values: Ints, bounds: dict[str, float]) -> dict[str, Any]:
    bins = np.searchsorted(list(bounds.values()), values)
    return {
        name: {"accuracy": percent(correct[bins == i]), "words": int((bins == i).sum())}
        for i, name in enumerate(bounds)
        if (bins == i).any()
    }


def _retrieval(correct: Flags, predicted: Flags, relevant: Flags) -> dict[str, Any]:
    both = int(predicted.sum() + relevant.sum())
    return {
        "precision": percent(correct[predicted]),
        "recall": percent(correct[relevant]),
        "f1": 200 * int(correct[relevant].sum()) / both,
        "words": int(relevant.sum()),
    }
