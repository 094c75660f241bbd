"""Describes the places in a text where a word, a token or a sentence could start.

Saved tokenisers depend on these numbers: they must not change.
"""

import unicodedata
from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from dcrfae.core.arrays import Array, Flags, Ints, looked_up, offsets_of
from dcrfae.core.hashing import Stretches, codes_of, mixed, rows_of
from dcrfae.tokeniser.cleaning import is_unspaced
from dcrfae.tokeniser.rules import TOKEN, blanks_in

# A character's sort is one of these, or the character itself if it is a mark or a symbol.
SMALL, CAPITAL, CASELESS, UNSPACED, COMBINING, DIGIT, EDGE = range(7)

_SORTS = {
    "Ll": SMALL,
    "Lu": CAPITAL,
    "Lt": CAPITAL,
    "Lo": CASELESS,
    "Lm": CASELESS,
    "Cf": COMBINING,
}
_ALIKE = {"’": "'", "\u2010": "-", "\u2011": "-"}
_LONGEST = 10  # characters of a known word that is looked for
_MARGIN = 12  # places of padding before a text and after it
_BITS = 20


class Characters:
    """A text's visible characters, with padding, in which a stretch of any length can be hashed."""

    def __init__(self, text: str) -> None:
        codes = codes_of(text)
        self.places = np.flatnonzero(~blanks_in(codes))  # in the text
        distinct, numbers = np.unique(codes[self.places], return_inverse=True)
        described = np.array([_described(chr(code)) for code in distinct], np.int64).reshape(-1, 2)
        self.letters = _padded(described[numbers, 0], 0)
        self.sorts = _padded(described[numbers, 1], EDGE)
        self.is_spaced = _padded(np.diff(self.places, prepend=-2) > 1, True)  # before it
        breaks = offsets_of(codes == ord("\n"))[self.places]
        self.starts_line = _padded(np.diff(breaks, prepend=-1) > 0, True)
        self.hash = Stretches(self.letters)  # so case and blanks make no difference

    def by_character(self, values: Array, padding: int = TOKEN) -> Array:
        """Take the values of the visible characters from those of the whole text."""
        return _padded(values[self.places], padding)

    def in_text(self, values: Array, length: int) -> Array:
        """Undo `by_character`."""
        result = np.zeros(length, values.dtype)
        result[self.places] = values[_MARGIN:-_MARGIN]
        return result

    @cached_property
    def runs(self) -> Ints:
        """Return where each run of letters or of digits starts, and each other character."""
        groups = np.where(self.sorts <= COMBINING, SMALL, self.sorts)
        is_new = (groups != np.roll(groups, 1)) | (groups > DIGIT) | self.is_spaced
        return np.append(np.flatnonzero(is_new), len(groups))

    def kinds(self, by_rule: Array) -> Ints:
        """Hash what the rules say of each place, its blank, and the sorts beside it."""
        return mixed(by_rule, self.is_spaced, np.roll(self.sorts, 1), self.sorts)


def hashes_of(words: Iterable[str]) -> Ints:
    """Hash the distinct words as `Characters.hash` would."""
    characters = Characters(" ".join(word.replace(" ", "") for word in words))
    bounds = np.flatnonzero(characters.is_spaced)[_MARGIN : 1 - _MARGIN]
    return np.unique(characters.hash(bounds[:-1], bounds[1:]))


class Lexicon:
    """The words that the annotation has, and the `statistics_of` the text."""

    def __init__(self, words: Ints, keys: Ints, grades: Array) -> None:
        self.words, self.keys, self.grades = words, keys, grades
        self._is_known = np.zeros(2**_BITS, bool)
        self._is_known[mixed(words) & (2**_BITS - 1)] = True

    def knows(self, hashes: Ints) -> Flags:
        return np.asarray(self._is_known[mixed(hashes) & (2**_BITS - 1)])

    def grade(self, *key: Ints | int) -> Ints:
        return looked_up(mixed(*key), self.keys, self.grades)


def statistics_of(text: str, joins_runs: bool, cuts_runs: bool) -> tuple[Ints, Array]:
    """Return keys in order, and a small number for each, as the annotation has a use for them."""
    tables = [(np.zeros(0, np.int64), np.zeros(0, np.int64))]
    if joins_runs or cuts_runs:
        characters = Characters(text)
        tables += [_bonds(characters)] if joins_runs else []
        tables += _varieties(characters) if cuts_runs else []
    keys, grades = map(np.concatenate, zip(*tables, strict=True))
    order = np.argsort(keys)
    return keys[order], grades[order].astype(np.int8)


