"""`tags=lexical_partial`: the commonest words have a class each, and the others share one."""

from typing import Any

from dcrfae import config
from dcrfae.corpus.sentences import Corpus
from dcrfae.corpus.words import folded
from dcrfae.tags.induction import lexicon

READS_TAGS = "never"


def fit(corpus: Corpus, universal: list[str], settings: config.Tags) -> dict[str, Any]:
    return {"common": lexicon.stream_of(corpus, settings).words[1 : settings.classes]}


def names(corpus: Corpus, universal: list[str], learned: dict[str, Any]) -> list[str]:
    common = set(learned["common"])
    return [word if word in common else "RARE" for word in folded(corpus.forms)]
