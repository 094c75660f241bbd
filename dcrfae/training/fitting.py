"""From a corpus and settings to a trainer, and `dcrfae.fit`."""

import hashlib
import logging
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
import torch

from dcrfae import config
from dcrfae.corpus.sentences import Corpus
from dcrfae.devices import choose_device
from dcrfae.errors import InputError
from dcrfae.models import trainer_class
from dcrfae.models.base import CROSSING, Task, Trainer
from dcrfae.models.inference import Inference
from dcrfae.parser import Parser
from dcrfae.scoring.accuracy import Gold
from dcrfae.tags.idle import warn_of_idle_tag_keys
from dcrfae.tags.tagger import Tagger
from dcrfae.training.idle import warn_of_idle_keys
from dcrfae.training.loop import train
from dcrfae.training.stages import Stage, stages_of
from dcrfae.trees.backends import automatic

log = logging.getLogger(__name__)


def fit(corpus: Corpus, **settings: Any) -> Parser:
    """Train on what `dcrfae.read` gave, with the keys of `python -m dcrfae.train`.

    A section's keys go in a dict: `fit(corpus, variant="fl", prior={"name": "ud", "weight": 2})`.
    """
    if not isinstance(corpus, Corpus):
        raise InputError("fit takes a corpus; make one with dcrfae.read(path)")
    typed = [key for key, _ in config.flatten(settings)]
    for key in typed:
        if key in config.COMMAND_ONLY:
            raise InputError(
                f"{key} is a key of the command only: fit makes one parser, and no files"
            )
    fitting = prepare(corpus, config.compose(**settings), typed)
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
        for key in ("map", "file", "text", "words", "format", "encoding", "device"):
            del record["tags"][key]  # their effect is in the digest
        data = {"max_length": self.settings.data.max_length, "digest": self.digest}
        return record | {"data": data, "trees": {"projective": self.settings.trees.projective}}

    def alone(self, run: int) -> "Fitting":
        """With the settings that would train this run by itself."""
        settings = replace(self.settings, seed=self.settings.seed + run, seeds=1)
        return replace(self, settings=settings)

    def parser(self) -> Parser:
        return Parser(self.tagger, self.trainer.model, self.record)


def prepare(
    corpus: Corpus,
    settings: config.Train,
    typed: Sequence[str] = (),
    folders: config.Folders = (),
    job: int | None = None,
) -> Fitting:
    """Tag the corpus and make a trainer a stage. Only a supervised model gets heads.

    `typed` are the keys that the user gave, `folders` hold their own options, and `job` is the
    run's number in a parallel sweep.
    """
    stages = [*stages_of(settings, folders), Stage(settings, typed)]
    device, reason = choose_device(settings.device, settings.trees.name, _host_work(stages), job)
    if not len(corpus):
        raise InputError("the training set is empty: it has no sentences")
    log.info(_opening(settings, device, reason))
    warn_of_idle_tag_keys(settings.tags, typed)
    tagger = Tagger.fit(corpus, settings.tags)
    tagged, seeds = tagger.tag(corpus), range(settings.seed, settings.seed + settings.seeds)
    trainers, digest = [], hashlib.sha256(repr(tagger.tagset).encode())
    for stage, keys, is_listed in stages:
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
        if is_listed:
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
        warn_of_idle_keys(stage, trainers[-1], keys, is_stage=stage is not settings)
    earlier = trainers[:-1] if "stages" in trainers[-1].reads else []
    return Fitting(settings, tagger, trainers[-1], earlier, digest.hexdigest())


def _host_work(stages: list[Stage]) -> str | None:
    for settings, *_ in stages:
        if work := trainer_class(settings.model["name"]).host_work(settings):
            return work
        if settings.trees.projective is False:
            return CROSSING
    return None


def _opening(settings: config.Train, device: torch.device, reason: str | None) -> str:
    """What the run is, in the keys that would ask for it."""
    backend = settings.trees.name if settings.trees.name != "auto" else automatic(device)
    stages = [str(dict(config.flatten(keys)).get("model", "a stage")) for keys in settings.stages]
    parts = [
        f"+preset={settings.preset}" if settings.preset else "",
        f"model={settings.model['name']}",
        f"(after {', '.join(stages)})" if stages else "",
        f"variant={settings.variant.name} prior={settings.prior.name} tags={settings.tags.name}",
        f"seed={settings.seed}",
        f"seeds={settings.seeds}" if settings.seeds > 1 else "",
        f"device={device} trees={backend}",
        f"({reason})" if reason else "",
    ]
    return f"Training {' '.join(filter(None, parts))}"
