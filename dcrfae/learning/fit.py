"""`dcrfae.fit`."""

from collections.abc import Callable
from typing import Any

from dcrfae import config
from dcrfae.config import Role, keys
from dcrfae.core.errors import InputError
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.given import gold_trees
from dcrfae.corpus.heads import check_heads
from dcrfae.learning.held_out import HeldOut
from dcrfae.learning.loop import train
from dcrfae.learning.preparing import prepare
from dcrfae.pipeline.parser import Parser


def fit(
    corpus: Corpus,
    *,
    annotated: Corpus | None = None,
    dev: Corpus | None = None,
    callback: Callable[[dict[str, float]], object] | None = None,
    **settings: Any,
) -> Parser:
    """Train on a corpus, with the keys of `dcrfae train`.

    `annotated` has whole or partial trees to learn from; the heads of `corpus` are not read.
    A section's keys go in a dict: `fit(corpus, variant="fl", prior={"name": "ud", "weight": 2})`.
    A class of your own may stand for a name: `encoder=MyEncoder`. After each epoch, `callback` gets
    its number and the values of its curves, which include the accuracy on `dev`.
    """
    if not isinstance(corpus, Corpus) or not all(
        isinstance(c, Corpus | None) for c in (dev, annotated)
    ):
        raise InputError("fit takes a corpus; make one with dcrfae.read or Corpus.from_lists")
    typed = [key for key, _ in config.flatten(settings)]
    for key in typed:
        if key == "data.annotated":
            raise InputError("data.annotated names a file; give fit a corpus, as annotated=")
        if keys.has(key, Role.NOT_IN_FIT):
            raise InputError(
                f"{key} is a key of the command only: fit makes one parser, and no files"
            )
    learner = prepare(corpus, config.compose(**settings), typed, annotated=annotated)
    short = None
    if dev is not None:
        dev = gold_trees(dev)
        check_heads(dev)
        short = HeldOut(dev, learner.classifier).short()
    for epoch, figures in train(learner, short, measures=bool(callback or short)):
        if callback:
            callback({"epoch": epoch} | {name: values[0] for name, values in figures.items()})
    return Parser(learner.pipeline())
