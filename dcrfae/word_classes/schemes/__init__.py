"""The values of `tags=`: ways to give each word a class."""

from typing import Any, ClassVar, Literal, Protocol

from dcrfae import config
from dcrfae.core import registry
from dcrfae.core.errors import InputError
from dcrfae.corpus.corpus import Corpus

PREDICTED_ONLY = "tags=predicted and tags=auto work only in dcrfae train, with +preset=universal"

Learned = dict[str, Any]
ReadsTags = Literal["always", "in training", "never"]


class Scheme(Protocol):
    """It keeps no state. `universal` is each word's universal tag, or BLANK."""

    reads_tags: ClassVar[ReadsTags]

    def fit(self, corpus: Corpus, universal: list[str], settings: config.Tags) -> Learned:
        """Return what the scheme learns from the training file, as JSON values.

        Its entry `universal`, if it has one, gives some classes their universal tag.
        """
        return {}

    def names(self, corpus: Corpus, universal: list[str], learned: Learned) -> list[str]:
        """Return the name of each word's class."""


def scheme(name: str) -> Scheme:
    if name in ("predicted", "auto"):  # these ask for the tagger, which is a step of its own
        raise InputError(PREDICTED_ONLY)
    found: Scheme = registry.find("tag_scheme", name)()
    return found
