"""The values of `tags=`, one module each."""

from typing import Any, Literal, Protocol

from dcrfae import config
from dcrfae.corpus.sentences import Corpus
from dcrfae.plugins import plugin


class Scheme(Protocol):
    """What a scheme's module defines. `universal` is each word's universal tag, or BLANK."""

    READS_TAGS: Literal["always", "in training", "never"]

    def fit(self, corpus: Corpus, universal: list[str], settings: config.Tags) -> dict[str, Any]:
        """What the scheme learns from the training file, fit for JSON.

        Its entry `universal`, if it has one, gives some classes their universal tag.
        """

    def names(self, corpus: Corpus, universal: list[str], learned: dict[str, Any]) -> list[str]:
        """The name of each word's class."""


def scheme(name: str) -> Scheme:
    module: Scheme = plugin(__name__, name, "tag scheme")
    return module
