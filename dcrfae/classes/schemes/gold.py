"""The tags of the file, as they are."""

from dcrfae import config
from dcrfae.classes.schemes import Learned, Scheme
from dcrfae.core.errors import InputError
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.sentences import BLANK


class Upos(Scheme):
    """The universal tag or, for a word that has none, its tag as written."""

    reads_tags = "always"

    def names(self, corpus: Corpus, universal: list[str], learned: Learned) -> list[str]:
        return universal_or_written(corpus, universal)


class Xpos(Scheme):
    """The treebank's own tag or, for a word that has none, its UPOS."""

    reads_tags = "always"

    def fit(self, corpus: Corpus, universal: list[str], settings: config.Tags) -> Learned:
        if set(corpus.xpos) == {BLANK}:
            raise InputError(f"{corpus.sources[0]} has no XPOS tags; use tags=upos or tags=fine")
        return {}

    def names(self, corpus: Corpus, universal: list[str], learned: Learned) -> list[str]:
        pairs = zip(corpus.xpos, corpus.upos, strict=True)
        return [xpos if xpos != BLANK else upos for xpos, upos in pairs]


def universal_or_written(corpus: Corpus, universal: list[str]) -> list[str]:
    return [
        tag if tag != BLANK else (upos if upos != BLANK else xpos).upper()
        for tag, upos, xpos in zip(universal, corpus.upos, corpus.xpos, strict=True)
    ]
