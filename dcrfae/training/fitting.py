"""From a corpus and settings to a trainer, and `dcrfae.fit`."""

import hashlib
import logging
from dataclasses import asdict, dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from dcrfae import config
from dcrfae.corpus.sentences import Corpus, Ints
from dcrfae.errors import InputError
from dcrfae.models import trainer_class
from dcrfae.models.base import Task, Trainer
from dcrfae.models.inference import Inference
from dcrfae.parser import Parser
from dcrfae.scoring.accuracy import Gold
from dcrfae.tags.tagger import Tagger
from dcrfae.training.loop import train
from dcrfae.trees.backends import choose_device

log = logging.getLogger(__name__)

_COMMAND_ONLY = {"lang", "out", "overwrite", "resume", "seeds", "format", "encoding"} | {
    f"data.{key}" for key in ("train", "dev", "test", "treebank", "url")
}


def fit(corpus: Corpus, **settings: Any) -> Parser:
    """Train on what `dcrfae.read` gave, with the keys of `python -m dcrfae.train`.

    A section's keys go in a dict: `fit(corpus, variant="fl", prior={"name": "ud", "weight": 2})`.
    """
    if not isinstance(corpus, Corpus):
        raise InputError("fit takes a corpus; make one with dcrfae.read(path)")
    for key, _ in config.flatten(settings):
        if key in _COMMAND_ONLY:
            raise InputError(
                f"{key} is a key of the command only: fit makes one parser, and no files"
            )
    fitting = prepare(corpus, config.compose(**settings))
    for _ in train(fitting.trainer, fitting.settings.epochs):
        pass
    return fitting.parser()


@dataclass(frozen=True)
class Fitting:
    settings: config.Train
    tagger: Tagger
    trainer: Trainer
    gold: Ints | None

    @cached_property
    def record(self) -> dict[str, Any]:
        """All that decides the model; a run resumes only where this is the same."""
        values, text = asdict(self.settings), self.trainer.text
        digest = hashlib.sha256(repr(self.tagger.tagset).encode())
        for array in (text.offsets, text.classes, self.gold):
            digest.update(b"" if array is None else array.tobytes())
        record = {field.name: values[field.name] for field in fields(config.Learning)}
        del record["tags"]["map"]  # a path; what it says is in the digest
        data = {"max_length": self.settings.data.max_length, "digest": digest.hexdigest()}
        return record | {"data": data, "trees": {"projective": self.settings.trees.projective}}

    def alone(self, run: int) -> "Fitting":
        """With the settings that would train this run by itself."""
        settings = replace(self.settings, seed=self.settings.seed + run, seeds=1)
        return replace(self, settings=settings)

    def parser(self) -> Parser:
        return Parser(self.tagger, self.trainer.model, self.record)


def prepare(corpus: Corpus, settings: config.Train) -> Fitting:
    """Tag the corpus and keep its short sentences. Only a supervised model gets their heads."""
    device = choose_device(settings.device, settings.trees.name)
    if not len(corpus):
        raise InputError("the training set is empty: it has no sentences")
    tagger = Tagger.fit(corpus, settings.tags)
    kind = trainer_class(settings.model["name"])
    tagged, most = tagger.tag(corpus), settings.data.max_length
    kept = np.flatnonzero((tagged.text.lengths >= 1) & (tagged.text.lengths <= most))
    text, gold = tagged.text.select(kept), None
    if kind.reads_heads:
        gold = Gold(corpus, ~tagged.punctuation).heads[tagged.text.word_indices(kept)]
    if not len(text):
        raise InputError(
            f"the training set is empty: {corpus.sources[0]} has no sentences of 1 to "
            f"data.max_length={most} words, not counting punctuation"
        )
    log.info(
        f"Read {len(corpus):,} training sentences and kept {len(text):,} of at most {most} words: "
        f"{len(text.classes):,} words with {len(np.unique(text.classes))} tags, on {device}"
    )
    seeds = range(settings.seed, settings.seed + settings.seeds)
    trees = Inference(settings.trees.name, settings.trees.projective is not False)
    trainer = kind(Task(settings, tagger.tagset, text, seeds, device, trees, gold))
    return Fitting(settings, tagger, trainer, gold)
