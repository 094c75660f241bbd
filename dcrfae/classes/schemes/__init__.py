"""The values of `tags=`: ways to give each word a class."""

from typing import Any, ClassVar, Literal, Protocol

from dcrfae import config
from dcrfae.core import registry
from dcrfae.corpus.corpus import Corpus

Learned = dict[str, Any]
ReadsTags = Literal["always", "in training", "never"]


class Scheme(Protocol):
    """It keeps no state. `universal` is each word's universal tag, or BLANK."""

    reads_tags: ClassVar[ReadsTags]

    def fit(self, corpus: Corpus, universal: list[str], settings: config.Tags) -> Learned:
        """What the scheme learns from the training file, fit for JSON.

        Its entry `universal`, if it has one, gives some classes their universal tag.
        """
        return {}

    def names(self, corpus: Corpus, universal: list[str], learned: Learned) -> list[str]:
        """The name of each word's class."""


def scheme(name: str) -> Scheme:
    found: Scheme = registry.find("tag_scheme", name)()
    return found
