"""`tags=ud`: universal tags, with two classes apart that Universal Dependencies 1 treats otherwise.

There a conjunction is tagged CONJ and depends on the first conjunct, and a copula is tagged VERB,
though it heads nothing. A copula is known by how often an adjective follows it.
"""

from collections import Counter
from itertools import compress

import numpy as np

from dcrfae import config
from dcrfae.core.arrays import Array
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.sentences import BLANK
from dcrfae.word_classes.schemes import Learned, Scheme
from dcrfae.word_classes.schemes.gold import universal_or_written

CONJ = "CONJ"  # a prior may name this class, though it is no universal tag

_LEAST, _PSEUDOCOUNT = 3, 5  # adjectives after a copula; sightings added without one
_RATE = 2  # how many times as often as after other verbs an adjective follows


class Ud(Scheme):
    reads_tags = "always"

    def fit(self, corpus: Corpus, universal: list[str], settings: config.Tags) -> Learned:
        return {"copulas": _copulas(corpus, np.array(universal)), "universal": {"COP": "AUX"}}

    def names(self, corpus: Corpus, universal: list[str], learned: Learned) -> list[str]:
        copulas, names = set(learned["copulas"]), universal_or_written(corpus, universal)
        for index, word in enumerate(corpus.types()):
            written = corpus.xpos[index] if corpus.upos[index] == BLANK else corpus.upos[index]
            if names[index] == "VERB" and word in copulas:
                names[index] = "COP"
            elif written.upper() == CONJ:
                names[index] = CONJ
        return names


def _copulas(corpus: Corpus, tags: Array) -> list[str]:
    """Return the verbs that an adjective follows unusually often, perhaps after an adverb."""
    padded = np.concatenate([tags, ["", ""]])
    next_tag, next_but_one = padded[1:-1], padded[2:]
    before_adjective = np.where(next_tag == "ADV", next_but_one, next_tag) == "ADJ"
    is_verb = tags == "VERB"
    predicates = int((is_verb & before_adjective).sum())
    if not predicates:
        return []
    if 2 * ((tags == "AUX") & before_adjective).sum() > predicates:
        return []  # this treebank tags its copulas AUX
    if _verbs_come_last(corpus, tags, predicates):
        return []

    words = corpus.types()
    seen = Counter(compress(words, is_verb))
    followed = Counter(compress(words, is_verb & before_adjective))
    least_share = _RATE * predicates / is_verb.sum()
    return sorted(
        word
        for word, count in followed.items()
        if count >= _LEAST and count > least_share * (seen[word] + _PSEUDOCOUNT)
    )


def _verbs_come_last(corpus: Corpus, tags: Array, adjectives_after_verbs: int) -> bool:
    adjectives_before_verbs = ((tags[:-1] == "ADJ") & (tags[1:] == "VERB")).sum()
    last = corpus.offsets[1:] - 1
    last_word = last - (tags[last] == "PUNCT")
    share_ending_in_verb = (tags[last_word] == "VERB").mean()
    return bool(adjectives_before_verbs > adjectives_after_verbs or share_ending_in_verb > 0.5)
