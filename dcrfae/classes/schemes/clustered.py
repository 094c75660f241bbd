"""One class a word, learned from the words' neighbours."""

from dcrfae import config
from dcrfae.classes.induction import lexicon
from dcrfae.classes.induction.brown import brown
from dcrfae.classes.induction.exchange import clark
from dcrfae.classes.schemes import Learned
from dcrfae.corpus.corpus import Corpus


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
