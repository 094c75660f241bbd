"""`tags=fine`: the universal tag, split for nouns and verbs by morphological features."""

import logging
from collections import Counter

from dcrfae import config
from dcrfae.corpus.corpus import Corpus
from dcrfae.word_classes.schemes import Learned, Scheme
from dcrfae.word_classes.schemes.gold import universal_or_written

log = logging.getLogger(__name__)

_FEATURES = 2  # a tag is split by at most this many
_VARIES = 0.05  # a feature counts if this share of the tag's words lacks its commonest value
_SUBTYPES = 12  # the most that a tag gets; the words of rarer ones keep the plain tag
_RARE = 0.005  # as do those of a subtype below this share of the tag's words


class Fine(Scheme):
    reads_tags = "always"

    def fit(self, corpus: Corpus, universal: list[str], settings: config.Tags) -> Learned:
        bundles = Counter(zip(universal, corpus.feats, strict=True))
        features, subtypes = {}, []
        for tag, candidates in settings.split.items():
            counts = {feats: count for (of, feats), count in bundles.items() if of == tag}
            words = sum(counts.values())
            varying = [
                feature
                for feature in candidates
                if max(_split(tag, counts, [feature]).values(), default=0) < (1 - _VARIES) * words
            ]
            features[tag] = varying[:_FEATURES]
            common = _split(tag, counts, features[tag]).most_common(_SUBTYPES)
            subtypes += [name for name, count in common if count >= _RARE * words]
        if not any(features.values()):
            log.warning("Warning: tags=fine finds no morphology in FEATS, and so equals tags=upos")
        return {"features": features, "subtypes": sorted(subtypes)}

    def names(self, corpus: Corpus, universal: list[str], learned: Learned) -> list[str]:
        bundles = list(zip(universal_or_written(corpus, universal), corpus.feats, strict=True))
        table = {}
        for tag, feats in set(bundles):
            name = _subtype(tag, feats, learned["features"].get(tag, []))
            table[tag, feats] = name if name in learned["subtypes"] else tag
        return [table[bundle] for bundle in bundles]


def _split(tag: str, counts: dict[str, int], features: list[str]) -> Counter[str]:
    subtypes: Counter[str] = Counter()
    for feats, count in counts.items():
        subtypes[_subtype(tag, feats, features)] += count
    return subtypes


def _subtype(tag: str, feats: str, features: list[str]) -> str:
    """Name a word's subtype, as in NOUN|Case=Erg|Number=Sing."""
    present = {pair.partition("=")[0]: pair for pair in feats.split("|")}
    return "|".join([tag, *(present[feature] for feature in features if feature in present)])