def _bonds(text: Characters) -> tuple[Ints, Ints]:
    """Grade each pair of runs that recurs, by its count and by its share of theirs."""
    runs = text.hash(text.runs[:-1], text.runs[1:])
    _, numbers, counts = np.unique(runs, return_inverse=True, return_counts=True)
    pairs, first, own = np.unique(mixed(runs[:-1], runs[1:]), return_index=True, return_counts=True)
    share = own / np.sqrt(counts[numbers[first]] * counts[numbers[first + 1]])
    grades = 8 * np.log2(own).clip(max=3).astype(int) + (-np.log2(share)).clip(max=7).astype(int)
    is_kept = (own > 1) | (share > 0.25)
    return pairs[is_kept], 1 + grades[is_kept]


def _varieties(text: Characters) -> Iterator[tuple[Ints, Ints]]:
    """Grade the stretches beside each place by how many letters can stand on its other side.

    A word has many neighbours, and a piece of one has few (Harris 1955).
    """
    at = np.arange(_MARGIN, len(text.letters) - _MARGIN + 1)
    for kind, (stretch, is_after) in enumerate(_stretches(text, at)):
        others = np.where(text.is_spaced[at], 0, text.letters[at - is_after])
        first = np.unique(mixed(stretch, others), return_index=True)[1]
        keys, counts = np.unique(mixed(stretch[first], kind), return_counts=True)
        yield keys[counts > 1], (1.5 * np.log2(counts[counts > 1])).astype(int).clip(max=6)


def _stretches(text: Characters, at: Ints) -> Iterator[tuple[Ints, bool]]:
    """Yield the hashes of some stretches that start or end at each place, and which they do."""
    runs = text.runs
    yield text.hash(at, runs[np.searchsorted(runs, at, "right")]), True
    yield text.hash(runs[np.searchsorted(runs, at) - 1], at), False
    for length in (2, 3, 4):
        yield text.hash(at, at + length), True
        yield text.hash(at - length, at), False


def of_words(text: Characters, at: Ints, by_rule: Array, lexicon: Lexicon) -> Ints:
    """Describe the places `at` which a word might start."""
    runs, sorts, spaced = text.runs, text.sorts, text.is_spaced

    def around(before: int, after: int) -> Ints:
        blanks = sum(spaced[at + step] << (step + before) for step in range(-before, after + 1))
        return mixed(text.hash(at - before, at + after), blanks * (before + after < 4), spaced[at])

    last, following = np.searchsorted(runs, at) - 1, np.searchsorted(runs, at, "right")
    first, end = runs[last], runs[following]
    left, right = text.hash(first, at), text.hash(at, end)
    earlier, later = text.hash(runs[last - 1], first), text.hash(end, runs[following + 1])
    chunks = np.append(np.flatnonzero(spaced), len(spaced))
    opening, closing = (
        chunks[np.searchsorted(chunks, at) - 1],
        chunks[np.searchsorted(chunks, at, "right")],
    )
    ending, starting, across = _known_words(text, at, lexicon)
    ended, started = text.hash(at - ending, at), text.hash(at, at + starting)
    to_left, to_right = np.minimum(at - first, 7), np.minimum(end - at, 7)
    is_known = lexicon.knows(left), lexicon.knows(right), lexicon.knows(text.hash(first, end))
    bond = lexicon.grade(left, right)
    rivals = np.sign(bond % 8 - lexicon.grade(earlier, left) % 8), lexicon.grade(right, later)
    varieties = [lexicon.grade(own, n) for n, (own, _) in enumerate(_stretches(text, at))]
    grams = (1, 0), (2, 0), (3, 0), (4, 0), (5, 0), (0, 1), (0, 2), (0, 3), (0, 4)
    grams_across = (1, 1), (2, 1), (1, 2), (2, 2), (3, 1), (1, 3), (3, 3)
    features = rows_of(
        text.kinds(by_rule)[at],
        *(around(*gram) for gram in (*grams, *grams_across)),
        left,
        right,
        mixed(left, right),
        mixed(left, right, later),
        mixed(earlier, left),
        mixed(right, later),
        mixed(left, sorts[at]),
        mixed(sorts[at - 1], right),
        mixed(text.hash(opening, at), text.hash(at, closing)),
        mixed(text.letters[at - 1], right),
        mixed(left, text.letters[at]),
        mixed(to_left, to_right),
        mixed(
            sorts[first], sorts[at], sorts[runs[last - 1]], sorts[end], spaced[first], spaced[end]
        ),
        mixed(
            sorts[at - 2], sorts[at - 1], sorts[at], sorts[at + 1], spaced[at - 1], spaced[at + 1]
        ),
        mixed(ending, starting),
        mixed(across, np.minimum(ending, 3), np.minimum(starting, 3)),
        mixed(ended, across > 0),
        mixed(started, across > 0),
        mixed(ended, started),
        mixed(*is_known),
        mixed(is_known[0], right),
        mixed(left, is_known[1]),
        *(mixed(*varieties[n : n + 2]) for n in range(0, len(varieties), 2)),
        mixed(varieties[0], to_right),
        mixed(varieties[0], np.minimum(ending, 3), across > 0),
        mixed(varieties[0], text.letters[at - 1]),
        mixed(varieties[6], np.minimum(ending, 3), across > 0),
        bond,
        mixed(bond > 0, *rivals),
    )
    return mixed(features, (spaced[at] + 2 * (by_rule[at] >= TOKEN))[:, None])


