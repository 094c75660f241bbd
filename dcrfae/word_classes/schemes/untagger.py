"""`tags=untagger`: classes that depend on the context, on top of those of `tags.base`."""

import numpy as np

from dcrfae import config
from dcrfae.core.arrays import Array
from dcrfae.core.errors import InputError
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.sentences import BLANK
from dcrfae.corpus.universal_tags import PUNCT
from dcrfae.word_classes.clustering import hmm, lexicon
from dcrfae.word_classes.clustering.stream import BREAK, Stream
from dcrfae.word_classes.schemes import Learned, Scheme, scheme

_BASES = ("brown", "clark", "embedding", "file")
_MOST = 500


class Untagger(Scheme):
    reads_tags = "never"

    def fit(self, corpus: Corpus, universal: list[str], settings: config.Tags) -> Learned:
        config.one_of("tags.base", settings.base, *_BASES)
        stream = lexicon.stream_of(corpus, settings)
        base = scheme(settings.base).fit(corpus, universal, settings)
        own = [lexicon.look_up(word, base) for word in stream.words[1:]]
        classes, numbers = np.unique(own, return_inverse=True)
        if len(classes) > _MOST:
            raise InputError(f"the untagger takes at most {_MOST} classes; lower tags.classes")
        numbers = np.append(BREAK, numbers + 1)
        counts = hmm.train(stream, numbers)

        # A word of the base that the text lacks, or a new one, is like its class's rarest words.
        pooled = np.zeros((len(classes) + 1, len(classes) + 1))
        np.add.at(pooled, numbers, counts.emissions * (stream.counts == 1)[:, None])
        pooled[np.arange(len(pooled)), np.arange(len(pooled))] += 1
        fallback = str(classes[np.bincount(numbers[1:] - 1).argmax()])
        return {
            "classes": [BLANK, *classes.tolist()],
            "transitions": counts.transitions.tolist(),
            "emissions": dict(zip(stream.words, _listed(counts.emissions), strict=True)),
            "pooled": dict(zip(classes.tolist(), _listed(pooled[1:]), strict=True)),
            "base": base | {"fallback": fallback},
        }

    def names(self, corpus: Corpus, universal: list[str], learned: Learned) -> list[str]:
        stream, pooled, base = Stream.of(corpus), learned["pooled"], learned["base"]
        candidates = np.zeros((len(stream.words), hmm.CANDIDATES), np.int64)
        counts = np.zeros(candidates.shape)
        for row, word in enumerate(stream.words):
            listed = learned["emissions"].get(word) or pooled.get(lexicon.look_up(word, base))
            for column, (tag, count) in enumerate(listed or pooled[base["fallback"]]):
                candidates[row, column], counts[row, column] = tag, count
        tags = hmm.viterbi(stream.tokens, np.array(learned["transitions"]), candidates, counts)
        found = (learned["classes"][tag] for tag in tags[stream.tokens != BREAK].tolist())
        return [BLANK if tag == PUNCT else next(found) for tag in universal]


def _listed(emissions: Array) -> list[list[tuple[int, float]]]:
    rows = zip(*(table.tolist() for table in hmm.likeliest(emissions)), strict=True)
    return [[pair for pair in zip(*row, strict=True) if pair[1]] for row in rows]
