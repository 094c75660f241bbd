"""One class a word, learned from the words' neighbours."""

from dcrfae import config
from dcrfae.corpus.corpus import Corpus
from dcrfae.word_classes.clustering import lexicon
from dcrfae.word_classes.clustering.brown import brown
from dcrfae.word_classes.clustering.exchange import clark
from dcrfae.word_classes.schemes import Learned


class Brown(lexicon.OneClassAWord):
    """Brown clusters, named by their paths down the hierarchy."""

    def fit(self, corpus: Corpus, universal: list[str], settings: config.Tags) -> Learned:
        config.at_least(1, "tags.", settings, "classes")
        stream = lexicon.stream_of(corpus, settings)
        return lexicon.of_stream(stream, brown(stream, settings.classes))


class Clark(lexicon.OneClassAWord):
    """Flat classes, from neighbours and spelling."""

    def fit(self, corpus: Corpus, universal: list[str], settings: config.Tags) -> Learned:
        config.at_least(1, "tags.", settings, "classes")
        stream = lexicon.stream_of(corpus, settings)
        classes = clark(stream, settings.classes, settings.spelling)
        return lexicon.of_stream(stream, lexicon.numbered(classes.tolist()))
