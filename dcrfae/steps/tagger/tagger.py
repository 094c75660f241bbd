"""A tagger for one language. Fitting it collects counts, and trains no network.

Initial taggers give each word its first probabilities. The refiner then corrects those in rounds,
from the user's tags and word list and from the last round's posteriors of similar words.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor

from dcrfae.core.arrays import Array, Flags, Ints
from dcrfae.core.hashing import mixed
from dcrfae.steps.tagger import evidence, groups
from dcrfae.steps.tagger.evidence import NO_TAG, Supervision, TagPosteriors
from dcrfae.steps.tagger.features import SURFACE
from dcrfae.steps.tagger.networks import INITIAL_GROUPS, TAGS, Networks
from dcrfae.steps.tagger.statistics import CorpusStatistics, Words
from dcrfae.word_classes.text import UNSEEN, Text

OUTPUTS = len(TAGS) + SURFACE + 2  # the columns of `Text.tagger_output`
_ROUNDS = 3  # if the user knows any tags. With none, further rounds only drift from the guess
_FOLDS = 5
_TEXT = 20_000  # words of a new text at a time
_PART = 1024  # words at a time, so that their evidence stays in the processor's cache


@dataclass(frozen=True, eq=False)
class Tagger:
    networks: Networks
    statistics: CorpusStatistics
    order: list[float]  # see `networks.ORDERS`
    given: Supervision
    posteriors: TagPosteriors

    @classmethod
    @torch.no_grad()
    def fit(
        cls,
        networks: Networks,
        text: Text,
        classes: groups.Classes,
        tags: Ints,
        listed: Mapping[str, str],
        order: Sequence[float],
        holds_out: bool = True,
    ) -> tuple[Self, Array]:
        """Fit a tagger, and also return cross-validated output for the sentences that have `tags`.

        That output is as noisy as a new text's. It is 0 unless `holds_out` is set.
        """
        statistics, words = CorpusStatistics.of(text, classes, list(listed))
        initial = initial_probabilities(networks.initial_taggers, statistics, words, order)
        known, of_list = torch.from_numpy(tags), pooled_list(statistics, listed)
        given = Supervision.of(words, known, of_list)
        posteriors = refine(networks, words, initial, known, given)[0]

        held_out = np.zeros((len(tags), OUTPUTS), np.float32)
        for own in folds_of(text, tags) if holds_out else ():
            others = known.index_fill(0, own, NO_TAG)
            less = Supervision.of(words, others, of_list)
            probabilities = refine(networks, words, initial, others, less, own)[1]
            held_out[own.numpy()] = as_output(probabilities, words.surface[own], less)
        tagged = np.flatnonzero(text.count(tags != NO_TAG))
        tagger = cls(networks, statistics, list(order), given, posteriors)
        return cls.of_saved(*tagger.saved()), held_out[text.word_indices(tagged)]

    @torch.no_grad()
    def predict(self, text: Text) -> Array:
        """Return `Text.tagger_output` of a new text. It goes a part at a time, to save memory."""
        sentences = np.flatnonzero(text.lengths)
        parts = np.split(sentences, np.flatnonzero(np.diff(text.offsets[sentences] // _TEXT)) + 1)
        each = [self._predict(text.select(part)) for part in parts if len(part)]
        return np.concatenate([np.zeros((0, OUTPUTS), np.float32), *each])

    def _predict(self, text: Text) -> Array:
        """Refine twice, since the second round knows more of each word's neighbours.

        Both rounds share a part's other evidence, so it takes in one more word on each side.
        """
        words, known = self.statistics.read(text), (self.given, self.posteriors)
        initial, refiner = self._initial(words), self.networks.refiner
        context, scores = evidence.in_context(words, initial, *known), torch.empty_like(initial)
        for start in range(0, len(initial), _PART):
            first = max(start - 1, 0)
            part = torch.arange(first, min(start + _PART + 1, len(initial)))
            weighed = refiner.weighed(*evidence.gather(words, part, initial, context, None, *known))
            own = words._replace(apart=words.apart[part])
            better = evidence.in_context(own, refiner.scores(weighed).softmax(1), *known)
            refiner.revise(weighed, evidence.OF_CONTEXT, better - context[part])
            scores[start : start + _PART] = refiner.scores(weighed)[start - first :][:_PART]
        return as_output(scores.softmax(1), words.surface, self.given)

    def _initial(self, words: Words) -> Tensor:
        """Compute `initial_probabilities`, and describe the words of the same groups only once."""
        keys = mixed(*words.members.keys[:, INITIAL_GROUPS].numpy().T)
        _, firsts, places = map(torch.from_numpy, np.unique(keys, True, True))
        types = words._replace(members=words.members.of(firsts), surface=words.surface[firsts, :0])
        inputs = self.statistics.described(types), places, words.surface
        taggers: Any = self.networks.initial_taggers
        order = torch.tensor(self.order, dtype=torch.float32)
        each = [own.in_context(own.of_types(*inputs), order, words.apart) for own in taggers]
        return torch.stack(each).mean(0).softmax(1)

    def saved(self) -> tuple[dict[str, Any], dict[str, Tensor]]:
        """Fields for JSON, and tensors. The large ones are rounded to half their size."""
        statistics = self.statistics
        fields = {
            "names": statistics.names,
            "classes": dict(statistics.classes),
            "scale": statistics.scale,
        }
        pools = {"habits": statistics.distributional, "believed": self.posteriors.pooled}
        pools |= {"tagged": self.given.tagged, "listed": self.given.listed}
        tensors = {name: pool.bfloat16() for name, pool in pools.items()}
        tensors |= {"known_pairs": self.given.pairs, "believed_pairs": self.posteriors.pairs}
        tensors |= {name: weights.half() for name, weights in self.networks.stored().items()}
        return fields | {"order": self.order}, tensors

    @classmethod
    def of_saved(cls, fields: Mapping[str, Any], tensors: Mapping[str, Tensor]) -> Self:
        own = {name: tensor.float() for name, tensor in tensors.items()}
        statistics = CorpusStatistics(
            fields["names"], fields["classes"], fields["scale"], own.pop("habits")
        )
        given = Supervision(own.pop("tagged"), own.pop("listed"), own.pop("known_pairs"))
        posteriors = TagPosteriors(own.pop("believed"), own.pop("believed_pairs"))
        return cls(Networks.of_stored(own), statistics, fields["order"], given, posteriors)


def numbered(tags: Sequence[str]) -> Ints:
    places = {tag: place for place, tag in enumerate(TAGS)}
    return np.array([places.get(tag, NO_TAG) for tag in tags], np.int64)


def folds_of(text: Text, tags: Ints) -> list[Tensor]:
    """Split the words of the tagged sentences into folds."""
    tagged = np.flatnonzero(text.count(tags != NO_TAG))
    folds = (tagged[fold::_FOLDS] for fold in range(min(_FOLDS, len(tagged))))
    return [torch.from_numpy(text.word_indices(fold)) for fold in folds]


def pooled_list(statistics: CorpusStatistics, listed: Mapping[str, str]) -> Tensor:
    keys = torch.from_numpy(groups.keys_of_types(list(listed), statistics.type_keys))
    tags = torch.from_numpy(numbered(list(listed.values())))
    return evidence.pool_list(keys, tags, len(statistics.names))


def initial_probabilities(
    initial_taggers: Any, statistics: CorpusStatistics, words: Words, order: Sequence[float]
) -> Tensor:
    """Return each word's probabilities of TAGS, from the mean scores of the initial taggers."""
    described, sides = statistics.described(words), torch.tensor(order, dtype=torch.float32)
    return (
        torch.stack([each(described, sides, words.apart) for each in initial_taggers])
        .mean(0)
        .softmax(1)
    )


