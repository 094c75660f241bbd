"""Corrects the rules where the user's annotation shows that they go wrong.

A place in a text has a kind: what the rules say of it, and the sorts of the characters beside it.
The rules stand wherever the annotation has never gone against them at that kind of place.
"""

from collections import defaultdict
from dataclasses import asdict, dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np

from dcrfae.core.arrays import Array, Flags, Ints, looked_up, offsets_of
from dcrfae.core.fields import check_fields
from dcrfae.core.hashing import mixed
from dcrfae.core.loglinear import Examples, LogLinear, Recipe
from dcrfae.corpus.universal_tags import only_marks
from dcrfae.tokeniser import features
from dcrfae.tokeniser.examples import Example, pieces_of, shows_spacing, text_of
from dcrfae.tokeniser.expansions import Expansions
from dcrfae.tokeniser.features import (
    COMBINING,
    EDGE,
    UNSPACED,
    Characters,
    Lexicon,
    hashes_of,
    statistics_of,
)
from dcrfae.tokeniser.rules import NOTHING, SENTENCE, TOKEN, Rules

_OF_WORDS, _OF_SENTENCES = Recipe(10, 0.1, 0.2), Recipe(7, 0.07, 0.2)
_FOLDS = 8  # a place is described with the words of the other folds, as that of a new text is
_TRUST = 1, 5  # the rules count as so many places of each kind, for words and for sentences
_MOST_WORDS = 60_000  # of the annotation that is learned from
_OFTEN = 0.05  # so many cuts within runs of letters, for each token, count as often
_AT_ONCE = 4000  # places that are described together
_ORDINARY = 150  # tokens; where sentences end in marks, one is cut by force only if it is longer
_FIELDS = {"longest": int, "cuts_often": bool, "of_tokens": dict, "of_pieces": dict}


@dataclass(frozen=True, eq=False)
class _Corrector:
    """It gives the probabilities of some classes at the kinds of place that it knows."""

    kinds: Ints  # in order
    priors: Array  # [kinds, classes], as log-probabilities
    model: LogLinear

    @staticmethod
    def disputed(
        kinds: Ints, by_rule: Ints, right: Ints, classes: int, trust: float
    ) -> tuple[Ints, Array]:
        """Find the kinds at which the rules are ever wrong, and the priors of those."""
        known = np.unique(kinds[by_rule != right])
        is_disputed, counts = np.isin(kinds, known), np.zeros((len(known), classes))
        numbers = np.searchsorted(known, kinds[is_disputed])
        counts[numbers, by_rule[is_disputed]] = trust
        np.add.at(counts, (numbers, right[is_disputed]), 1)
        shares = counts / counts.sum(1, keepdims=True)
        return known, np.log(np.maximum(shares, 1e-30)).astype(np.float32)

    def probabilities(self, kinds: Ints, described: Ints) -> Array:
        scores = looked_up(kinds, self.kinds, self.priors) + self.model.scores(described)
        odds = np.exp(scores - scores.max(1, keepdims=True))
        return np.asarray(odds / odds.sum(1, keepdims=True))

    def state(self) -> dict[str, Array]:
        return {"kinds": self.kinds, "priors": self.priors} | self.model.state()

    @classmethod
    def from_state(cls, arrays: dict[str, Array]) -> Self:
        return cls(arrays["kinds"], arrays["priors"], LogLinear.from_state(arrays))


