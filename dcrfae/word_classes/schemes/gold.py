"""The tags of the file, as they are."""

from dcrfae import config
from dcrfae.core.errors import InputError
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.sentences import BLANK
from dcrfae.word_classes.schemes import Learned, Scheme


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


class Native(Scheme):
    """The tag in one column as it is written, or its first characters."""

    reads_tags = "always"

    def fit(self, corpus: Corpus, universal: list[str], settings: config.Tags) -> Learned:
        if set(getattr(corpus, settings.gold)) == {BLANK}:
            other = "upos" if settings.gold == "xpos" else "xpos"
            raise InputError(
                f"{corpus.sources[0]} has no {settings.gold.upper()} tags; use tags.gold={other}"
            )
        return {"column": settings.gold, "letters": settings.letters}

    def names(self, corpus: Corpus, universal: list[str], learned: Learned) -> list[str]:
        columns = corpus.upos, corpus.xpos
        chosen, other = columns if learned["column"] == "upos" else reversed(columns)
        tags = (tag if tag != BLANK else spare for tag, spare in zip(chosen, other, strict=True))
        return [tag[: learned["letters"] or None] for tag in tags]


def universal_or_written(corpus: Corpus, universal: list[str]) -> list[str]:
    return [
        tag if tag != BLANK else (upos if upos != BLANK else xpos).upper()
        for tag, upos, xpos in zip(universal, corpus.upos, corpus.xpos, strict=True)
    ]