def _known_words(text: Characters, at: Ints, lexicon: Lexicon) -> tuple[Ints, Ints, Ints]:
    """Measure the longest known word that ends at each place, that starts there, and across it."""
    ending, starting, across = np.zeros((3, len(text.letters)), np.int64)
    starts = np.arange(_MARGIN, len(text.letters) - _MARGIN)
    blanks = offsets_of(text.is_spaced)
    for length in range(1, _LONGEST + 1):
        found = starts[lexicon.knows(text.hash(starts, starts + length))]
        has_no_blank = blanks[found + length] == blanks[found + 1]
        found = found[has_no_blank | (text.is_spaced[found] & text.is_spaced[found + length])]
        starting[found] = ending[found + length] = length
        for step in range(1, length):
            across[found + step] = length
    return ending[at], starting[at], across[at]


def of_sentences(text: Characters, tokens: Ints, chosen: Ints, kinds: Ints) -> Ints:
    """Describe the `chosen` tokens, at which a sentence might start. All start at `tokens`."""
    words = text.hash(tokens[:-1], tokens[1:])
    lengths = np.minimum(np.diff(tokens), 4)
    shapes = mixed(text.sorts[tokens[:-1]], text.is_spaced[tokens[:-1]])
    before, last, first, second = (words[chosen + step] for step in (-2, -1, 0, 1))
    shape, at = {step: shapes[chosen + step] for step in range(-3, 2)}, tokens[chosen]
    return rows_of(
        kinds,
        last,
        first,
        mixed(last, shape[0]),
        mixed(shape[-1], first),
        mixed(last, first),
        mixed(before, last),
        mixed(first, second),
        mixed(before, shape[-1]),
        mixed(second, shape[0]),
        mixed(kinds, shape[-2], lengths[chosen - 2]),
        mixed(kinds, shape[-3], shape[-2], shape[-1]),
        mixed(kinds, shape[1]),
        mixed(kinds, lengths[chosen - 1], shape[-1]),
        mixed(text.hash(at - 2, at), shape[0]),
        mixed(text.hash(at - 3, at), shape[0]),
        mixed(text.hash(at - 4, at), shape[0]),
        mixed(text.hash(at, at + 2), shape[-1]),
    )


def _described(character: str) -> tuple[int, int]:
    """Return its small letter and its sort. All digits are one letter."""
    character, category = _ALIKE.get(character, character), unicodedata.category(character)
    if category[0] == "N" or category == "Zs":
        return ord("0"), DIGIT
    if category[0] == "M":
        return ord(character), COMBINING
    if is_unspaced(character):
        return ord(character), UNSPACED
    return ord(character.lower()[0]), _SORTS.get(category, EDGE + ord(character))


def _padded(values: Array, padding: int) -> Array:
    return np.pad(values, _MARGIN, constant_values=padding)
