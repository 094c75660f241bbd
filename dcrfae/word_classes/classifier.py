"""Gives each word of a corpus its class, and sets punctuation aside."""

import logging
from collections import Counter
from dataclasses import asdict, dataclass, replace
from itertools import compress
from typing import Any, NamedTuple, Self

import numpy as np

from dcrfae import config
from dcrfae.core import registry
from dcrfae.core.arrays import Flags
from dcrfae.core.errors import InputError, warn_of_each
from dcrfae.core.fields import check_fields
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.sentences import BLANK
from dcrfae.corpus.universal_tags import PUNCT, UniversalMap, by_spelling, lacks_tag
from dcrfae.word_classes import endings, order
from dcrfae.word_classes.schemes import Learned, scheme
from dcrfae.word_classes.text import UNSEEN, Inventory, Text

log = logging.getLogger(__name__)

SWAP_GROUPS = {"NOUN": "noun", "PROPN": "noun", "VERB": "verb"}
_MARK = -1  # the class of punctuation, until it is set aside
PLAIN_TEXT = "for plain text, train on plain text with +preset=universal or +preset=raw"
_MOST_SLIPS = 20  # among the tags
_NAMED = 5  # unseen tags in a warning
_FIELDS = {
    "scheme": str,
    "learned": dict,
    "named": dict,
    "universal": {"own": dict, "built_in": dict},
    "inventory": {
        "names": list,
        "universal": list,
        "groups": list,
        "leaves": list,
        "sides": list,
        "orders": dict,
        "endings": list,
    },
    "stand_ins": dict,
    "punctuation": list,
}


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

    @classmethod
    def fit(cls, corpus: Corpus, settings: config.Tags, like: Inventory | None = None) -> Self:
        """If `like` has the classes that are found, its other classes are kept too."""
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
        )
        return replace(bare, inventory=bare._observed(corpus, settings))

    def _observed(self, corpus: Corpus, settings: config.Tags) -> Inventory:
        """Add to the inventory what the text shows of its classes."""
        text, inventory = self.classify(corpus).text, self.inventory
        if scheme(self.scheme).reads_tags == "never" and not self.named:
            from dcrfae.word_classes.clustering import roles  # SciPy is slow to import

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

    def classify(self, corpus: Corpus, punctuation: Flags | None = None) -> Classified:
        """`punctuation` overrules the classifier's own view of which words are set aside."""
        universal = self.universal.tags(corpus) if self.reads_tags else by_spelling(corpus)
        pairs = _classes_and_tags(corpus, universal, self.scheme, self.learned, self.named)
        index = {name: i for i, name in enumerate(self.inventory.names) if i > UNSEEN}
        marks, table, unseen = set(self.punctuation), {}, Counter[str]()
        for (name, tag), count in Counter(pairs).items():
            if tag == PUNCT or (tag == BLANK and name in marks):
                table[name, tag] = _MARK
            elif name in index:
                table[name, tag] = index[name]
            else:
                table[name, tag] = self.stand_ins.get(tag, UNSEEN)
                if not self.named:
                    unseen[name] += count
        classes = np.array([table[pair] for pair in pairs], dtype=np.int64)
        if punctuation is None:
            punctuation = classes == _MARK
        classes[classes == _MARK] = UNSEEN
        text = self.with_endings(Text.of(corpus, classes, punctuation))
        return Classified(text, punctuation, unseen)

    def state(self) -> dict[str, Any]:
        return asdict(self) | {"scheme": registry.saved_name("tag_scheme", self.scheme)}

    @classmethod
    def from_state(cls, fields: dict[str, Any]) -> Self:
        check_fields(fields, _FIELDS, "classifier")
        registry.find("tag_scheme", fields["scheme"])
        universal, inventory = UniversalMap(**fields["universal"]), Inventory(**fields["inventory"])
        made: dict[str, Any] = {"universal": universal, "inventory": inventory}
        return cls(**fields | made)

    def with_endings(self, text: Text) -> Text:
        if not self.inventory.endings:
            return text
        return replace(text, endings=endings.number(text.classes, text.types(), self.inventory))


