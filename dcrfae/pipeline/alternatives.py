"""The universal parser's other choices for the words of a parsed sentence."""

from typing import NamedTuple

import numpy as np

from dcrfae.core.arrays import Array
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.heads import UNKNOWN, prune, read_heads
from dcrfae.corpus.sentences import BLANK
from dcrfae.pipeline.parser import Parser
from dcrfae.pipeline.processing import Processing, tree_step
from dcrfae.steps.neural_parser.step import NeuralParser
from dcrfae.steps.tagger.networks import TAGS

_HEADS, _LABELS = 4, 6  # the most that are listed
_TEMPERATURE = 2  # the network is too sure of its labels

Ranked = list[tuple[str, float]]  # values with their chances, the likeliest first


class Alternatives(NamedTuple):
    heads: Ranked
    relations: Ranked  # under the head that the word has
    tags: Ranked


def alternatives(parser: Parser, given: Corpus, parsed: Corpus) -> list[Alternatives]:
    """`given` is one sentence with the user's cells, and `parsed` is the same with all of them.

    The heads do not depend on the given arcs, which may be what the user wants to change.
    """
    step, blanks = tree_step(parser.steps), [BLANK] * len(given.forms)
    found = [Alternatives([], [], []) for _ in blanks]
    free = given.with_cells("head", blanks).with_cells("deprel", blanks)
    text, is_mark, _ = Processing(parser, keep=True).classified(free)[1]
    if not isinstance(step, NeuralParser) or not len(text.classes):
        return found
    heads = prune(read_heads(parsed), parsed, ~is_mark)
    with step.model.remembering(text):
        posteriors = step.model.posteriors(next(step.model.batches(text)))[0].cpu().numpy()
        heads = np.where(heads == UNKNOWN, posteriors[:, 1:].argmax(0), heads)
        scores = step.model.label_scores(text, heads)
    numbers = [0, *(np.flatnonzero(~is_mark) + 1).tolist()]
    names, relations = [str(number) for number in numbers], step.relations
    for word, place in enumerate(numbers[1:]):
        chances = step.calibrated(posteriors[:, word + 1]) * (np.arange(len(names)) != word + 1)
        is_apt = np.isin(
            relations.names, relations.of_others if heads[word] else relations.of_roots
        )
        found[place - 1] = Alternatives(
            _ranked(names, chances / max(chances.sum(), 1), _HEADS),
            _ranked(relations.names, _shares(scores.relations[word]) * is_apt, _LABELS),
            _ranked(list(TAGS), _shares(scores.tags[word]) * scores.tags.any(), _LABELS),
        )
    return found


def _shares(scores: Array) -> Array:
    odds = np.exp((scores - scores.max()) / _TEMPERATURE)
    return np.asarray(odds / odds.sum())


def _ranked(names: list[str], chances: Array, most: int) -> Ranked:
    best = np.argsort(-chances, kind="stable")[:most]
    return [(names[n], round(float(chances[n]), 2)) for n in best if chances[n] > 0]
