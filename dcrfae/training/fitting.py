"""From a corpus and settings to a trainer, and `dcrfae.fit`."""

import hashlib
import logging
from dataclasses import asdict, dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from dcrfae import config
from dcrfae.corpus.sentences import Corpus
from dcrfae.devices import choose_device
from dcrfae.errors import InputError
from dcrfae.models import trainer_class
from dcrfae.models.base import Task, Trainer
from dcrfae.models.inference import Inference
from dcrfae.parser import Parser
from dcrfae.scoring.accuracy import Gold
from dcrfae.tags.tagger import Tagger
from dcrfae.training.loop import train

log = logging.getLogger(__name__)

_SHARED = ("tags", "seed", "device", "stages", "preset")
_COMMAND_ONLY = {
    "lang",
    "out",
    "overwrite",
    "resume",
    "seeds",
    "format",
    "encoding",
    "max_words",
} | {f"data.{key}" for key in ("train", "dev", "test", "treebank", "url")}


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
    for _ in train(fitting.trainer, fitting.earlier):
        pass
    return fitting.parser()


@dataclass(frozen=True)
class Fitting:
    settings: config.Train
    tagger: Tagger
    trainer: Trainer
    earlier: list[Trainer]  # each stage starts from the arc posteriors of the one before
    digest: str  # of all that they read

    @cached_property
    def record(self) -> dict[str, Any]:
        """All that decides the model; a run resumes only where this is the same."""
        values = asdict(self.settings)
        record = {field.name: values[field.name] for field in fields(config.Learning)}
        for key in ("map", "file", "text", "words", "format", "encoding"):
            del record["tags"][key]  # they find files, whose effect is in the digest
        data = {"max_length": self.settings.data.max_length, "digest": self.digest}
        return record | {"data": data, "trees": {"projective": self.settings.trees.projective}}

    def alone(self, run: int) -> "Fitting":
        """With the settings that would train this run by itself."""
        settings = replace(self.settings, seed=self.settings.seed + run, seeds=1)
        return replace(self, settings=settings)

    def parser(self) -> Parser:
        return Parser(self.tagger, self.trainer.model, self.record)


def prepare(corpus: Corpus, settings: config.Train) -> Fitting:
    """Tag the corpus and make a trainer a stage. Only a supervised model gets heads."""
    device = choose_device(settings.device, settings.trees.name).device
    if not len(corpus):
        raise InputError("the training set is empty: it has no sentences")
    stages = [*(_stage(settings, keys) for keys in settings.stages), settings]
    tagger = Tagger.fit(corpus, settings.tags)
    tagged, seeds = tagger.tag(corpus), range(settings.seed, settings.seed + settings.seeds)
    trainers, digest = [], hashlib.sha256(repr(tagger.tagset).encode())
    for stage in stages:
        kind, most = trainer_class(stage.model["name"]), stage.data.max_length
        kept = np.flatnonzero((tagged.text.lengths >= 1) & (tagged.text.lengths <= most))
        text, gold = tagged.text.select(kept), None
        if not len(text):
            raise InputError(
                f"the training set is empty: {corpus.sources[0]} has no sentences of 1 to "
                f"data.max_length={most} words, not counting punctuation"
            )
        if kind.reads_heads:
            gold = Gold(corpus, ~tagged.punctuation).heads[tagged.text.word_indices(kept)]
        for array in (*vars(text).values(), gold):
            digest.update(b"" if array is None else array.tobytes())
        if stage is settings:
            log.info(
                f"Read {len(corpus):,} training sentences and kept {len(text):,} of at most {most} "
                f"words: {len(text.classes):,} words with {len(np.unique(text.classes))} tags, on "
                f"{device}"
            )
        projective = stage.trees.projective is not False
        trees = Inference(settings.trees.name, projective, stage.decode == "minimum_risk")
        trainers.append(kind(Task(stage, tagger.tagset, text, seeds, device, trees, gold)))
    return Fitting(settings, tagger, trainers[-1], trainers[:-1], digest.hexdigest())


def _stage(settings: config.Train, keys: dict[str, Any]) -> config.Train:
    """A stage has its model's defaults, but the run's prior and length unless it sets its own."""
    given = dict(config.flatten(keys))
    for key in given:
        if key in _COMMAND_ONLY or key.partition(".")[0] in _SHARED:
            raise InputError(f"stages: {key} is a key of the whole run, not of a stage")
    if not {"prior", "prior.name"} & given.keys():
        prior = dict(config.flatten(asdict(settings.prior), "prior."))
        given = prior | {"prior.name": "none"} | given
    return config.compose(**{"data.max_length": settings.data.max_length} | given)
