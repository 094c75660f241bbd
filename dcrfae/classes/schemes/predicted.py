"""`tags=predicted` and `tags=auto`. The tagger comes with the universal model, which fits it."""

from dcrfae import config
from dcrfae.classes.schemes import Learned, Scheme
from dcrfae.core.errors import InputError
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.sentences import BLANK


class Predicted(Scheme):
    reads_tags = "never"

    def fit(self, corpus: Corpus, universal: list[str], settings: config.Tags) -> Learned:
        raise InputError(f"tags={settings.name} works only in dcrfae train, with +preset=universal")

    def names(self, corpus: Corpus, universal: list[str], learned: Learned) -> list[str]:
        return [BLANK] * len(universal)
