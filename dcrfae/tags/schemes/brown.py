"""`tags=brown`: Brown clusters, named by their paths down the hierarchy."""

from typing import Any

from dcrfae import config
from dcrfae.corpus.sentences import Corpus
from dcrfae.tags.induction import lexicon
from dcrfae.tags.induction.brown import brown

READS_TAGS = "never"

names = lexicon.names


def fit(corpus: Corpus, universal: list[str], settings: config.Tags) -> dict[str, Any]:
    stream = lexicon.stream_of(corpus, settings)
    return lexicon.of_stream(stream, brown(stream, settings.classes))
