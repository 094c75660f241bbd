"""A tagger for one language. Fitting it takes no gradient: it only counts.

The guesser makes a first guess at each word. The judge then corrects it, in rounds, from the user's
tags and list and from what the last round believed of similar words.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor

from dcrfae.classes.tagging import clues, groups
from dcrfae.classes.tagging.clues import NO_TAG, Beliefs, Given
from dcrfae.classes.tagging.habits import LOOKS
from dcrfae.classes.tagging.networks import TAGS, Networks
from dcrfae.classes.tagging.survey import Survey, Words
from dcrfae.classes.text import UNKNOWN, Text
from dcrfae.core.arrays import Array, Flags, Ints

GUESSES = len(TAGS) + LOOKS + 2  # the columns of `Text.guesses`
_ROUNDS = 3  # if the user knows any tags. With none, further rounds only drift from the guess
_FOLDS = 5
_TEXT = 20_000  # words of a new text at a time
_PART = 1024  # words at a time, so that their clues stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Tagger:
    networks: Networks
    survey: Survey
    order: list[float]  # see `networks.ORDERS`
    given: Given
    beliefs: Beliefs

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
        """And guesses for the words of the sentences that have `tags`, made without their own.

        So those are as noisy as the guesses for a new text. They are 0 unless it `holds_out`.
        """
        survey, words = Survey.of(text, classes, list(listed))
        guessed = first_guess(networks.guessers, survey, words, order)
        known, of_list = torch.from_numpy(tags), pooled_list(survey, listed)
        given = Given.of(words, known, of_list)
        beliefs = settle(networks, words, guessed, known, given)[0]

        held_out = np.zeros((len(tags), GUESSES), np.float32)
        for own in folds_of(text, tags) if holds_out else ():
            others = known.index_fill(0, own, NO_TAG)
            less = Given.of(words, others, of_list)
            believed = settle(networks, words, guessed, others, less, own)[1]
            held_out[own.numpy()] = as_guesses(believed, words.looks[own], less)
        tagged = np.flatnonzero(text.count(tags != NO_TAG))
        tagger = cls(networks, survey, list(order), given, beliefs)
        return cls.of_saved(*tagger.saved()), held_out[text.word_indices(tagged)]

    @torch.no_grad()
    def guesses(self, text: Text) -> Array:
        """`Text.guesses` of a new text, a part at a time so that memory stays small."""
        sentences = np.flatnonzero(text.lengths)
        parts = np.split(sentences, np.flatnonzero(np.diff(text.offsets[sentences] // _TEXT)) + 1)
        each = [self._guesses(text.select(part)) for part in parts if len(part)]
        return np.concatenate([np.zeros((0, GUESSES), np.float32), *each])

    def _guesses(self, text: Text) -> Array:
        words = self.survey.read(text)
        believed = guessed = first_guess(self.networks.guessers, self.survey, words, self.order)
        for _ in range(2):  # the second time, it knows more of each word's neighbours
            believed = judged(self.networks, words, guessed, believed, self.given, self.beliefs)
        return as_guesses(believed, words.looks, self.given)

    def saved(self) -> tuple[dict[str, Any], dict[str, Tensor]]:
        """Fields for JSON, and tensors. The large ones are rounded to half their size."""
        survey = self.survey
        fields = {"names": survey.names, "classes": dict(survey.classes), "scale": survey.scale}
        pools = {"habits": survey.habits, "believed": self.beliefs.pooled}
        pools |= {"tagged": self.given.tagged, "listed": self.given.listed}
        tensors = {name: pool.bfloat16() for name, pool in pools.items()}
        tensors |= {"known_pairs": self.given.pairs, "believed_pairs": self.beliefs.pairs}
        tensors |= {name: weights.half() for name, weights in self.networks.state_dict().items()}
        return fields | {"order": self.order}, tensors

    @classmethod
    def of_saved(cls, fields: Mapping[str, Any], tensors: Mapping[str, Tensor]) -> Self:
        own = {name: tensor.float() for name, tensor in tensors.items()}
        survey = Survey(fields["names"], fields["classes"], fields["scale"], own.pop("habits"))
        given = Given(own.pop("tagged"), own.pop("listed"), own.pop("known_pairs"))
        beliefs = Beliefs(own.pop("believed"), own.pop("believed_pairs"))
        return cls(Networks.of(own), survey, fields["order"], given, beliefs)


def numbered(tags: Sequence[str]) -> Ints:
    places = {tag: place for place, tag in enumerate(TAGS)}
    return np.array([places.get(tag, NO_TAG) for tag in tags], np.int64)


def folds_of(text: Text, tags: Ints) -> list[Tensor]:
    """The words of the sentences that have tags, in a few parts."""
    tagged = np.flatnonzero(text.count(tags != NO_TAG))
    folds = (tagged[fold::_FOLDS] for fold in range(min(_FOLDS, len(tagged))))
    return [torch.from_numpy(text.word_indices(fold)) for fold in folds]


def pooled_list(survey: Survey, listed: Mapping[str, str]) -> Tensor:
    keys = torch.from_numpy(groups.keys_of_types(list(listed), survey.places, survey.classes))
    tags = torch.from_numpy(numbered(list(listed.values())))
    return clues.pool_list(keys, tags, len(survey.names))


def first_guess(guessers: Any, survey: Survey, words: Words, order: Sequence[float]) -> Tensor:
    """Each word's probabilities of TAGS, from the guessers' mean scores."""
    described, sides = survey.described(words), torch.tensor(order, dtype=torch.float32)
    return (
        torch.stack([each(described, sides, words.apart) for each in guessers]).mean(0).softmax(1)
    )


def settle(
    networks: Networks,
    words: Words,
    guessed: Tensor,
    tags: Tensor,
    given: Given,
    wanted: Tensor | None = None,
) -> tuple[Beliefs, Tensor]:
    """The beliefs about the training text, and what they make of the `wanted` words."""
    believed = clues.with_known(guessed, tags)
    beliefs, own = Beliefs.of(words, believed, given)
    for _ in range(_ROUNDS - 1 if given.is_any else 0):
        believed = judged(networks, words, guessed, believed, given, beliefs, own)
        believed = clues.with_known(believed, tags)
        beliefs, own = Beliefs.of(words, believed, given)
    wanted = torch.arange(0) if wanted is None else wanted
    return beliefs, judged(networks, words, guessed, believed, given, beliefs, own, wanted)


def judged(
    networks: Networks,
    words: Words,
    guessed: Tensor,
    believed: Tensor,
    given: Given,
    beliefs: Beliefs,
    own: Tensor | None = None,
    wanted: Tensor | None = None,
) -> Tensor:
    """One round, for all words or for the `wanted` ones."""
    context = clues.in_context(words, believed, given, beliefs)
    parts = (torch.arange(len(guessed)) if wanted is None else wanted).split(_PART)
    scores = [
        networks.judge(*clues.gather(words, part, guessed, context, own, given, beliefs))
        for part in parts
        if len(part)
    ]
    return torch.cat([guessed[:0], *scores]).softmax(1)


def as_guesses(believed: Tensor, looks: Tensor, given: Given) -> Array:
    """With what tells the parser how far to trust them."""
    amounts = torch.stack([(given.pairs[0].sum() / 30).log1p() / 3, given.listed.any().float()])
    return torch.cat([believed, looks, amounts.expand(len(looks), 2)], 1).numpy()


def with_guesses(text: Text, guesses: Array, tags: Ints | None = None) -> Text:
    """Its classes are then those of `Inventory.of_universal_tags`. Any `tags` are certain."""
    if tags is not None:
        believed = torch.from_numpy(guesses[:, : len(TAGS)])
        believed[:] = clues.with_known(believed, torch.from_numpy(tags))
    classes = guesses[:, : len(TAGS)].argmax(1) + UNKNOWN + 1
    return replace(text, classes=classes, endings=classes, guesses=guesses)


def restrict(guesses: Array, allowed: Flags) -> None:
    """Share each word's probability out among the tags that it is `allowed`, as `[words, TAGS]`."""
    words = np.flatnonzero(~allowed.all(1))
    shares = (guesses[words, : len(TAGS)] + 1e-6) * allowed[words]
    guesses[words, : len(TAGS)] = shares / shares.sum(1, keepdims=True)
