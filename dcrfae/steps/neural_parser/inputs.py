"""What the network reads of each word. Saved models depend on these numbers: they must not change.

All of it means the same in any language, except the spelling, which only the user's trees teach.
"""

import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import repeat
from typing import NamedTuple
from weakref import WeakKeyDictionary
from zlib import crc32

import numpy as np
import torch
from torch import Tensor

from dcrfae.core.arrays import Array, Ints, Remembered, each_distinct
from dcrfae.corpus.sentences import BLANK, UNIVERSAL_TAGS
from dcrfae.parts.batch import Batch, send
from dcrfae.word_classes.text import Inventory, Text

TAG_INPUTS = ("ROOT", BLANK, *sorted(UNIVERSAL_TAGS - {"PUNCT"}))
_VALUES = {
    "Case": "Nom Acc Gen Dat Loc Ins Abl Voc Par Ela Ill Ine All Ade Ess Com",
    "VerbForm": "Fin Inf Part Conv Ger Vnoun",
    "PronType": "Prs Rel Int Dem Art Ind Tot Neg",
    "Poss": "Yes",
    "Reflex": "Yes",
    "Mood": "Ind Imp Cnd Sub",
    "Voice": "Pass",
    "Polarity": "Neg",
    "NumType": "Card Ord",
    "Definite": "Def Ind Cons",
    "Degree": "Cmp Sup",
    "Person": "1 2 3",
    "Foreign": "Yes",
    "Tense": "Past Pres",
    "Number": "Sing Plur",
}
FEATURES = ("", *(f"{name}={value}" for name in _VALUES for value in _VALUES[name].split()))
AGREEING = ("Case", "Number", "Gender")
SIGNS = 20  # eight kinds of mark before a word, eight after it, and four shapes of the word

_ALIKE = {"Case=Erg": "Case=Nom"}  # both mark a subject
_MOST_FEATURES, _SPELLINGS = 6, 9
_RUNS = 12  # of three characters, from a word's end
_MOST_ENTRIES = 40_000  # of a vocabulary that has characters
_NO_MARK, _COMMA, _DASH, _OPENING, _CLOSING, _QUOTE, _COLON, _OTHER = range(8)


class Inputs(NamedTuple):
    """Each is `[batch, n + 1, …]`, and 0 at the root and as padding."""

    tags: Tensor  # [..., 1]
    marks_before: Tensor  # [..., 1]
    signs: Tensor
    features: Tensor
    agreeing: Tensor  # a hash of the word's value of each of AGREEING, or 0
    spellings: Tensor  # places in the vocabulary, from 1
    tagger_output: Tensor | None = None  # see `Text.tagger_output`


class InputBuilder:
    def __init__(
        self,
        inventory: Inventory,
        vocabulary: Sequence[str],
        lemmas: Mapping[str, str] | None = None,
    ) -> None:
        """With `lemmas`, it reads a word's lemma and its characters, beside its affixes."""
        self.inventory, self.lemmas = inventory, lemmas
        self.width = _SPELLINGS if lemmas is None else _SPELLINGS + _RUNS + 3
        self.places = {entry: place for place, entry in enumerate(vocabulary, 1)}
        self._places_of = Remembered(self._numbered)
        self._known = WeakKeyDictionary[Text, Ints]()

    def __call__(self, batch: Batch) -> Inputs:
        text, sentences = batch.text, batch.chosen.reshape(-1)
        if text not in self._known:
            self._known[text] = self._table(text)
        word = np.arange(-1, batch.grid[1] - 1)
        places = text.offsets[sentences, None] + word
        is_word = (word >= 0) & (word < batch.lengths.numpy()[:, None])

        def rows(table: Array) -> Tensor:
            own = table.take(places, 0, mode="clip") * is_word[..., None]
            return send(torch.from_numpy(own), batch.device)

        widths = [1, 1, 3, _MOST_FEATURES, len(AGREEING), self.width]
        inputs = Inputs(*rows(self._known[text]).split(widths, -1))
        return (
            inputs
            if text.tagger_output is None
            else inputs._replace(tagger_output=rows(text.tagger_output))
        )

    def _table(self, text: Text) -> Ints:
        tags = np.array([TAG_INPUTS.index(tag) for tag in self.inventory.universal])[text.classes]
        before, after = (each_distinct(_kind_of_mark, side.tolist()) for side in text.beside.T)
        starts, ends = text.offsets[:-1][text.lengths > 0], text.offsets[1:][text.lengths > 0] - 1
        after[ends[after[ends] == _OTHER]] = _NO_MARK  # some treebanks have no full stops
        shapes = each_distinct(lambda form: form[:1].isupper() + 2 * form[:1].isdigit(), text.forms)
        shapes[starts] &= 2  # a capital says nothing there
        spellings = np.zeros((len(tags), self.width), np.int64)
        if self.places:
            spellings = each_distinct(self._places_of.__getitem__, _words(text, self.inventory))
        morphology = each_distinct(_morphology, text.feats)
        columns = tags, text.marks_before, before, after + 8, shapes + 16, morphology, spellings
        return np.column_stack(columns)

    def _numbered(self, word: tuple[str, str, str]) -> Array:
        entries = _spellings(*word)
        if self.lemmas is not None:
            entries += _characters(word[0], self.lemmas)
        places = np.zeros(self.width, np.int32)
        places[: len(entries)] = list(map(self.places.get, entries, repeat(0)))
        return places


