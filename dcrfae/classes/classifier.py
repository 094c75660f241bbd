"""Gives each word of a corpus its class, and sets punctuation aside."""

import logging
from collections import Counter
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any, NamedTuple, Self

import numpy as np

from dcrfae import config
from dcrfae.classes import endings, order
from dcrfae.classes.schemes import Learned, scheme
from dcrfae.classes.tagging.probe import Probe
from dcrfae.classes.tagging.tagger import Tagger, numbered, with_guesses
from dcrfae.classes.text import UNKNOWN, Inventory, Text
from dcrfae.classes.universal import PUNCT, UniversalMap, by_spelling, only_marks
from dcrfae.core.arrays import Flags, Ints, offsets_of
from dcrfae.core.errors import InputError
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.orthography import Orthography
from dcrfae.corpus.punctuation import marks_beside
from dcrfae.corpus.sentences import BLANK

log = logging.getLogger(__name__)

SWAP_GROUPS = {"NOUN": "noun", "PROPN": "noun", "VERB": "verb"}
_MARK = -1  # the class of punctuation, until it is set aside
PLAIN_TEXT = "+preset=universal and +preset=raw train parsers for plain text, from plain text"


class Classified(NamedTuple):
    text: Text
    punctuation: Flags  # over all words of the corpus
    unseen: Counter[str]  # the tags that training never saw, and how many words have each


@dataclass(frozen=True)
class Classifier:
    scheme: str
    learned: dict[str, Any]  # the scheme's own
    universal: UniversalMap
    inventory: Inventory
    stand_ins: dict[str, int]  # by universal tag, the commonest class: it serves for unseen ones
    punctuation: list[str]  # tags that mark punctuation even with no universal tag beside them
    named: dict[str, Any]  # the universal tags that a word list has led to, as a lexicon
    orthography: Orthography  # that of the training text
    tagger: Tagger | None = None  # that of `tags=predicted`
    probe: Probe | None = None  # and of its `tags.encoder`

    @classmethod
    def fit(cls, corpus: Corpus, settings: config.Tags, like: Inventory | None = None) -> Self:
        """If `like` has all the classes that are found, they keep the numbers that it has."""
        chosen, universal_map = scheme(settings.name), UniversalMap.load(settings.map)
        if chosen.reads_tags != "always" and set(corpus.forms) == {BLANK}:
            raise InputError(
                f"{corpus.sources[0]} has no text: the FORM of every word is _, and "
                f"tags={settings.name} learns from words; add the text, or use tags=upos"
            )
        if chosen.reads_tags == "never":
            universal = by_spelling(corpus)
        else:
            universal = universal_map.tags(corpus)
            _check_tags(corpus, universal)
        learned, named = chosen.fit(corpus, universal, settings), {}
        if chosen.reads_tags == "never" and settings.words:
            named = _name_words(corpus, settings, learned)

        pairs = _classes_and_tags(corpus, universal, settings.name, learned, named)
        if chosen.reads_tags != "always":  # a mark's class is then a mere guess
            pairs = list(compress(pairs, (tag != PUNCT for tag in by_spelling(corpus))))
        usual = _usual_tags(pairs, learned)
        punctuation = sorted(name for name, tag in usual.items() if tag == PUNCT)
        usual = {name: tag for name, tag in usual.items() if tag != PUNCT}
        inventory = _inventory(usual, like)
        stand_ins: dict[str, int] = {}
        for name, tag in usual.items():
            if tag != BLANK and tag not in stand_ins:
                stand_ins[tag] = inventory.names.index(name)
        bare = cls(
            settings.name,
            learned,
            universal_map,
            inventory,
            stand_ins,
            punctuation,
            named,
            corpus.orthography,
        )
        return replace(bare, inventory=bare._observed(corpus, settings))

    def _observed(self, corpus: Corpus, settings: config.Tags) -> Inventory:
        """The inventory, with what the text shows of its classes."""
        text, inventory = self.classify(corpus).text, self.inventory
        if scheme(self.scheme).reads_tags == "never" and not self.named:
            from dcrfae.classes.induction import roles  # SciPy is slow to import

            inventory = roles.derive(inventory, text, text.types())
        return replace(
            inventory,
            sides=order.sides(text, len(inventory)),
            orders=order.orders(text, inventory),
            endings=endings.common(text.classes, text.types()) if settings.endings else [],
        )

    @property
    def reads_tags(self) -> bool:
        return scheme(self.scheme).reads_tags == "always"

    def classify(
        self, corpus: Corpus, punctuation: Flags | None = None, keep: bool = False
    ) -> Classified:
        """`punctuation` overrules the classifier's own view of which words are set aside.

        If tags are predicted, `keep` keeps those that the corpus has.
        """
        if self.reads_tags and corpus.untagged:
            raise InputError(
                f"{corpus.untagged[0]} has no tags, and this parser reads them; {PLAIN_TEXT}"
            )
        corpus = corpus.written_in(self.orthography)
        if self.scheme == "predicted":
            return self._predicted(corpus, punctuation, keep)
        universal = self.universal.tags(corpus) if self.reads_tags else by_spelling(corpus)
        pairs = _classes_and_tags(corpus, universal, self.scheme, self.learned, self.named)
        index = {name: i for i, name in enumerate(self.inventory.names) if i > UNKNOWN}
        marks, table, unseen = set(self.punctuation), {}, Counter[str]()
        for (name, tag), count in Counter(pairs).items():
            if tag == PUNCT or (tag == BLANK and name in marks):
                table[name, tag] = _MARK
            elif name in index:
                table[name, tag] = index[name]
            else:
                table[name, tag] = self.stand_ins.get(tag, UNKNOWN)
                if not self.named:
                    unseen[name] += count
        classes = np.array([table[pair] for pair in pairs], dtype=np.int64)
        if punctuation is None:
            punctuation = classes == _MARK
        classes[classes == _MARK] = UNKNOWN
        text = self.with_endings(self._text(corpus, classes, punctuation))
        return Classified(text, punctuation, unseen)

    def _predicted(self, corpus: Corpus, punctuation: Flags | None, keep: bool) -> Classified:
        given = self.universal.given_tags(corpus) if keep else [BLANK] * len(corpus.forms)
        if punctuation is None:
            is_mark = {form: only_marks(form) for form in set(corpus.forms)} | self.learned["marks"]
            pairs = zip(corpus.forms, given, strict=True)
            punctuation = np.array(
                [is_mark[f] if t == BLANK else t == PUNCT for f, t in pairs], bool
            )
        words = replace(corpus, feats=[BLANK] * len(given))
        text = self._text(words, np.full(len(given), UNKNOWN), punctuation)
        if self.tagger:
            guesses = self.tagger.guesses(text)
            guesses = self.probe.corrected(text, guesses) if self.probe else guesses
            text = with_guesses(text, guesses, numbered(given)[~punctuation])
        return Classified(self.with_endings(text), punctuation, Counter())

    def _text(self, corpus: Corpus, classes: Ints, punctuation: Flags) -> Text:
        kept = ~punctuation
        forms, feats = (np.array(c, dtype=object)[kept] for c in (corpus.forms, corpus.feats))
        marks_before = offsets_of(punctuation)[:-1][kept]
        offsets = offsets_of(corpus.count(kept))
        beside = marks_beside(corpus, punctuation)[kept]
        columns = classes[kept], marks_before, classes[kept], forms, feats, beside
        return Text(offsets, *columns, language=self.orthography.language)

    def with_endings(self, text: Text) -> Text:
        if not self.inventory.endings:
            return text
        return replace(text, endings=endings.number(text.classes, text.types(), self.inventory))


