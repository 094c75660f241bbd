"""`tags=ud`: universal tags, with two classes apart that Universal Dependencies 1 treats otherwise.

There a conjunction is tagged CONJ and depends on the first conjunct, and a copula is tagged VERB,
though it heads nothing. A copula is known by how often an adjective follows it.
"""

from collections import Counter
from itertools import compress
from typing import Any

import numpy as np

from dcrfae import config
from dcrfae.corpus.sentences import BLANK, Corpus
from dcrfae.corpus.words import folded
from dcrfae.tags.schemes import upos

_LEAST, _DOUBT = 3, 5  # adjectives after a copula; sightings added without one
_RATE = 2  # how many times as often as after other verbs an adjective follows

READS_TAGS = "always"


def fit(corpus: Corpus, universal: list[str], settings: config.Tags) -> dict[str, Any]:
    return {"copulas": _copulas(corpus, np.array(universal)), "universal": {"COP": "AUX"}}


def names(corpus: Corpus, universal: list[str], learned: dict[str, Any]) -> list[str]:
    copulas, plain = set(learned["copulas"]), upos.names(corpus, universal, {})
    written = (b if a == BLANK else a for a, b in zip(corpus.upos, corpus.xpos, strict=True))
    return [
        "COP" if tag == "VERB" and word in copulas else "CONJ" if own.upper() == "CONJ" else tag
        for tag, word, own in zip(plain, folded(corpus.forms), written, strict=True)
    ]


def _copulas(corpus: Corpus, tags: np.ndarray) -> list[str]:
    padded = np.concatenate([tags, ["", ""]])
    adjective = np.where(padded[1:-1] == "ADV", padded[2:], padded[1:-1]) == "ADJ"
    verbs = tags == "VERB"
    predicates = int((adjective & verbs).sum())
    are_auxiliaries = 2 * (adjective & (tags == "AUX")).sum() > predicates
    last = corpus.offsets[1:] - 1
    ending = verbs[last - (tags[last] == "PUNCT")]
    come_last = ((tags[:-1] == "ADJ") & verbs[1:]).sum() > predicates or ending.mean() > 0.5
    if are_auxiliaries or come_last or not predicates:
        return []
    words = folded(corpus.forms)
    seen, followed = (Counter(compress(words, flags)) for flags in (verbs, verbs & adjective))
    least = _RATE * predicates / verbs.sum()
    return sorted(w for w, n in followed.items() if n >= _LEAST and n > least * (seen[w] + _DOUBT))
