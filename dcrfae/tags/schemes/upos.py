"""`tags=upos`: the universal tag or, for a word that has none, its tag as written."""

from typing import Any

from dcrfae import config
from dcrfae.corpus.sentences import BLANK, Corpus

READS_TAGS = "always"


def fit(corpus: Corpus, universal: list[str], settings: config.Tags) -> dict[str, Any]:
    return {}


def names(corpus: Corpus, universal: list[str], learned: dict[str, Any]) -> list[str]:
    return [
        tag if tag != BLANK else (upos if upos != BLANK else xpos).upper()
        for tag, upos, xpos in zip(universal, corpus.upos, corpus.xpos, strict=True)
    ]
