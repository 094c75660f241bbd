"""Takes a gloss apart into words and labels, and says what the labels mean.

Saved models depend on how a gloss is read: it must not change.
"""

import re
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
import regex
import yaml

from dcrfae.config import CONF
from dcrfae.core.arrays import Array, Flags, Remembered
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.sentences import BLANK
from dcrfae.formats.interlinear.tiers import plain
from dcrfae.steps.tagger.networks import TAGS

FLAGS = 5  # the columns of `Meanings.vector` before those of the kinds

_MORPHEME = re.compile(r"[-=~<>]")
# A run of capitals and digits, or a word. Some files join the two, as in `goIPFV`.
_PIECE = regex.compile(
    r"[\p{Lu}\d]*\p{Lu}{2}[\p{Lu}\d]*|\p{Lu}?[\p{Ll}\p{Lo}\p{M}'’]+|(?:\p{Lu}(?!\p{Ll})|\d)+"
)
_UNLIKE = 4.0  # the log-odds of a tag that `unlike_english` lists
_LONGEST = 200  # characters of a gloss that are read
_HOST, _UNLIKELY = 1.0, 0.01  # the log-odds of a host's tag, and the share of an unlisted tag


class Gloss(NamedTuple):
    words: tuple[str, ...]  # as they are written
    morphemes: tuple[tuple[str, ...], ...]  # the labels of each morpheme that has any
    leans: int  # −1 for an enclitic, 1 for a proclitic, and else 0

    @property
    def labels(self) -> list[str]:
        return list(dict.fromkeys(label for own in self.morphemes for label in own))


