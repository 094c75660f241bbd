"""Classes that are the words themselves, in whole, in part or not at all."""

from dcrfae import config
from dcrfae.corpus.corpus import Corpus
from dcrfae.word_classes.clustering import lexicon
from dcrfae.word_classes.schemes import Learned, Scheme


class Full(Scheme):
    """Each word is a class, and a new word has none."""

    reads_tags = "never"

    def names(self, corpus: Corpus, universal: list[str], learned: Learned) -> list[str]:
        return corpus.types()


class Partial(Scheme):
    """The commonest words have a class each, and the others share one."""

    reads_tags = "never"

    def fit(self, corpus: Corpus, universal: list[str], settings: config.Tags) -> Learned:
        config.at_least(1, "tags.", settings, "classes")
        return {"common": lexicon.stream_of(corpus, settings).words[1 : settings.classes]}

    def names(self, corpus: Corpus, universal: list[str], learned: Learned) -> list[str]:
        common = set(learned["common"])
        return [word if word in common else "RARE" for word in corpus.types()]


class OneClass(Scheme):
    reads_tags = "never"

    def names(self, corpus: Corpus, universal: list[str], learned: Learned) -> list[str]:
        return ["WORD"] * len(corpus.forms)
