"""A sentence in a form that is easy to edit: heads are words, and so need no renumbering."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Self
from zlib import crc32

import numpy as np

from dcrfae.corpus import drafts
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.filling import CONFIDENCE, with_drafts
from dcrfae.corpus.sentences import BLANK, NAMES, Draft, Sentence, attribute_of, with_attribute
from dcrfae.corpus.spacing import NO_SPACE
from dcrfae.editing import state

GLOSS = "misc.Gloss"
GUESSABLE = ("lemma", "upos", "xpos", "feats", "head", "deprel", GLOSS)

_TEXTS = ("form", "lemma", "upos", "xpos", "feats", "deprel", "misc")  # the cells that name no word
_EMPTY_ID = re.compile(r"\d+\.\d+")


@dataclass(eq=False)
class Word:
    """It may also be an empty node, a multiword token or the root."""

    cells: dict[str, str] = field(default_factory=lambda: dict.fromkeys(_TEXTS, BLANK))
    head: "Word | None" = None
    deps: list[tuple["Word | str", str]] = field(default_factory=list)  # a string names no word
    open: set[str] = field(default_factory=set)  # the columns that the parser may fill
    token: "Word | None" = None  # the multiword token that it is part of
    nodes: list["Word"] = field(default_factory=list)  # the empty ones after it

    def __getitem__(self, name: str) -> str:
        return attribute_of(self.cells["misc"], name[5:]) if "." in name else self.cells[name]

    def __setitem__(self, name: str, value: str) -> None:
        if "." in name:
            name, value = "misc", with_attribute(self.cells["misc"], name[5:], value)
        self.cells[name] = value

    @property
    def has_space(self) -> bool:
        return NO_SPACE not in self["misc"].split("|")


@dataclass
class Editable:
    words: list[Word]
    comments: list[str]  # but for those of the draft and of `editing`
    editing: state.Editing
    root: Word = field(default_factory=Word)
    has_edited_words: bool = False
    source: str = "the treebank"

    @classmethod
    def of(cls, sentence: Sentence) -> Self:
        """A blank cell is open, unless the user has emptied it or has finished the sentence."""
        lines = [line for _, line in sentence.extras if line.startswith("#")]
        own = [
            x
            for x in lines
            if not drafts.is_draft_comment(x) and state.pair_of(x)[0] != state.EDITING
        ]
        result = cls([], own, state.Editing.of(sentence), source=sentence.source)
        result.has_edited_words = bool(sentence.draft and sentence.draft.has_edited_words)
        named, rows = {"0": result.root}, []
        others = [line.split("\t") for _, line in sentence.extras if line[:1].isdigit()]
        for row in sentence.rows + others:
            cells = dict(zip(NAMES, row, strict=False))
            named[cells["id"]] = word = Word({name: cells[name] for name in _TEXTS})
            rows.append((word, cells))
        for word, cells in rows:
            pairs = (part.partition(":")[::2] for part in cells["deps"].split("|") if part != BLANK)
            word.head, word.deps = (
                named.get(cells["head"]),
                [(named.get(h, h), r) for h, r in pairs],
            )
            first, _, last = cells["id"].partition("-")
            if last:
                for number in range(int(first), int(last) + 1):
                    named[str(number)].token = word
            elif _EMPTY_ID.fullmatch(first):
                named[first.partition(".")[0]].nodes.append(word)
            else:
                result.words.append(word)
        guessed = sentence.draft.guessed if sentence.draft else {}
        is_finished, tree = (
            state.is_finished(sentence),
            dict(zip(drafts.TREE, state.tree_of(sentence), strict=True)),
        )
        for name in GUESSABLE:
            for place, (word, cell) in enumerate(
                zip(result.words, tree.get(name) or sentence.column(name), strict=True)
            ):
                is_unset = cell == BLANK and (name, place + 1) not in result.editing.blanks
                if place in guessed.get(name, ()) or (is_unset and not is_finished):
                    word.open.add(name)
        return result

    def tokens(self) -> Iterator[tuple[Word, list[Word]]]:
        """Yield each token with its words."""
        for token, words in groupby(self.words, lambda word: word.token or word):
            yield token, list(words)

    def text(self) -> str:
        return "".join(token["form"] + " " * token.has_space for token, _ in self.tokens()).strip()

    def comment(self, key: str) -> str:
        return next((value for own, value in map(state.pair_of, self.comments) if own == key), "")

    def set_comment(self, key: str, value: str) -> None:
        """An empty value removes the comment."""
        keys = [state.pair_of(line)[0] for line in self.comments]
        place = keys.index(key) if key in keys else len(keys)
        self.comments[place : place + 1] = [f"# {key} = {value}"] * bool(value)

    def ids(self) -> dict[Word, str]:
        ids = {}
        for number, word in enumerate([self.root, *self.words]):
            ids[word] = str(number)
            ids |= {node: f"{number}.{place}" for place, node in enumerate(word.nodes, 1)}
        return ids

    def rows(self) -> list[list[str]]:
        ids = self.ids()
        return [_row(word, ids[word], ids) for word in self.words]

    def hashes(self) -> list[str]:
        """Hash each word's form, tag and relation with its head's form, wherever it stands."""
        each = (
            (word["form"], word["upos"], word["deprel"], word.head and word.head["form"])
            for word in self.words
        )
        return [f"{crc32(ascii(own).encode()) & 0xFFFF:04x}" for own in each]

    def sentence(self, with_guesses: bool = True) -> Sentence:
        """Return it with no draft comment. Without its guesses, it says which FEATS are open."""
        ids, rows, extras = self.ids(), self.rows(), [(0, line) for line in self.comments]
        extras += [(0, "\t".join(_row(node, ids[node], ids))) for node in self.root.nodes]
        for token, words in self.tokens():
            first, last = int(ids[words[0]]), ids[words[-1]]
            if token is not words[0]:
                extras.append((first - 1, "\t".join(_row(token, f"{first}-{last}", ids))))
            for word in words:
                extras += [(int(ids[word]), "\t".join(_row(n, ids[n], ids))) for n in word.nodes]
        sentence = Sentence(self.source, rows, [1] * len(rows), extras)
        if not with_guesses:
            opened = {n: [p for p, w in enumerate(self.words) if n in w.open] for n in GUESSABLE}
            sentence.draft = Draft({name: own for name, own in opened.items() if own}, False)
            sentence.rows = state.given_part(sentence)[0]
        return sentence

    def to_conllu(self) -> str:
        """Write it with the comments that tell the guesses from the user's cells."""
        for word in self.words:  # a confidence is of the head that it was written with
            parts = [own for own in word["misc"].split("|") if not CONFIDENCE.fullmatch(own)]
            word["misc"] = "|".join(parts) or BLANK
        sentence = self.sentence()
        is_blank = {name: np.array(sentence.column(name)) == BLANK for name in GUESSABLE}
        is_open = {name: np.array([name in word.open for word in self.words]) for name in GUESSABLE}
        guessed = {name: is_open[name] & ~is_blank[name] for name in GUESSABLE}
        self.editing.blanks = [
            (name, int(place) + 1)
            for name in GUESSABLE
            for place in np.flatnonzero(is_blank[name] & ~is_open[name])
        ]
        is_in_work = any(own.any() for own in guessed.values()) or is_blank["head"].any()
        if is_in_work and (own := str(self.editing)):
            sentence.extras.insert(len(self.comments), (0, f"# {state.EDITING} = {own}"))
        sentence.draft = Draft({}, self.has_edited_words)
        return with_drafts(Corpus.of([sentence]), guessed).to_conllu()


def _row(word: Word, number: str, ids: dict[Word, str]) -> list[str]:
    """An arc to a word that is gone is left out."""
    deps = [(head if isinstance(head, str) else ids.get(head), name) for head, name in word.deps]
    own = {"id": number, "head": ids.get(word.head, BLANK) if word.head else BLANK}
    own["deps"] = "|".join(f"{head}:{name}" for head, name in deps if head) or BLANK
    return [(word.cells | own)[name] for name in NAMES]