@dataclass(frozen=True, eq=False)
class Meanings:
    table: dict[str, Any]  # conf/glosses/meanings.yaml

    @classmethod
    @cache
    def shipped(cls) -> "Meanings":
        return cls(yaml.safe_load((CONF / "glosses/meanings.yaml").read_bytes()))

    @property
    def width(self) -> int:
        return FLAGS + len(self.table["kinds"])

    def read(self, gloss: str, form: str = "") -> Gloss:
        """A clitic has `=` on the side of its host, in its gloss or in its form."""
        leans = _leaning(gloss, "=") or _leaning(form, "=-")
        found: Gloss = self._read["" if gloss == BLANK else gloss[:_LONGEST]]
        return found._replace(leans=leans)

    def kinds(self, gloss: Gloss) -> list[int]:
        """Number the kinds of the gloss's labels."""
        found = (self._kinds["labels"].get(label) for label in gloss.labels)
        return sorted({kind for kind in found if kind is not None})

    def vector(self, gloss: Gloss) -> Array:
        """Describe a gloss for the neural parser."""
        vector = np.zeros(self.width, np.float32)
        has_words, has_labels = bool(gloss.words), bool(gloss.morphemes)
        flags = has_words, has_labels and not has_words, len(gloss.morphemes) > 1
        vector[:FLAGS] = *flags, gloss.leans < 0, gloss.leans > 0
        of_words = (self._kinds["words"].get(word.lower()) for word in gloss.words[:2])
        vector[[FLAGS + kind for kind in (*self.kinds(gloss), *of_words) if kind is not None]] = 1
        return vector

    def scores(self, gloss: Gloss) -> Array:
        """Return the log-odds of TAGS that the labels and the leaning give."""
        kinds = [self._entries[kind] for kind in self.kinds(gloss)]
        scores = np.zeros(len(TAGS), np.float32)
        if gloss.words:
            scores += _HOST * sum(np.isin(TAGS, own.get("host", ())) for own in kinds) ** 0.5
            scores += _UNLIKE * np.isin(TAGS, self.table["unlike_english"].get(gloss.words[0], ()))
        elif kinds := [own for own in kinds if "alone" in own]:
            first = min(own.get("yields", 0) for own in kinds)
            shares = [_ranked(own["alone"]) for own in kinds if own.get("yields", 0) == first]
            scores += np.log(np.mean(shares, 0))
        elif gloss.morphemes or gloss.leans:
            scores += np.log(_ranked(self.table["unexplained"], 0.75))
        if gloss.leans:
            scores -= 2 * np.isin(TAGS, ["NOUN", "PROPN", "VERB", "ADJ", "INTJ", "NUM", "X"])
        return scores

    def scores_of_pos(self, name: str) -> Array:
        """Return the log-odds of TAGS for a file's own part of speech, or 0 if it is unknown."""
        result = plain(re.split(r"[:(]", name.rpartition(">")[2])[0])
        names = result, *reversed(result.split("_")), result.rstrip("0123456789")
        tags = next(filter(None, map(self._parts_of_speech.get, names)), None)
        return np.log(_ranked(tags)) if tags else np.zeros(len(TAGS), np.float32)

    def feats(self, gloss: Gloss, tag: str) -> str:
        """Return the FEATS that the labels give plainly. One with two values is left out.

        On a noun, a morpheme with a person stands for the possessor. On a verb, one that is
        marked as the object's is left out.
        """
        values: dict[str, set[str]] = {}
        for labels in gloss.morphemes:
            kinds = {self._names.get(self._kinds["labels"].get(label, -1)) for label in labels}
            is_possessor = tag in ("NOUN", "PROPN", "ADP") and bool(kinds & {"person", "possessor"})
            for name, value in filter(None, map(self._features.get, labels)):
                is_agreement = name in ("Person", "Number", "Gender", "Clusivity", "Animacy")
                if is_agreement and is_possessor and gloss.words:
                    name += "[psor]"
                elif is_agreement and "object" in kinds and tag in ("VERB", "AUX"):
                    continue
                values.setdefault(name, set()).add(value)
        if len(values.get("Person", ())) > 1:  # then the other values may be of either argument
            values = {n: own for n, own in values.items() if n not in ("Number", "Gender")}
        pairs = (f"{name}={min(own)}" for name, own in values.items() if len(own) == 1)
        return "|".join(sorted(pairs, key=str.lower)) or BLANK

    @cached_property
    def _entries(self) -> list[dict[str, Any]]:
        return list(self.table["kinds"].values())

    @cached_property
    def _names(self) -> dict[int, str]:
        return dict(enumerate(self.table["kinds"]))

    @cached_property
    def _kinds(self) -> dict[str, dict[str, int]]:
        numbered = list(enumerate(self._entries))[::-1]
        return {
            key: {own: number for number, entry in numbered for own in entry.get(key, ())}
            for key in ("labels", "words")
        }

    @cached_property
    def _features(self) -> dict[str, tuple[str, str]]:
        table = self.table["features"].items()
        return {x: (name, value) for name, own in table for value in own for x in own[value]}

    @cached_property
    def _parts_of_speech(self) -> dict[str, list[str]]:
        table = self.table["parts_of_speech"].items()
        return {name: tags.split() for tags, names in table for name in names}

    @cached_property
    def _read(self) -> Remembered:
        return Remembered(self._taken_apart)

    def _taken_apart(self, gloss: str) -> Gloss:
        words, morphemes = [], []
        for morpheme in _MORPHEME.split(gloss):
            labels = []
            for piece in _PIECE.findall(morpheme):
                is_known = piece.upper() in self._kinds["labels"]
                if is_known and (piece.isupper() or piece.lower() not in self.table["also_words"]):
                    labels.append(piece.upper())
                elif piece != "I" and (piece.isupper() or piece.isdigit()):
                    labels += self._split(piece) or [piece]
                else:
                    words.append(piece)
            morphemes += [tuple(labels)] if labels else []
        return Gloss(tuple(words), tuple(morphemes), 0)

    def _split(self, run: str) -> list[str] | None:
        """Cut a run such as `S3PL` into known labels. Single letters count only beside a person."""
        best: list[list[str] | None] = [[]]
        for end in range(1, len(run) + 1):
            options = [
                [*before, label]
                for start, before in enumerate(best)
                if before is not None and (label := run[start:end]) in self._kinds["labels"]
                if len(label) > 1 or (not run.isalpha() and not run.isdigit())
            ]
            best.append(min(options, key=len, default=None))
        return best[-1]


def glosses_of(corpus: Corpus) -> list[str]:
    """Return each word's glosses by morpheme, or else its own."""
    pairs = zip(corpus.column("misc.MGloss"), corpus.column("misc.Gloss"), strict=True)
    return [own if by_morpheme == BLANK else by_morpheme for by_morpheme, own in pairs]


def has_gloss(vectors: Array) -> Flags:
    """Flag the words that have a gloss, given each one's `Meanings.vector`."""
    return np.asarray(vectors[:, :2].any(1))


def _leaning(text: str, marks: str) -> int:
    is_word = any(map(str.isalnum, text))
    return is_word * ((text[-1:] in marks) - (text[:1] in marks))


def _ranked(tags: list[str], fall: float = 0.3) -> Array:
    shares = np.full(len(TAGS), _UNLIKELY, np.float32)
    shares[[TAGS.index(tag) for tag in tags]] = fall ** np.arange(len(tags))
    return np.asarray(shares / shares.sum())