@dataclass(frozen=True, eq=False)
class Learned:
    words: _Corrector  # its classes are NOTHING, WORD and TOKEN
    sentences: _Corrector  # its classes say whether a token starts one
    lexicon: Lexicon
    expansions: Expansions
    longest: int  # the most tokens of a sentence
    cuts_often: bool  # whether words often start within a run of letters

    @classmethod
    def fit(cls, examples: list[Example], rules: Rules, more_text: str) -> Self:
        """`more_text` shows which letters go together, where blanks do not part the words."""
        tokens = [token for example in examples for token in example.tokens]
        expansions, examples = Expansions.fit(tokens), _thinned(examples)
        plain, answers = text_of(examples)
        text = Characters(plain)
        by_rule, right = text.by_character(rules.starts(plain)), text.by_character(answers)
        cuts_often = bool((_is_in_run(text) & (right > NOTHING)).sum() > _OFTEN * len(tokens))
        has_blanks = any(" " in token.form for token in tokens)
        statistics = statistics_of(f"{plain} {more_text}", has_blanks, cuts_often)
        lexicon = Lexicon(hashes_of(p for token in tokens for p in pieces_of(token)), *statistics)
        words = _fit_words(text, examples, by_rule, right, statistics, cuts_often)
        sentences = _fit_sentences(text, by_rule, right)
        lengths = [len(example.tokens) for example in examples]
        longest = max(2 * max(lengths), _ORDINARY)
        has_mark = [only_marks(example.tokens[-1].form) for example in examples]
        missed = (by_rule[right == SENTENCE] != SENTENCE).sum()
        if 2 * sum(has_mark) < len(examples) < 2 * missed:
            longest = int(1.5 * np.percentile(lengths, 95)) + 1
        return cls(words, sentences, lexicon, expansions, longest, cuts_often)

    def starts(self, plain: str, by_rules: Array, finds_sentences: bool) -> Array:
        """Correct what `Rules.starts` has made of a text."""
        text = Characters(plain)
        by_rule = text.by_character(by_rules)
        starts = np.minimum(by_rule, TOKEN)
        kinds = _kinds_for_words(text, starts, self.cuts_often)
        places = np.flatnonzero(np.isin(kinds, self.words.kinds) & ~text.starts_line)
        for at in np.split(places, range(_AT_ONCE, len(places), _AT_ONCE)) if len(places) else ():
            described = features.of_words(text, at, np.minimum(by_rule, TOKEN), self.lexicon)
            chances = self.words.probabilities(kinds[at], described)
            starts[at] = np.where(chances[:, 0] < 0.5, 1 + chances[:, 1:].argmax(1), 0)
        tokens = np.flatnonzero(starts == TOKEN)
        is_first = text.starts_line[tokens]
        if finds_sentences:
            is_first = self._sentence_starts(text, tokens, by_rule)
        starts[tokens[is_first]] = SENTENCE
        return text.in_text(starts, len(plain))

    def _sentence_starts(self, text: Characters, tokens: Ints, by_rule: Array) -> Array:
        kinds, starts_line = text.kinds(by_rule == SENTENCE)[tokens], text.starts_line[tokens]
        chances = ((by_rule[tokens] == SENTENCE) | starts_line).astype(float)
        if len(chosen := np.flatnonzero(np.isin(kinds, self.sentences.kinds) & ~starts_line)):
            described = features.of_sentences(text, tokens, chosen, kinds[chosen])
            chances[chosen] = self.sentences.probabilities(kinds[chosen], described)[:, 1]
        is_first = chances > 0.5
        # A stretch is cut at its likeliest place while it is too long, or seems to hide an end.
        sums, bounds = np.cumsum(chances), np.flatnonzero(is_first).tolist()
        waiting = list(pairwise(bounds))
        after_mark = 1e-4 * (text.sorts[tokens - 1] > EDGE) * text.is_spaced[tokens]
        while waiting:
            first, end = waiting.pop()
            if end - first > self.longest or sums[end - 1] - sums[first] > 1:
                near_middle = np.linspace(0, 1, end - first + 1)[1:-1]
                near_middle = (near_middle * (1 - near_middle)) ** 0.5
                inner = slice(first + 1, end)
                cut = (
                    first + 1 + ((chances[inner] + after_mark[inner] + 1e-6) * near_middle).argmax()
                )
                is_first[cut] = True
                waiting += [(first, int(cut)), (int(cut), end)]
        return np.asarray(is_first)

    def state(self) -> tuple[dict[str, Any], dict[str, Array]]:
        parts = {
            "words": self.words.state(),
            "sentences": self.sentences.state(),
            "lexicon": {name: getattr(self.lexicon, name) for name in ("words", "keys", "grades")},
        }
        arrays = {f"{part}/{name}": a for part, own in parts.items() for name, a in own.items()}
        fields = {"longest": self.longest, "cuts_often": self.cuts_often}
        return fields | asdict(self.expansions), arrays

    @classmethod
    def from_state(cls, fields: dict[str, Any], arrays: dict[str, Array]) -> Self:
        check_fields(fields, _FIELDS, "a learned tokeniser")
        parts = defaultdict[str, dict[str, Array]](dict)
        for path, array in arrays.items():
            part, _, name = path.partition("/")
            parts[part][name] = array
        return cls(
            _Corrector.from_state(parts["words"]),
            _Corrector.from_state(parts["sentences"]),
            Lexicon(**parts["lexicon"]),
            Expansions(fields["of_tokens"], fields["of_pieces"]),
            fields["longest"],
            fields["cuts_often"],
        )


