"""Gives each word of a corpus its class, and sets punctuation aside."""

import logging
from collections import Counter
from dataclasses import asdict, dataclass, replace
from itertools import compress
from typing import Any, NamedTuple, Self

import numpy as np

from dcrfae import config
from dcrfae.corpus.sentences import BLANK, Corpus, Flags, offsets_of
from dcrfae.corpus.words import folded
from dcrfae.errors import InputError
from dcrfae.tags import endings, order
from dcrfae.tags.schemes import scheme
from dcrfae.tags.text import UNKNOWN, TagSet, Text
from dcrfae.tags.universal import PUNCT, UniversalMap, by_spelling

log = logging.getLogger(__name__)

SWAP_GROUPS = {"NOUN": "noun", "PROPN": "noun", "VERB": "verb"}
PLAIN_TEXT = "+preset=raw trains a parser for plain text, which learns its own word classes"


class Tagged(NamedTuple):
    text: Text
    punctuation: Flags  # over all words of the corpus
    unseen: Counter[str]  # the tags that training never saw, and how many words have each


@dataclass(frozen=True)
class Tagger:
    scheme: str
    learned: dict[str, Any]  # the scheme's own
    universal: UniversalMap
    tagset: TagSet
    stand_ins: dict[str, int]  # by universal tag, the commonest class: it serves for unseen ones
    punctuation: list[str]  # tags that mark punctuation even with no universal tag beside them
    named: dict[str, Any]  # the universal tags that a word list has led to, as a lexicon

    @classmethod
    def fit(cls, corpus: Corpus, settings: config.Tags) -> Self:
        universal_map = UniversalMap.load(settings.map)
        is_induced = scheme(settings.name).READS_TAGS == "never"
        if scheme(settings.name).READS_TAGS != "always" and set(corpus.forms) == {BLANK}:
            raise InputError(
                f"{corpus.sources[0]} has no text: the FORM of every word is _, and "
                f"tags={settings.name} learns from words; add the text, or use tags=upos"
            )
        universal = by_spelling(corpus) if is_induced else universal_map.tags(corpus)
        if not is_induced:
            _check_tags(corpus, universal)
        learned = scheme(settings.name).fit(corpus, universal, settings)
        named = _name_words(corpus, settings, learned) if is_induced and settings.words else {}
        names = scheme(settings.name).names(corpus, universal, learned)
        if named:
            names, universal = _split(corpus, names, universal, named)

        pairs = list(zip(names, universal, strict=True))
        if scheme(settings.name).READS_TAGS != "always":  # a mark's class is then a mere guess
            pairs = list(compress(pairs, (tag != PUNCT for tag in by_spelling(corpus))))
        usual: dict[str, str] = {}  # each class's commonest universal tag, common classes first
        for (name, tag), _ in Counter(pairs).most_common():
            usual.setdefault(name, tag)
        usual.pop(BLANK, None)
        usual |= {k: v for k, v in learned.get("universal", {}).items() if k in usual}
        classes = sorted(name for name, tag in usual.items() if tag != PUNCT)
        tags = ["ROOT", BLANK, *(usual[name] for name in classes)]
        tagset = TagSet(["<root>", "<unknown>", *classes], tags, list(map(SWAP_GROUPS.get, tags)))
        index = {name: i for i, name in enumerate(tagset.names)}
        stand_ins = {
            tag: index[name] for name, tag in reversed(usual.items()) if tag not in (PUNCT, BLANK)
        }
        punctuation = sorted(name for name, tag in usual.items() if tag == PUNCT)
        tagger = cls(settings.name, learned, universal_map, tagset, stand_ins, punctuation, named)
        return replace(tagger, tagset=tagger._observed(corpus, settings))

    def _observed(self, corpus: Corpus, settings: config.Tags) -> TagSet:
        text, marks, _ = self.tag(corpus)
        forms = list(compress(corpus.forms, ~marks))
        tagset = self.tagset
        if scheme(self.scheme).READS_TAGS == "never" and not self.named:
            from dcrfae.tags.induction import roles  # SciPy is slow to import

            tagset = roles.derive(tagset, text, folded(forms))
        return replace(
            tagset,
            sides=order.sides(text, len(tagset)),
            orders=order.orders(text, tagset),
            endings=endings.common(text.classes, forms) if settings.endings else [],
        )

    @property
    def reads_tags(self) -> bool:
        return scheme(self.scheme).READS_TAGS == "always"

    def tag(self, corpus: Corpus) -> Tagged:
        if self.reads_tags and corpus.untagged:
            raise InputError(
                f"{corpus.untagged[0]} has no tags, and this parser reads them; {PLAIN_TEXT}"
            )
        universal = self.universal.tags(corpus) if self.reads_tags else by_spelling(corpus)
        names = scheme(self.scheme).names(corpus, universal, self.learned)
        if self.named:
            names, universal = _split(corpus, names, universal, self.named)
        pairs = list(zip(names, universal, strict=True))
        index = {name: i for i, name in enumerate(self.tagset.names) if i > UNKNOWN}
        marks, table, unseen = set(self.punctuation), {}, Counter[str]()
        for (name, tag), count in Counter(pairs).items():
            if tag == PUNCT or (tag == BLANK and name in marks):
                table[name, tag] = -1
            elif name in index:
                table[name, tag] = index[name]
            else:
                table[name, tag] = self.stand_ins.get(tag, UNKNOWN)
                if not self.named:
                    unseen[name] += count
        classes = np.array([table[pair] for pair in pairs], dtype=np.int64)
        kept = classes >= 0
        classes = last = classes[kept]
        if self.tagset.endings:
            last = endings.number(classes, list(compress(corpus.forms, kept)), self.tagset)
        text = Text(offsets_of(corpus.count(kept)), classes, offsets_of(~kept)[:-1][kept], last)
        return Tagged(text, ~kept, unseen)

    def state(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        parts = {"universal": UniversalMap, "tagset": TagSet}
        return cls(**state | {name: kind(**state[name]) for name, kind in parts.items()})


def share(part: int, whole: int) -> str:
    """A percentage for a warning, which never rounds to nothing."""
    return f"{part / whole:.1%}" if 1000 * part >= whole else "under 0.1%"


def _name_words(corpus: Corpus, settings: config.Tags, learned: dict[str, Any]) -> dict[str, Any]:
    from dcrfae.tags.induction import lexicon, naming, word_list
    from dcrfae.tags.induction.stream import Stream

    listed = word_list.read_word_list(str(settings.words), settings.encoding)
    texts, classes = lexicon.texts(corpus, settings), list[str]()
    for text in texts:
        universal = by_spelling(text)
        names = scheme(settings.name).names(text, universal, learned)
        classes += (name for name, tag in zip(names, universal, strict=True) if tag != PUNCT)
    stream = Stream.of(*texts)
    word_list.report(str(settings.words), listed, set(stream.words))
    return naming.name_words(stream, classes, listed)


def _split(
    corpus: Corpus, names: list[str], universal: list[str], named: dict[str, Any]
) -> tuple[list[str], list[str]]:
    """Classes such as NOUN/C07, and their universal tags."""
    from dcrfae.tags.induction import lexicon

    guessed = lexicon.names(corpus, universal, named)
    tags = [PUNCT if tag == PUNCT else own for tag, own in zip(universal, guessed, strict=True)]
    return [f"{tag}/{name}" for tag, name in zip(tags, names, strict=True)], tags


def _check_tags(corpus: Corpus, universal: list[str]) -> None:
    if set(corpus.upos) == set(corpus.xpos) == {BLANK}:
        raise InputError(f"{corpus.sources[0]} has no tags; {PLAIN_TEXT}")
    if BLANK in universal:
        first = universal.index(BLANK)
        tag = corpus.xpos[first] if corpus.upos[first] == BLANK else corpus.upos[first]
        log.warning(
            "Warning: %s of the training words have no universal tag (first '%s' in %s), so "
            "head rules and swapping pass them by; tags.map= can give them one",
            share(universal.count(BLANK), len(universal)),
            tag,
            corpus.place(first),
        )
