"""One class a word, made of the gold tags that the word has in training."""

from collections import Counter, defaultdict
from typing import ClassVar

from dcrfae import config
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.universal_tags import only_marks
from dcrfae.word_classes.clustering import lexicon
from dcrfae.word_classes.schemes import Learned, scheme


class UnionAll(lexicon.OneClassAWord):
    """The class is the set of the word's `most` commonest tags: here, all of them."""

    reads_tags = "in training"
    most: ClassVar[int | None] = None

    def fit(self, corpus: Corpus, universal: list[str], settings: config.Tags) -> Learned:
        tags = defaultdict[str, Counter[str]](Counter)
        gold = scheme(settings.gold).names(corpus, universal, {})
        for word, tag in zip(corpus.types(), gold, strict=True):
            tags[word][tag] += 1
        words = [word for word in tags if not only_marks(word)] or list(tags)
        classes = {w: "+".join(sorted(t for t, _ in tags[w].most_common(self.most))) for w in words}
        return lexicon.learn(classes, {word: tags[word].total() for word in words})


class MostFrequent(UnionAll):
    most = 1


class MostFrequentPair(UnionAll):
    most = 2