def _kinds_for_words(text: Characters, by_rule: Array, cuts_often: bool) -> Ints:
    """Where runs of letters are seldom cut, that is tried only before the letters seen there."""
    in_run = mixed(by_rule, text.sorts == UNSPACED, text.letters * (not cuts_often))
    is_plain = _is_in_run(text) & (text.sorts != COMBINING)
    return np.where(is_plain, in_run, text.kinds(by_rule))


def _is_in_run(text: Characters) -> Flags:
    return np.asarray(
        (np.maximum(text.sorts, np.roll(text.sorts, 1)) <= COMBINING) & ~text.is_spaced
    )


def _thinned(examples: list[Example]) -> list[Example]:
    """Keep runs of ten sentences, evenly spread."""
    share = _MOST_WORDS / sum(len(example.tokens) for example in examples)
    return [example for number, example in enumerate(examples) if number // 10 * share % 1 < share]


def _fit_words(
    text: Characters,
    examples: list[Example],
    by_rule: Array,
    right: Array,
    statistics: tuple[Ints, Array],
    cuts_often: bool,
) -> _Corrector:
    sentence = offsets_of(right == SENTENCE)[1:] - 1
    by_rule, right = (np.minimum(own, TOKEN).astype(np.int64) for own in (by_rule, right))
    kinds, is_open = _kinds_for_words(text, by_rule, cuts_often), ~text.starts_line
    if not shows_spacing(examples):  # then nothing shows when a mark beside a word is a token
        is_open &= text.is_spaced | (np.maximum(text.sorts, np.roll(text.sorts, 1)) < EDGE)
    known, priors = _Corrector.disputed(
        kinds[is_open], by_rule[is_open], right[is_open], 3, _TRUST[0]
    )
    places = np.flatnonzero(is_open & np.isin(kinds, known))
    pieces = [[piece for token in own.tokens for piece in pieces_of(token)] for own in examples]
    folds, rows, at = np.arange(len(examples)) * _FOLDS // len(examples), [], []
    for fold in np.unique(folds):
        others = {piece for number in np.flatnonzero(folds != fold) for piece in pieces[number]}
        at.append(places[folds[sentence[places]] == fold])
        rows.append(
            features.of_words(text, at[-1], by_rule, Lexicon(hashes_of(others), *statistics))
        )
    places = np.concatenate(at)
    prior = looked_up(kinds[places], known, priors)
    model = LogLinear.fit(
        Examples.of_classes(np.concatenate(rows), right[places], prior), _OF_WORDS
    )
    return _Corrector(known, priors, model)


def _fit_sentences(text: Characters, by_rule: Array, right: Array) -> _Corrector:
    tokens = np.flatnonzero(right >= TOKEN)
    kinds, is_open = text.kinds(by_rule == SENTENCE)[tokens], ~text.starts_line[tokens]
    by_rule, right = ((own[tokens] == SENTENCE).astype(np.int64) for own in (by_rule, right))
    known, priors = _Corrector.disputed(
        kinds[is_open], by_rule[is_open], right[is_open], 2, _TRUST[1]
    )
    chosen = np.flatnonzero(is_open & np.isin(kinds, known))
    described = features.of_sentences(text, tokens, chosen, kinds[chosen])
    examples = Examples.of_classes(
        described, right[chosen], looked_up(kinds[chosen], known, priors)
    )
    return _Corrector(known, priors, LogLinear.fit(examples, _OF_SENTENCES))
