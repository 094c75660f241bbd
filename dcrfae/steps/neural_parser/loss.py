"""How the network learns from whole and partial trees."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from dcrfae.core.arrays import Array, Ints
from dcrfae.corpus.annotation import Annotation
from dcrfae.corpus.heads import UNKNOWN
from dcrfae.parts.batch import Batch, send
from dcrfae.parts.decoding import Decoding, Scores
from dcrfae.parts.known_arcs import reachable
from dcrfae.steps.neural_parser.network import Network, States
from dcrfae.steps.tagger.tagger import numbered
from dcrfae.word_classes.text import Text

_PARTS = 0.5  # the weight of their loss


class Targets(NamedTuple):
    """By word. Any may be UNKNOWN."""

    heads: Ints
    reachable: Ints  # the same, less the fewest that keep a tree of the model from having them all
    relations: Ints
    tags: Ints
    parts: Array | None = None  # [words, parts of an analysis]: 0, 1 or NaN
    may_cross: bool = False

    @classmethod
    def of(
        cls, text: Text, annotation: Annotation, names: Sequence[str], decoding: Decoding
    ) -> Self:
        heads, numbers = annotation.heads, {name: i for i, name in enumerate(names)}
        relations = [numbers.get(name, UNKNOWN) for name in annotation.relations]
        labels = np.array(relations, np.int64), numbered(annotation.tags.tolist())
        return cls(heads, reachable(text, heads, decoding), *labels)


def loss(
    network: Network, states: States, batch: Batch, targets: Targets, decoding: Decoding
) -> Tensor:
    """−log P(the known arcs) − log P(the known relations | their arcs), summed over the batch.

    A relation whose head is unknown goes on the arc of the best tree that has the known arcs.
    A network that corrects tags or analyses has their loss too. Where arcs may cross, half of the
    arcs' loss is that of choosing each word's head by itself.
    """
    trees = decoding.trees(batch, Scores(states.arcs))
    agreeing = decoding.trees(batch, Scores(batch.keeping(states.arcs, targets.reachable)))
    heads = batch.of_words(targets.heads)
    heads = heads.where(heads != UNKNOWN, agreeing.argmax())
    total = (trees.log_partition() - agreeing.log_partition()).sum()
    if targets.may_cross:
        known = batch.of_words(targets.heads)[batch.is_word]
        local = head_scores(states.arcs, batch).mT[batch.is_word]
        total = (total + cross_entropy(local, known, ignore_index=UNKNOWN, reduction="sum")) / 2
    if states.parts is not None and targets.parts is not None:
        words = batch.text.word_indices(batch.chosen[0])
        right = send(torch.from_numpy(targets.parts[words]).float(), batch.device)
        scores = states.parts[batch.is_word]
        each = binary_cross_entropy_with_logits(scores, right.nan_to_num(), reduction="none")
        total = total + _PARTS * (each * ~right.isnan()).sum()
    labels = (
        (network.relation_scores(states, heads), targets.relations),
        (states.tags, targets.tags),
    )
    for own, answers in labels:
        if own is not None:
            pair = own[batch.is_word], batch.of_words(answers)[batch.is_word]
            total = total + cross_entropy(*pair, ignore_index=UNKNOWN, reduction="sum")
    return total


def head_scores(arcs: Tensor, batch: Batch) -> Tensor:
    """Make the scores of a softmax over each word's heads."""
    return arcs.where(batch.is_arc, -1e9)


def buckets(sentences: Ints, lengths: Ints, words: int, random: np.random.Generator) -> list[Ints]:
    """Group the sentences into random batches of about so many words, each of like lengths."""
    order = sentences[np.argsort(lengths[sentences] * random.uniform(1, 1.2, len(sentences)))]
    ends = np.cumsum(lengths[order])
    numbers = (ends - 1) * max(round(ends[-1] / words), 1) // ends[-1]
    groups = np.split(order, np.flatnonzero(np.diff(numbers)) + 1)
    return [groups[number] for number in random.permutation(len(groups))]
