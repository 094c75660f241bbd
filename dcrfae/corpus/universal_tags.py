"""The universal tag of a word, whatever tag set its file uses."""

import unicodedata
from dataclasses import dataclass
from functools import cache
from itertools import compress
from pathlib import Path
from typing import Self

import numpy as np
import yaml

from dcrfae.config import CONF
from dcrfae.core.arrays import Flags
from dcrfae.core.errors import InputError
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.given import TAG_COLUMNS, without_guesses
from dcrfae.corpus.sentences import BLANK, UNIVERSAL_TAGS

PUNCT = "PUNCT"


@dataclass(frozen=True)
class UniversalMap:
    """Universal tags by upper-cased tag: from the user's map, and from those in conf/tag_maps."""

    own: dict[str, str]
    built_in: dict[str, str]

    @classmethod
    def load(cls, name: str | None) -> Self:
        """`name` is the user's file or, if there is no such, one of conf/tag_maps/named."""
        if not name:
            return cls({}, _built_in())
        path = Path(name).expanduser()
        named = {own.stem: own for own in CONF.glob("tag_maps/named/*.yaml")}
        return cls(_read_map(path if path.is_file() else named.get(name, path)), _built_in())

    def tags(self, corpus: Corpus) -> list[str]:
        """Return each word's universal tag, or BLANK.

        An unknown tag on punctuation marks is PUNCT.
        """
        pairs = list(zip(corpus.upos, corpus.xpos, strict=True))
        table = {pair: self._look_up(pair[0].upper(), pair[1].upper()) for pair in set(pairs)}
        return [
            table[pair] or (PUNCT if only_marks(form) else BLANK)
            for pair, form in zip(pairs, corpus.forms, strict=True)
        ]

    def given_tags(self, corpus: Corpus) -> list[str]:
        """Return the same as `tags`, but BLANK for any word that has no tag."""
        if set(corpus.upos) == set(corpus.xpos) == {BLANK}:
            return list(corpus.upos)
        each = zip(self.tags(corpus), corpus.upos, corpus.xpos, strict=True)
        return [BLANK if upos == xpos == BLANK else tag for tag, upos, xpos in each]

    def punctuation(self, corpus: Corpus) -> Flags:
        return np.array([tag == PUNCT for tag in self.tags(corpus)], dtype=bool)

    def _look_up(self, upos: str, xpos: str) -> str | None:
        if own := self.own.get(xpos) or self.own.get(upos) or self._by_prefix(xpos, upos):
            return own
        if upos in UNIVERSAL_TAGS:
            return upos
        return self.built_in.get(upos) or self.built_in.get(xpos)

    def _by_prefix(self, *tags: str) -> str | None:
        """An entry such as `NN...` stands for all tags that start so. The longest one wins."""
        entries = (f"{tag[:size]}..." for tag in tags for size in range(len(tag), 0, -1))
        return next((self.own[entry] for entry in entries if entry in self.own), None)


def by_spelling(corpus: Corpus) -> list[str]:
    """Find the PUNCT words by their spelling, without reading any tag."""
    marks = set(filter(only_marks, set(corpus.forms)))
    return [PUNCT if form in marks else BLANK for form in corpus.forms]


def lacks_tag(corpus: Corpus) -> Flags:
    """Flag the words that have no tag, apart from punctuation, which shows by its spelling."""
    is_blank = (np.array([corpus.upos, corpus.xpos], object) == BLANK).all(0)
    is_blank[is_blank] = [not only_marks(form) for form in compress(corpus.forms, is_blank)]
    return np.asarray(is_blank)


def has_untagged_word(corpus: Corpus) -> bool:
    """A tagger fills the gaps of such a corpus, where it would tag any other afresh."""
    return bool(lacks_tag(without_guesses(corpus, TAG_COLUMNS)).any())


def only_marks(form: str) -> bool:
    """Unicode calls the grave accent a symbol, but as a word it is a quotation mark."""
    return not form.isalnum() and all(unicodedata.category(c)[0] == "P" or c == "`" for c in form)


@cache
def _built_in() -> dict[str, str]:
    maps = map(_read_map, sorted((CONF / "tag_maps").glob("*.yaml")))
    return {tag: universal for table in maps for tag, universal in table.items()}


def _read_map(path: Path) -> dict[str, str]:
    """Read a YAML file of `UNIVERSAL: [tags]`. Its values stay text: a tag may be NO or 01."""
    try:
        content = yaml.load(path.read_bytes(), yaml.BaseLoader)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{path}, line {mark.line + 1}" if mark else str(path)
        raise InputError(f"{place}: not YAML in UTF-8; quote tags such as ',' and ':'") from None
    if not isinstance(content, dict):
        raise InputError(f"{path}: its lines must look like 'NOUN: [NN, NNS]'")
    table: dict[str, str] = {}
    for universal, listed in content.items():
        tags = listed if isinstance(listed, list) else [listed]
        if universal.upper() not in UNIVERSAL_TAGS or not all(isinstance(t, str) for t in tags):
            raise InputError(f"{path}: the entry '{universal}' must look like 'NOUN: [NN, NNS]'")
        for tag in tags:
            if table.setdefault(tag.upper(), universal.upper()) != universal.upper():
                raise InputError(f"{path}: '{tag}' stands under two universal tags")
    return table
