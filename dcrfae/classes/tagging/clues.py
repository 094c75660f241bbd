"""What speaks for each tag of a word: the user's tags and list, and the beliefs about others.

Saved taggers depend on these numbers: they must not change.
"""

from typing import NamedTuple, Self

import torch
from torch import Tensor
from torch.nn.functional import one_hot

from dcrfae.classes.tagging.groups import WORD, Members
from dcrfae.classes.tagging.networks import TAGS
from dcrfae.classes.tagging.survey import Words

NO_TAG = -1
_TRUST = 150  # known pairs of neighbours that weigh as much as all the beliefs about the others


class Given(NamedTuple):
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


class Beliefs(NamedTuple):
    """What the last round made of the training text."""

    pooled: Tensor  # by group: its words' tags, and how well their neighbours suit each tag
    pairs: Tensor

    @classmethod
    def of(cls, words: Words, believed: Tensor, given: Given) -> tuple[Self, Tensor]:
        """And each word's own part in the pool."""
        pairs = _pairs(words, believed)
        before, after = _fits(words, believed, _blend(pairs, given.pairs))
        own = torch.cat([believed, before + after], 1)
        return cls(words.members.pool(own, len(given.tagged)), pairs), own


def pool_list(keys: Tensor, tags: Tensor, size: int) -> Tensor:
    """Of the listed words, which have these `keys` and `tags`."""
    return Members(keys, torch.ones(keys.shape)).pool(_exact(tags), size)


def with_known(believed: Tensor, tags: Tensor) -> Tensor:
    return torch.where(tags[:, None] == NO_TAG, believed, _exact(tags))


def in_context(words: Words, believed: Tensor, given: Given, beliefs: Beliefs) -> Tensor:
    """`[words, 4, TAGS]`: how well each tag suits the word before, and the word after."""
    each = beliefs.pairs, _blend(beliefs.pairs, given.pairs)
    return torch.stack([fit for pairs in each for fit in _fits(words, believed, pairs)], 1)


def gather(
    words: Words,
    chosen: Tensor,
    guessed: Tensor,
    context: Tensor,
    own: Tensor | None,
    given: Given,
    beliefs: Beliefs,
) -> tuple[Tensor, Tensor]:
    """The judge's two inputs for the chosen words. `guessed` is the guessers' first guess."""
    members, looks = words.members.of(chosen), words.looks[chosen]
    guessed, context = guessed[chosen], context[chosen]
    tagged, of_tagged = members.means(given.tagged)
    listed, of_listed = members.means(given.listed)
    pooled, of_all = members.means(beliefs.pooled, None if own is None else own[chosen])
    believed, fits = pooled.chunk(2, -1)
    usual, seen = beliefs.pairs[0].sum(0), given.pairs[0].sum(0)
    overall = [
        (usual / (usual.sum() + 1)).sqrt(),
        (seen / (seen.sum() + 30)).sqrt(),
        (given.listed[:, :-1].sum(0) > 0).float(),
    ]
    clues = [
        *(2 * tagged, 2 * listed, believed.clamp(min=0).sqrt(), fits, context),
        torch.stack([guessed, (guessed + 1e-3).log() / 3 + 1], 1),
        torch.stack(overall).expand(len(looks), -1, -1),
    ]
    known = (seen.sum() / 30).log1p().expand(len(looks), 1)
    amounts = torch.cat([of_tagged.log1p(), of_listed.log1p(), of_all.log1p(), known], 1)
    return torch.cat(clues, 1), torch.cat([amounts / 3, looks], 1)


def _exact(tags: Tensor) -> Tensor:
    return one_hot(tags + 1, len(TAGS) + 1)[:, 1:].float()


def _neighbours(words: Words, believed: Tensor) -> list[Tensor]:
    """Before each word and after it, `[words, TAGS + 2]`: a tag, a mark or the sentence's edge."""
    kinds = one_hot(words.apart, 3).float().unbind(1)
    return [
        torch.cat([believed.roll(step, 0) * kind[:, :1], kind[:, 1:]], 1)
        for step, kind in zip((1, -1), kinds, strict=True)
    ]


def _pairs(words: Words, believed: Tensor) -> Tensor:
    """How often each kind of neighbour stands before each tag, and after it."""
    return torch.stack([side.T @ believed for side in _neighbours(words, believed)])


def _blend(believed: Tensor, known: Tensor) -> Tensor:
    return known + believed * (2 * _TRUST / believed.sum())


def _fits(words: Words, believed: Tensor, pairs: Tensor) -> list[Tensor]:
    """log P(the neighbour | tag) / P(the neighbour), for each side."""
    usual = (pairs.sum(2, keepdim=True) + 0.1) / (pairs.sum((1, 2), keepdim=True) + 2)
    ratios = (pairs + 3 * usual) / (pairs.sum(1, keepdim=True) + 3) / usual
    sides = _neighbours(words, believed)
    return [(side @ ratio + 0.02).log() for side, ratio in zip(sides, ratios, strict=True)]
