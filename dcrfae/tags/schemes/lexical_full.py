"""`tags=lexical_full`: each word is a class, and a new word has none."""

from typing import Any

from dcrfae import config
from dcrfae.corpus.sentences import Corpus
from dcrfae.corpus.words import folded

READS_TAGS = "never"


def fit(corpus: Corpus, universal: list[str], settings: config.Tags) -> dict[str, Any]:
    return {}


def names(corpus: Corpus, universal: list[str], learned: dict[str, Any]) -> list[str]:
    return folded(corpus.forms)
