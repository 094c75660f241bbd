"""Predicts a word's tag from its gloss alone, as English and glossed treebanks have taught."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from dcrfae.core.arrays import Array, Flags, Ints
from dcrfae.core.hashing import hashed, rows_of
from dcrfae.core.loglinear import Examples, LogLinear, Recipe
from dcrfae.steps.glosses.meanings import Gloss, Meanings
from dcrfae.steps.tagger.networks import TAGS

_RECIPE = Recipe(4, 0.2, 0.15)


@dataclass(frozen=True, eq=False)
class GlossTagger:
    meanings: Meanings
    model: LogLinear
    vocabulary: Ints  # the hashes of the words that it has learned, in order

    @classmethod
    def fit(cls, meanings: Meanings, counts: Sequence[Counter[tuple[Gloss, str]]]) -> Self:
        """Learn from each language's counts of a gloss with a tag.

        A count weighs as its square root, so that the commonest glosses do not drown the others.
        """
        each = ((pair, n) for own in counts for pair, n in own.items() if pair[0].words)
        pairs = [pair for pair, n in each for _ in range(round(n**0.5))]
        seen = Counter(word.lower() for gloss, _ in pairs for word in gloss.words)
        glosses, tags = [gloss for gloss, _ in pairs], [TAGS.index(tag) for _, tag in pairs]
        known = np.array([all(seen[word.lower()] > 1 for word in own.words) for own in glosses])
        rare = np.flatnonzero(~known)[::2]  # these teach it what an unknown word is likely to be
        numbers = np.append(np.arange(len(pairs)), rare)
        glosses, is_known = [glosses[n] for n in numbers], np.arange(len(numbers)) < len(pairs)
        features = _features(glosses, is_known)
        prior = np.array([meanings.scores(gloss) for gloss in glosses])
        model = LogLinear.fit(
            Examples.of_classes(features, np.array(tags)[numbers], prior), _RECIPE
        )
        return cls(meanings, model, np.unique(hashed(seen)))

    def knows(self, glosses: Collection[Gloss]) -> Flags:
        """Flag the glosses that have no word, or whose first or last word it has learned."""
        ends = [hashed((own.words or ("",))[n].lower() for own in glosses) for n in (0, -1)]
        is_known = np.isin(ends, self.vocabulary).any(0)
        return np.asarray(is_known | np.array([not own.words for own in glosses], bool))

    def scores(self, glosses: Sequence[Gloss]) -> Array:
        """Return the log-probabilities of TAGS. The model adds to what the labels say."""
        scores = self.model.scores(_features(glosses, self.knows(glosses)))
        scores *= np.array([[bool(own.words)] for own in glosses])
        scores += np.array([self.meanings.scores(own) for own in glosses])
        return np.asarray(scores - np.logaddexp.reduce(scores, 1, keepdims=True), np.float32)

    def state(self) -> dict[str, Array]:
        return self.model.state() | {"vocabulary": self.vocabulary}

    @classmethod
    def from_state(cls, meanings: Meanings, arrays: dict[str, Array]) -> Self:
        return cls(meanings, LogLinear.from_state(arrays), arrays["vocabulary"])


def _features(glosses: Sequence[Gloss], is_known: Flags) -> Ints:
    """Saved models depend on these: they must not change."""
    rows = []
    for gloss, knows_it in zip(glosses, is_known.tolist(), strict=True):
        words = [word.lower() for word in gloss.words] or [""]
        first, last = (word if knows_it else "?" for word in (words[0], words[-1]))
        has_capital, is_phrase = gloss.words[:1] != tuple(words[:1]), len(words) > 1
        # Only a phrase's first word, such as `be` or `to`, has features of its own.
        own = [last, first if is_phrase else "", words[-1][-3:], words[-1][-2:]]
        rows.append([*own, f"{has_capital} {knows_it} {is_phrase}", first])
    values = hashed(own for row in rows for own in row).reshape(len(rows), -1)
    return np.column_stack([rows_of(*values[:, :-1].T), rows_of(values[:, -1])])
