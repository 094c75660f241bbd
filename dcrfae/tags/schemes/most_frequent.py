"""`tags=most_frequent`: each word always has its commonest gold tag."""

from typing import Any

from dcrfae import config
from dcrfae.corpus.sentences import Corpus
from dcrfae.tags.induction import lexicon
from dcrfae.tags.remapping import remap

READS_TAGS = "in training"

names = lexicon.names


def fit(corpus: Corpus, universal: list[str], settings: config.Tags) -> dict[str, Any]:
    return remap(corpus, universal, settings, 1)
