"""A trained parser: a tagger and a model."""

import logging
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from dcrfae import config, storage
from dcrfae.corpus.punctuation import attach
from dcrfae.corpus.sentences import BLANK, XPOS, Corpus, Ints, Sentence
from dcrfae.devices import NO_GPU, choose_device
from dcrfae.errors import InputError
from dcrfae.files import PathLike
from dcrfae.models import trainer_class
from dcrfae.models.base import CROSSING, VALENCE, Model
from dcrfae.models.inference import Inference
from dcrfae.tags.tagger import PLAIN_TEXT, Tagged, Tagger, share

log = logging.getLogger(__name__)

_NAMED = 5  # unseen tags in the warning


class Parser:
    """Comes from `dcrfae.fit` or `dcrfae.load`."""

    def __init__(self, tagger: Tagger, model: Model, settings: dict[str, Any]) -> None:
        self._tagger, self._model = tagger, model
        self._settings = settings  # how it was trained; parsing does not read it

    def parse(
        self,
        words: Sequence[str],
        tags: Sequence[str] | None = None,
        feats: Sequence[str] | None = None,
    ) -> list[int]:
        """The head of each word: 1-based, and 0 for the root.

        `tags` are those that the parser was trained on; one with classes of its own needs none.
        With `tags=fine` they are universal tags, and `feats`
        gives each word's FEATS, such as `"Case=Erg|Number=Sing"`.
        """
        if tags is None and self._tagger.reads_tags:
            raise InputError(
                f"this parser reads {self._tagger.scheme} tags; pass tags=. {PLAIN_TEXT}"
            )
        tags = [BLANK] * len(words) if tags is None else tags
        feats = [BLANK] * len(words) if feats is None else feats
        for name, column in (("words", words), ("tags", tags), ("feats", feats)):
            if isinstance(column, str):
                raise InputError(f"{name} must be a list with a string for each word")
            if len(column) != len(words):
                raise InputError(f"there are {len(words)} words but {len(column)} {name}")
        sentence = Sentence("the sentence")
        for word, tag, features in zip(words, tags, feats, strict=True):
            sentence.add(1, word, tag, feats=features)
            sentence.rows[-1][XPOS] = tag
        return self.parse_corpus(Corpus.of([sentence]))[0] if sentence.rows else []

    def parse_corpus(self, corpus: Corpus) -> list[list[int]]:
        """The heads of each sentence of what `dcrfae.read` gave; far faster than one by one."""
        tagged = self._tagger.tag(corpus)
        warn_of_unseen(tagged.unseen, len(corpus.forms))
        heads = predict(self._model, corpus, tagged)[0].tolist()
        return [heads[span] for span in corpus.spans()]

    def save(self, path: PathLike) -> None:
        """Write the parser to one file."""
        storage.write(path, *pack(self._tagger, self._model, self._settings))


def load(
    path: PathLike, *, device: str = "auto", trees: str = "auto", projective: bool | None = None
) -> Parser:
    """Open a saved parser, whatever the device that trained it.

    Its trees are projective if they were in training, unless `projective` says otherwise.
    """
    return Parser(*unpack(path, device, config.Trees(trees, projective)))


def pack(
    tagger: Tagger, model: Model, settings: dict[str, Any], run: int = 0
) -> tuple[dict[str, Any], dict[str, Any]]:
    structure, tensors = model.state(run)
    header = {"model": model.name, "structure": structure, "tagger": tagger.state()}
    trees = {"projective": model.trees.projective, "minimum_risk": model.trees.minimum_risk}
    return header | trees | {"settings": settings}, tensors


def unpack(
    path: PathLike, device: str, trees: config.Trees, decode: str | None = None
) -> tuple[Tagger, Model, dict[str, Any]]:
    header, tensors = storage.read(path)
    try:
        tagger = Tagger.from_state(header["tagger"])
        kind = trainer_class(header["model"]).model_class
        projective = header["projective"] if trees.projective is None else trees.projective
        minimum_risk = header["minimum_risk"] if decode is None else decode == "minimum_risk"
        inference = Inference(trees.name, projective, minimum_risk)
        model = kind.from_state((header["structure"], tensors), tagger.tagset, inference)
        settings = header["settings"]
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, RuntimeError) as error:
        raise storage.damaged(path) from error
    host_work = VALENCE if model.trees.valence else None if projective else CROSSING
    target, reason = choose_device(str(device), trees.name, host_work)
    if reason not in (None, NO_GPU):
        log.info(f"{path} parses on the CPU: {reason}")
    return tagger, model.to(target), settings


def predict(model: Model, corpus: Corpus, tagged: Tagged) -> Ints:
    """Each run's heads for all words, punctuation too, as `[runs, words]`."""
    return np.stack(
        [attach(heads, corpus, tagged.punctuation) for heads in model.parse(tagged.text)]
    )


def warn_of_unseen(unseen: Counter[str], words: int) -> None:
    if unseen:
        names = ", ".join(f"'{name}'" for name, _ in unseen.most_common(_NAMED))
        more = f" and {len(unseen) - _NAMED:,} more" if len(unseen) > _NAMED else ""
        log.warning(
            f"Warning: {share(unseen.total(), words)} of the words ({unseen.total():,} of "
            f"{words:,}) have a tag that was not seen in training: {names}{more}"
        )
