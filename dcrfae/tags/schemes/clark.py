"""`tags=clark`: flat classes, from neighbours and spelling."""

from typing import Any

from dcrfae import config
from dcrfae.corpus.sentences import Corpus
from dcrfae.tags.induction import lexicon
from dcrfae.tags.induction.exchange import clark

READS_TAGS = "never"

names = lexicon.names


def fit(corpus: Corpus, universal: list[str], settings: config.Tags) -> dict[str, Any]:
    stream = lexicon.stream_of(corpus, settings)
    classes = clark(stream, settings.classes, settings.spelling)
    return lexicon.of_stream(stream, lexicon.numbered(classes.tolist()))
