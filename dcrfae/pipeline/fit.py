"""`dcrfae.fit` trains a parser in Python."""

from collections.abc import Callable
from typing import Any

from dcrfae import config
from dcrfae.config import Role, keys
from dcrfae.core.errors import InputError
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.function_heads import in_style
from dcrfae.corpus.given import gold_trees
from dcrfae.corpus.heads import check_heads
from dcrfae.pipeline.held_out import measuring
from dcrfae.pipeline.parser import Parser
from dcrfae.pipeline.training import prepare
from dcrfae.steps.parsing.epochs import STEP


def fit(
    corpus: Corpus,
    *,
    annotated: Corpus | None = None,
    related: Corpus | None = None,
    dev: Corpus | None = None,
    callback: Callable[[dict[str, float]], object] | None = None,
    **settings: Any,
) -> Parser:
    """Train on a corpus, with the keys of `dcrfae train`.

    `annotated` has whole or partial trees to learn from; the heads of `corpus` are not read.
    `related` is the treebank of a related language.
    A section's keys go in a dict: `fit(corpus, variant="fl", prior={"name": "ud", "weight": 2})`.
    A class of your own may stand for a name: `encoder=MyEncoder`. `callback` gets the values of the
    curves, those of `dev` included, after each epoch and each round of the network's steps. It
    cancels the training by raising an exception.
    """
    if not isinstance(corpus, Corpus) or not all(
        isinstance(c, Corpus | None) for c in (dev, annotated, related)
    ):
        raise InputError("fit takes a corpus; make one with dcrfae.read or Corpus.from_lists")
    typed = [key for key, _ in config.flatten(settings)]
    for key in typed:
        if key in ("data.annotated", "data.related"):
            raise InputError(f"{key} names a file; give fit a corpus, as {key[5:]}=")
        if keys.has(key, Role.NOT_IN_FIT):
            raise InputError(
                f"{key} is a key of the command only: fit makes one parser, and no files"
            )
    composed = config.compose(**settings)
    if dev is not None:
        dev = in_style(gold_trees(dev), composed.data.heads)
        check_heads(dev)

    def listener(_: str, done: int, figures: dict[str, float]) -> None:
        if callback:
            callback({"epoch": 0, STEP: done} | figures)

    training = prepare(
        corpus, composed, typed, annotated=annotated, listener=listener, related=related
    )
    measure = (
        measuring(training.so_far(), dev, training.data.annotated) if callback or dev else None
    )
    epoch = 0
    for figures in training.trees.reports(measure=measure):
        if callback:
            callback({"epoch": epoch} | {name: values[0] for name, values in figures.items()})
        epoch += STEP not in figures
    return training.finished()
