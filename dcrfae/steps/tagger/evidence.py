"""The evidence for a word's tag: the user's tags and list, and similar words' posteriors.

Saved taggers depend on these numbers: they must not change.
"""

from typing import NamedTuple, Self

import torch
from torch import Tensor
from torch.nn.functional import one_hot

from dcrfae.steps.tagger.groups import GROUPS, WORD, Members
from dcrfae.steps.tagger.networks import TAGS
from dcrfae.steps.tagger.statistics import Words

NO_TAG = -1
OF_CONTEXT = slice(4 * len(GROUPS), 4 * len(GROUPS) + 4)  # the evidence that is from `in_context`
_TRUST = 150  # known pairs of neighbours that weigh as much as all the posteriors about the others


class Supervision(NamedTuple):
    """What the user knows, pooled by group."""

    tagged: Tensor
    listed: Tensor
    pairs: Tensor  # [2, TAGS + 2, TAGS]; see `_pairs`

    @classmethod
    def of(cls, words: Words, tags: Tensor, listed: Tensor) -> Self:
        """`tags` go by word, or are NO_TAG. `listed` is from `pool_list`."""
        is_known, exact = tags != NO_TAG, _exact(tags)
        keys = words.members.keys[is_known]
        counts = keys[:, WORD].bincount()[keys[:, WORD], None]
        weights = counts.pow(-0.7).repeat(1, keys.shape[1])
        weights[:, WORD] = 1
        tagged = Members(keys, weights).pool(exact[is_known], len(listed))
        return cls(tagged, listed, _pairs(words, exact))

    @property
    def is_any(self) -> bool:
        return bool(self.tagged.any() or self.listed.any())


class TagPosteriors(NamedTuple):
    """The tag probabilities of the training text after the last round, pooled."""

    pooled: Tensor  # by group: its words' tags, and how well their neighbours suit each tag
    pairs: Tensor

    @classmethod
    def of(cls, words: Words, probabilities: Tensor, given: Supervision) -> tuple[Self, Tensor]:
        """Pool the probabilities, and also return each word's own contribution to the pool."""
        pairs = _pairs(words, probabilities)
        before, after = _fits(words, probabilities, _blend(pairs, given.pairs))
        own = torch.cat([probabilities, before + after], 1)
        return cls(words.members.pool(own, len(given.tagged)), pairs), own


def pool_list(keys: Tensor, tags: Tensor, size: int) -> Tensor:
    """Pool the tags of the listed words by group. The words have these `keys` and `tags`."""
    return Members(keys, torch.ones(keys.shape)).pool(_exact(tags), size)


def with_known(probabilities: Tensor, tags: Tensor) -> Tensor:
    return torch.where(tags[:, None] == NO_TAG, probabilities, _exact(tags))


def in_context(
    words: Words, probabilities: Tensor, given: Supervision, posteriors: TagPosteriors
) -> Tensor:
    """Rate how well each tag suits the word before and the word after, as `[words, 4, TAGS]`."""
    each = posteriors.pairs, _blend(posteriors.pairs, given.pairs)
    return torch.stack([fit for pairs in each for fit in _fits(words, probabilities, pairs)], 1)


def gather(
    words: Words,
    chosen: Tensor,
    initial: Tensor,
    context: Tensor,
    own: Tensor | None,
    given: Supervision,
    posteriors: TagPosteriors,
) -> tuple[Tensor, Tensor]:
    """Build the refiner's two inputs for the chosen words, given their `initial` probabilities."""
    members, surface = words.members.of(chosen), words.surface[chosen]
    initial, context = initial[chosen], context[chosen]
    tagged, of_tagged = members.means(given.tagged)
    listed, of_listed = members.means(given.listed)
    pooled, of_all = members.means(posteriors.pooled, None if own is None else own[chosen])
    probabilities, fits = pooled.chunk(2, -1)
    usual, seen = posteriors.pairs[0].sum(0), given.pairs[0].sum(0)
    overall = [
        (usual / (usual.sum() + 1)).sqrt(),
        (seen / (seen.sum() + 30)).sqrt(),
        (given.listed[:, :-1].sum(0) > 0).float(),
    ]
    evidence = [
        *(2 * tagged, 2 * listed, probabilities.clamp(min=0).sqrt(), fits, context),
        torch.stack([initial, (initial + 1e-3).log() / 3 + 1], 1),
        torch.stack(overall).expand(len(surface), -1, -1),
    ]
    known = (seen.sum() / 30).log1p().expand(len(surface), 1)
    counts = torch.cat([of_tagged.log1p(), of_listed.log1p(), of_all.log1p(), known], 1)
    return torch.cat(evidence, 1), torch.cat([counts / 3, surface], 1)


def _exact(tags: Tensor) -> Tensor:
    return one_hot(tags + 1, len(TAGS) + 1)[:, 1:].float()


def _neighbours(words: Words, probabilities: Tensor) -> list[Tensor]:
    """Return each word's two neighbours as `[words, TAGS + 2]`: a tag, a mark or the sentence's
    edge.
    """
    kinds = one_hot(words.apart, 3).float().unbind(1)
    return [
        torch.cat([probabilities.roll(step, 0) * kind[:, :1], kind[:, 1:]], 1)
        for step, kind in zip((1, -1), kinds, strict=True)
    ]


def _pairs(words: Words, probabilities: Tensor) -> Tensor:
    """Count how often each kind of neighbour stands before each tag, and after it."""
    return torch.stack([side.T @ probabilities for side in _neighbours(words, probabilities)])


def _blend(expected: Tensor, known: Tensor) -> Tensor:
    return known + expected * (2 * _TRUST / expected.sum())


def _fits(words: Words, probabilities: Tensor, pairs: Tensor) -> list[Tensor]:
    """log P(the neighbour | tag) / P(the neighbour), for each side."""
    usual = (pairs.sum(2, keepdim=True) + 0.1) / (pairs.sum((1, 2), keepdim=True) + 2)
    ratios = (pairs + 3 * usual) / (pairs.sum(1, keepdim=True) + 3) / usual
    sides = _neighbours(words, probabilities)
    return [(side @ ratio + 0.02).log() for side, ratio in zip(sides, ratios, strict=True)]
