"""`tags=lexical_none`: all words are one class."""

from typing import Any

from dcrfae import config
from dcrfae.corpus.sentences import Corpus

READS_TAGS = "never"


def fit(corpus: Corpus, universal: list[str], settings: config.Tags) -> dict[str, Any]:
    return {}


def names(corpus: Corpus, universal: list[str], learned: dict[str, Any]) -> list[str]:
    return ["WORD"] * len(corpus.forms)
