"""Finds a text's word order: parse it, count the sides, and parse it again knowing them."""

from collections.abc import Sequence

import numpy as np
import torch

from dcrfae.core.arrays import Array, Ints
from dcrfae.corpus.relations import universal_dependencies
from dcrfae.corpus.sentences import BLANK
from dcrfae.parts.batch import by_length
from dcrfae.steps import word_order
from dcrfae.steps.neural_parser.inputs import InputBuilder
from dcrfae.steps.neural_parser.network import Network
from dcrfae.trees import TreeDistribution
from dcrfae.word_classes.text import Inventory, Text

_WORDS, _ROUNDS = 4000, 3


@torch.no_grad()
def infer_sides(
    network: Network,
    inventory: Inventory,
    text: Text,
    heads: Ints,
    given: Array,
    stated: Sequence[str],
) -> Array:
    """From the start of the text. Its known `heads` and `given` relations count as they are."""
    text = text.select(np.flatnonzero(text.offsets[:-1] < _WORDS))
    given, reader = given[: len(text.classes)], InputBuilder(inventory, [])
    names = np.array(universal_dependencies()["names"], object)
    found_heads, relations = np.zeros(len(given), np.int64), given.copy()
    sides = word_order.obeying(word_order.unknown_sides(), stated)
    for _ in range(_ROUNDS):
        for batch in by_length(text, 1, torch.device("cpu")):
            states = network.forward(reader(batch), word_order.encoded(sides[None]))
            best = TreeDistribution(batch.keeping(states.arcs, heads), batch.lengths).argmax()
            words = text.word_indices(batch.chosen[0])
            found_heads[words] = batch.unpadded(best)[0]
            numbers = network.relation_scores(states, best).argmax(2)
            relations[words] = names[batch.unpadded(numbers)[0]]
        labels = np.where(given == BLANK, relations, given).tolist()
        sides = word_order.obeying(word_order.sides_in(text, found_heads, labels), stated)
    return sides
