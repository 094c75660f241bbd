"""`tags=embedding`: k-means on a pretrained encoder's word vectors. Parsing needs no encoder."""

import numpy as np
import torch

from dcrfae import config
from dcrfae.core.arrays import Array
from dcrfae.core.progress import Progress
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.words import folded
from dcrfae.trees.devices import device_for_networks
from dcrfae.word_classes.clustering import lexicon
from dcrfae.word_classes.clustering.stream import BREAK
from dcrfae.word_classes.pretrained import imported, load_encoder
from dcrfae.word_classes.schemes import Learned

_LAYERS = 4  # of the encoder, from the bottom
_WORDS = 60_000  # the most that are encoded; a word that they lack is guessed from its spelling
_BATCH = 32


class Embedding(lexicon.OneClassAWord):
    def fit(self, corpus: Corpus, universal: list[str], settings: config.Tags) -> Learned:
        config.at_least(1, "tags.", settings, "classes")
        stream = lexicon.stream_of(corpus, settings)
        device = device_for_networks(settings.device)
        vectors = _vectors(lexicon.texts(corpus, settings), stream.words, settings.encoder, device)
        seen = np.flatnonzero(vectors[1:].any(1)) + 1
        points = vectors[seen] / np.linalg.norm(vectors[seen], axis=1, keepdims=True)
        means = imported("sklearn.cluster", "tags=embedding").KMeans(
            min(settings.classes, len(seen)), random_state=0
        )
        labels = means.fit_predict(
            points - points.mean(0), sample_weight=np.sqrt(stream.counts[seen])
        )
        words = [stream.words[number] for number in seen]
        classes = dict(zip(words, lexicon.numbered([-1, *labels.tolist()])[1:], strict=True))
        return lexicon.learn(classes, dict(zip(words, stream.counts[seen].tolist(), strict=True)))


def _vectors(corpora: list[Corpus], words: list[str], name: str, device: torch.device) -> Array:
    """Sum the vectors of each type's pieces, in the short sentences that first show it."""
    encoder = load_encoder(name, _LAYERS, device, "tags=embedding")
    index = {word: number for number, word in enumerate(words)}
    sums = torch.zeros(len(words), encoder.width)
    chosen, language = _covering(corpora), corpora[0].orthography.language
    for start in Progress(range(0, len(chosen), _BATCH), "encoding", disable=None):
        batch = chosen[start : start + _BATCH]
        places, vectors = encoder.pieces(batch)
        types = [folded(sentence, language) for sentence in batch]
        owners = [index.get(types[row][word], BREAK) for row, word in places]
        sums.index_add_(0, torch.tensor(owners).long(), vectors)
    return sums.numpy()


def _covering(corpora: list[Corpus]) -> list[list[str]]:
    """Choose the sentences that have a new word, from the shortest up, to _WORDS in all."""
    chosen, seen, total = [], set[str](), 0
    language = corpora[0].orthography.language
    for sentence in sorted((c.forms[span] for c in corpora for span in c.spans()), key=len):
        if total < _WORDS and not seen.issuperset(types := folded(sentence, language)):
            chosen.append(sentence)
            seen.update(types)
            total += len(sentence)
    return chosen