def vocabulary_of(
    texts: Sequence[Text], inventory: Inventory, lemmas: Mapping[str, str] | None
) -> list[str]:
    """Where it has characters, an entry must occur twice, or it could only be learned by heart."""
    if lemmas is None:
        words = {word for text in texts for word in _words(text, inventory)}
        return sorted({entry for word in words for entry in _spellings(*word)})
    counts = Counter[str]()
    for text in texts:
        own = Counter[str]()
        for word, count in Counter(_words(text, inventory)).items():
            own.update(dict.fromkeys(_spellings(*word) + _characters(word[0], lemmas), count))
        counts |= own
    return sorted(entry for entry, count in counts.most_common(_MOST_ENTRIES) if count > 1)


def lemmas_of(words: list[str], lemmas: list[str]) -> dict[str, str]:
    """Give each word its commonest lemma, if another word has that lemma too."""
    pairs = Counter(pair for pair in zip(words, lemmas, strict=True) if pair[1] != BLANK)
    commonest = dict(pair for pair, _ in reversed(pairs.most_common()))
    sharing = Counter(commonest.values())
    return {word: lemma for word, lemma in commonest.items() if sharing[lemma] > 1}


def _words(text: Text, inventory: Inventory) -> list[tuple[str, str, str]]:
    names = (inventory.names[number] for number in text.classes.tolist())
    return list(zip(text.types(), names, text.feats.tolist(), strict=True))


def _spellings(word: str, tag: str, feats: str) -> list[str]:
    last_sound = unicodedata.normalize("NFD", word)[-1:]  # of a Hangul syllable too
    return [
        word,
        f"\t-{word[-3:]}",
        f"\t{word[:4]}-",
        f"{tag}\t",
        f"{tag}\t-{word[-1:]}",
        f"{tag}\t--{word[-2:]}",
        f"{tag}\t{word[:2]}-",
        f"{tag}\t~{last_sound}",
        f"{tag}\t|{'|'.join(sorted(feats.split('|')))}",
    ]


def _characters(word: str, lemmas: Mapping[str, str]) -> list[str]:
    letters = f"<{unicodedata.normalize('NFD', word)}>"
    runs = [letters[end - 3 : end] for end in range(len(letters), max(len(letters) - _RUNS, 2), -1)]
    others = f"\t={lemmas.get(word, word)}", f"\t-{letters[-5:]}", f"\t{letters[:7]}-"
    return [*others, *(f"\t~{run}" for run in runs)]


def _morphology(feats: str) -> list[int]:
    pairs = sorted(feats.split("|"))
    known = [FEATURES.index(p) for p in map(_ALIKE.get, pairs, pairs) if p in FEATURES]
    values = dict(pair.partition("=")[::2] for pair in pairs)
    hashes = [1 + crc32(ascii(values[name]).encode()) if name in values else 0 for name in AGREEING]
    return (known + [0] * _MOST_FEATURES)[:_MOST_FEATURES] + hashes


def _kind_of_mark(mark: str) -> int:
    if not mark:
        return _NO_MARK
    category, name = unicodedata.category(mark[0]), unicodedata.name(mark[0], "")
    if "COMMA" in name:
        return _COMMA
    if "QUOT" in name or "APOSTROPHE" in name or mark[0] == "`":
        return _QUOTE
    if "COLON" in name:
        return _COLON
    return {"Pd": _DASH, "Ps": _OPENING, "Pe": _CLOSING}.get(category, _OTHER)
