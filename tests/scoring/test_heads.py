from random import Random

import numpy as np

import dcrfae
from dcrfae.core.arrays import Ragged, offsets_of
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.heads import prune
from dcrfae.corpus.sentences import Sentence
from dcrfae.corpus.universal_tags import UniversalMap
from dcrfae.scoring.accuracy import Gold
from tests.support import INPUTS


def test_pruning_equals_climbing_word_by_word():
    random, heads, kept, expected, lengths = Random(0), [], [], [], []
    for _ in range(200):
        n = random.randint(1, 12)
        order = [0, *random.sample(range(1, n + 1), n)]
        tree = {word: order[max(0, i - random.randint(1, 2))] for i, word in enumerate(order)}
        survivors = [0, *(word for word in range(1, n + 1) if random.random() < 0.4)]
        for word in survivors[1:]:
            word = tree[word]
            while word not in survivors:
                word = tree[word]
            expected.append(survivors.index(word))
        heads += [tree[word] for word in range(1, n + 1)]
        kept += [word in survivors for word in range(1, n + 1)]
        lengths.append(n)
    assert prune(np.array(heads), Ragged(offsets_of(lengths)), np.array(kept)).tolist() == expected


def test_a_word_under_punctuation_takes_the_next_ancestor():
    corpus = dcrfae.read(INPUTS / "punctuation-as-head.conllu")
    gold = Gold(corpus, ~UniversalMap.load(None).punctuation(corpus))
    assert gold.heads.tolist() == [0, 1]
    assert gold.accuracies(np.array([0, 3, 1]))["all"] == 100


def test_length_limits_count_scored_words_only():
    sentences = [Sentence("chains") for _ in range(3)]
    for sentence, n in zip(sentences, (11, 12, 17), strict=True):
        for word in range(n):
            sentence.add(1, "." if word == n - 1 else "w", head=str(word))
    corpus = Corpus.of(sentences)
    gold = Gold(corpus, np.array(corpus.forms) != ".")
    heads = np.array([*range(11), *[0] * 12, *range(17)])  # one right in the second
    assert gold.accuracies(heads) == {"le10": 100, "le15": 1100 / 21, "all": 2700 / 37}
