"""`tags=xpos`: the treebank's own tag or, for a word that has none, its UPOS."""

from typing import Any

from dcrfae import config
from dcrfae.corpus.sentences import BLANK, Corpus
from dcrfae.errors import InputError

READS_TAGS = "always"


def fit(corpus: Corpus, universal: list[str], settings: config.Tags) -> dict[str, Any]:
    if set(corpus.xpos) == {BLANK}:
        raise InputError(f"{corpus.sources[0]} has no XPOS tags; use tags=upos or tags=fine")
    return {}


def names(corpus: Corpus, universal: list[str], learned: dict[str, Any]) -> list[str]:
    return [
        xpos if xpos != BLANK else upos for xpos, upos in zip(corpus.xpos, corpus.upos, strict=True)
    ]