def share(part: int, whole: int) -> str:
    """A percentage for a warning, which never rounds to nothing."""
    return f"{part / whole:.1%}" if 1000 * part >= whole else "under 0.1%"


def _name_words(corpus: Corpus, settings: config.Tags, learned: dict[str, Any]) -> dict[str, Any]:
    from dcrfae.classes.induction import lexicon, naming, word_list
    from dcrfae.classes.induction.stream import Stream

    language = corpus.orthography.language
    listed = word_list.read_word_list(str(settings.words), settings.encoding, language)
    texts, classes = lexicon.texts(corpus, settings), list[str]()
    for text in texts:
        universal = by_spelling(text)
        names = scheme(settings.name).names(text, universal, learned)
        classes += (name for name, tag in zip(names, universal, strict=True) if tag != PUNCT)
    stream = Stream.of(*texts)
    word_list.report(str(settings.words), listed, set(stream.words))
    return naming.name_words(stream, classes, listed)


def _classes_and_tags(
    corpus: Corpus, universal: list[str], name: str, learned: Learned, named: Learned
) -> list[tuple[str, str]]:
    """Each word's class and universal tag. With a word list, classes are like NOUN/C07."""
    names = scheme(name).names(corpus, universal, learned)
    if len(names) != len(universal):
        raise InputError(f"tags={name} gave {len(names)} classes for {len(universal)} words")
    if named:
        from dcrfae.classes.induction import lexicon

        guessed = zip(universal, lexicon.classes_of(corpus, named), strict=True)
        universal = [PUNCT if tag == PUNCT else guess for tag, guess in guessed]
        names = [f"{tag}/{name}" for tag, name in zip(universal, names, strict=True)]
    return list(zip(names, universal, strict=True))


def _usual_tags(pairs: list[tuple[str, str]], learned: Learned) -> dict[str, str]:
    """Each class's commonest universal tag, from the commonest class down."""
    usual: dict[str, str] = {}
    for (name, tag), _ in Counter(pairs).most_common():
        if name != BLANK and name not in usual:
            usual[name] = learned.get("universal", {}).get(name, tag)
    return usual


def _inventory(usual: dict[str, str], like: Inventory | None) -> Inventory:
    if like is not None:
        theirs = dict(zip(like.names[UNKNOWN + 1 :], like.universal[UNKNOWN + 1 :], strict=True))
        if usual.items() <= theirs.items():
            usual = theirs
    names = sorted(usual)
    tags = ["ROOT", BLANK, *(usual[name] for name in names)]
    return Inventory(["<root>", "<unknown>", *names], tags, list(map(SWAP_GROUPS.get, tags)))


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