def share(part: int, whole: int) -> str:
    """Format a percentage for a warning, so that it never rounds to nothing."""
    return f"{part / whole:.1%}" if 1000 * part >= whole else "under 0.1%"


def _name_words(corpus: Corpus, settings: config.Tags, learned: dict[str, Any]) -> dict[str, Any]:
    from dcrfae.word_classes.clustering import lexicon, naming, word_list
    from dcrfae.word_classes.clustering.stream import Stream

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
    """Return each word's class and universal tag. With a word list, classes are like NOUN/C07."""
    names = scheme(name).names(corpus, universal, learned)
    if len(names) != len(universal):
        raise InputError(f"tags={name} gave {len(names)} classes for {len(universal)} words")
    if named:
        from dcrfae.word_classes.clustering import lexicon

        guessed = zip(universal, lexicon.classes_of(corpus, named), strict=True)
        universal = [PUNCT if tag == PUNCT else guess for tag, guess in guessed]
        names = [f"{tag}/{name}" for tag, name in zip(universal, names, strict=True)]
    return list(zip(names, universal, strict=True))


def _usual_tags(pairs: list[tuple[str, str]], learned: Learned) -> dict[str, str]:
    """Return each class's commonest universal tag, from the commonest class down."""
    usual: dict[str, str] = {}
    for (name, tag), _ in Counter(pairs).most_common():
        if name != BLANK and name not in usual:
            usual[name] = learned.get("universal", {}).get(name, tag)
    return usual


def _inventory(usual: dict[str, str], like: Inventory | None) -> Inventory:
    if like is not None:
        theirs = dict(zip(like.names[UNSEEN + 1 :], like.universal[UNSEEN + 1 :], strict=True))
        # A mistyped tag makes a class with no universal tag, and must not cost the others.
        meant = {name: tag for name, tag in usual.items() if tag != BLANK} or usual
        if meant.items() <= theirs.items():
            usual = usual | theirs
    names = sorted(usual)
    tags = ["ROOT", BLANK, *(usual[name] for name in names)]
    return Inventory(["<root>", "<unknown>", *names], tags, list(map(SWAP_GROUPS.get, tags)))


def _check_tags(corpus: Corpus, universal: list[str]) -> None:
    if set(corpus.upos) == set(corpus.xpos) == {BLANK}:
        raise InputError(f"{corpus.sources[0]} has no tags; {PLAIN_TEXT}")
    warn_of_unknown_tags(corpus, universal)
    if len(missing := np.flatnonzero(lacks_tag(corpus))):
        log.warning(
            f"Warning: {share(len(missing), len(universal))} of the training words have no tag "
            f"(first in {corpus.place(missing[0])}); +preset=universal predicts missing tags"
        )


def warn_of_unknown_tags(corpus: Corpus, universal: list[str]) -> None:
    """Name each tag that has no universal tag, unless there are too many to be slips."""
    written = (x if u == BLANK else u for u, x in zip(corpus.upos, corpus.xpos, strict=True))
    unknown = [(word, tag) for word, tag in enumerate(written) if universal[word] == BLANK != tag]
    if len(unknown) <= _MOST_SLIPS:
        warn_of_each(
            [
                f"{corpus.place(word)}: '{tag}' is no universal tag; correct it, or give it one "
                "with tags.map="
                for word, tag in unknown
            ]
        )
    else:
        word, tag = unknown[0]
        log.warning(
            f"Warning: {share(len(unknown), len(universal))} of the training words have no "
            f"universal tag (first '{tag}' in {corpus.place(word)}), so whatever goes by universal "
            "tags passes them by; tags.map= can give them one"
        )


def warn_of_unseen(unseen: Counter[str], words: int) -> None:
    if unseen:
        names = ", ".join(f"'{name}'" for name, _ in unseen.most_common(_NAMED))
        more = f" and {len(unseen) - _NAMED:,} more" if len(unseen) > _NAMED else ""
        log.warning(
            f"Warning: {share(unseen.total(), words)} of the words ({unseen.total():,} of "
            f"{words:,}) have a tag that was not seen in training: {names}{more}"
        )