def refine(
    networks: Networks,
    words: Words,
    initial: Tensor,
    tags: Tensor,
    given: Supervision,
    wanted: Tensor | None = None,
) -> tuple[TagPosteriors, Tensor]:
    """Return the posteriors of the training text, and the probabilities of the `wanted` words."""
    probabilities = evidence.with_known(initial, tags)
    posteriors, own = TagPosteriors.of(words, probabilities, given)
    for _ in range(_ROUNDS - 1 if given.is_any else 0):
        probabilities = refined_once(
            networks, words, initial, probabilities, given, posteriors, own
        )
        probabilities = evidence.with_known(probabilities, tags)
        posteriors, own = TagPosteriors.of(words, probabilities, given)
    wanted = torch.arange(0) if wanted is None else wanted
    return posteriors, refined_once(
        networks, words, initial, probabilities, given, posteriors, own, wanted
    )


def refined_once(
    networks: Networks,
    words: Words,
    initial: Tensor,
    probabilities: Tensor,
    given: Supervision,
    posteriors: TagPosteriors,
    own: Tensor | None = None,
    wanted: Tensor | None = None,
) -> Tensor:
    """Run one round of the refiner, on all words or on the `wanted` ones."""
    context = evidence.in_context(words, probabilities, given, posteriors)
    parts = (torch.arange(len(initial)) if wanted is None else wanted).split(_PART)
    scores = [
        networks.refiner(*evidence.gather(words, part, initial, context, own, given, posteriors))
        for part in parts
        if len(part)
    ]
    return torch.cat([initial[:0], *scores]).softmax(1)


def as_output(probabilities: Tensor, surface: Tensor, given: Supervision) -> Array:
    """Add to the probabilities the columns that tell the parser how far to trust them."""
    counts = torch.stack([(given.pairs[0].sum() / 30).log1p() / 3, given.listed.any().float()])
    return torch.cat([probabilities, surface, counts.expand(len(surface), 2)], 1).numpy()


def with_tagger_output(text: Text, output: Array) -> Text:
    """Give each word its likeliest tag, as a class of `Inventory.of_universal_tags`."""
    classes = output[:, : len(TAGS)].argmax(1) + UNSEEN + 1
    return replace(text, classes=classes, endings=classes, tagger_output=output)


def make_certain(output: Array, tags: Ints) -> None:
    """Give all of a word's probability to its tag, unless that is NO_TAG."""
    probabilities = torch.from_numpy(output[:, : len(TAGS)])
    probabilities[:] = evidence.with_known(probabilities, torch.from_numpy(tags))


def restrict(output: Array, allowed: Flags) -> None:
    """Share each word's probability out among the tags that it is `allowed`, as `[words, TAGS]`."""
    words = np.flatnonzero(~allowed.all(1))
    shares = (output[words, : len(TAGS)] + 1e-6) * allowed[words]
    output[words, : len(TAGS)] = shares / shares.sum(1, keepdims=True)
