"""From a corpus and settings to trainers that are ready to start."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch

from dcrfae import config
from dcrfae.classes.classifier import Classified, Classifier
from dcrfae.classes.idle import warn_of_idle_tag_keys
from dcrfae.classes.text import Text
from dcrfae.classes.universal import PUNCT, by_spelling
from dcrfae.core.arrays import Ints
from dcrfae.core.errors import InputError
from dcrfae.corpus.annotated import with_arcs
from dcrfae.corpus.annotation import Annotation
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.fingerprints import entries_for
from dcrfae.corpus.heads import UNKNOWN
from dcrfae.corpus.sentences import BLANK
from dcrfae.learning.idle import warn_of_idle_keys
from dcrfae.learning.long_sentences import likely_cause, warn_of_long_sentences
from dcrfae.learning.recorded import record_of
from dcrfae.learning.stages import Stage, stages_of
from dcrfae.learning.training_data import gathered
from dcrfae.learning.warm_start import WarmStart
from dcrfae.models import trainer_class
from dcrfae.models.base import CONSTRAINED, CROSSING, Blueprint, Task, Trainer
from dcrfae.parts.decoding import Decoding
from dcrfae.pipeline.pipeline import Pipeline
from dcrfae.saving import digest
from dcrfae.trees.backends import automatic
from dcrfae.trees.devices import choose_device

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Learner:
    settings: config.Train
    classifier: Classifier
    trainer: Trainer
    earlier: list[Trainer]  # each stage starts from the arc posteriors of the one before
    warm_start: WarmStart | None  # of the first of them all
    record: dict[str, Any]  # all that decides the model; a run resumes only where it is the same
    annotated: list[str]  # hashes by which those sentences are recognised
    digest_as_read: str | None  # of the annotation, before anything in it was set aside

    def alone(self, run: int) -> "Learner":
        """With the settings that would train this run by itself."""
        seed = self.settings.seed + run
        settings = replace(self.settings, seed=seed, seeds=1)
        return replace(self, settings=settings, record=self.record | {"seed": seed, "seeds": 1})

    def pipeline(self) -> Pipeline:
        return Pipeline(self.classifier, self.trainer.model, self.record, self.annotated)


def prepare(
    corpus: Corpus,
    settings: config.Train,
    typed: Sequence[str] = (),
    folders: config.Folders = (),
    job: int | None = None,
    annotated: Corpus | None = None,
) -> Learner:
    """Give the words their classes, and make a trainer for each stage.

    `typed` are the keys that the user gave, `folders` hold their own options, and `job` is the
    run's number in a parallel sweep.
    """
    own_kind = trainer_class(settings.model["name"])
    if annotated is not None and not own_kind.takes_annotation:
        raise InputError(
            f"model={settings.model['name']} cannot learn from data.annotated; "
            "+preset=universal makes the most of it"
        )
    earlier_stages = list(stages_of(settings, folders))
    names = [settings.model["name"], *(stage.settings.model["name"] for stage in earlier_stages)]
    reads_heads = any(trainer_class(name).reads_heads for name in names)
    as_read = annotated
    corpus, annotated, settings = gathered(corpus, annotated, settings, reads_heads)
    stages = [*earlier_stages, Stage(settings, typed)]
    device, reason = choose_device(settings.device, settings.trees.name, _host_work(stages), job)
    if not len(corpus):
        raise InputError("the training set is empty: it has no sentences")
    corpus = corpus.written_in(corpus.orthography.updated(**vars(settings.text)))
    saved = Pipeline.load(settings.init) if settings.init else None
    log.info(_opening(settings, device, reason))
    warn_of_idle_tag_keys(settings.tags, typed)
    like = saved.classifier.inventory if saved and saved.classifier.reads_tags else None
    read = len(corpus)
    if settings.tags.name == "predicted" and not annotated:  # before a tagger is fitted in vain
        lengths = corpus.count(np.array(by_spelling(corpus)) != PUNCT)
        if lengths.min() > settings.data.max_length:
            raise _no_short_sentence(corpus, lengths, settings.data.max_length)
    classifier, corpus, classified = own_kind.classify(corpus, settings, like)
    seeds = range(settings.seed, settings.seed + settings.seeds)

    trainers = []
    for stage, keys, _ in stages:
        name = stage.model["name"]
        kind = trainer_class(name)
        count = len(annotated) if annotated and stage is settings else 0
        text = _training_text(corpus, classifier, classified, stage, kind.reads_heads, count)
        if stage is settings:
            log.info(
                f"Read {read:,} training sentences and kept "
                f"{'a sample of ' * (len(corpus) < read)}{len(text):,} of at most "
                f"{stage.data.max_length} words: {len(text.classes):,} words with "
                f"{len(np.unique(text.classes))} tags, on {device}"
            )
            if count and text.annotation:
                log.info(
                    _summary(text.annotation, int((classified.text.lengths[:count] > 0).sum()))
                )
            if "epochs" in kind.reads and count < len(corpus):
                warn_of_long_sentences(corpus, classified.text.lengths, stage.data.max_length)
        decoding = _decoding(stage, settings.trees.name)
        blueprint = Blueprint(name, classifier.inventory, seeds, decoding)
        trainers.append(kind(Task(stage, blueprint, text, device)))
        warn_of_idle_keys(stage, trainers[-1], keys, is_stage=stage is not settings)

    texts = [trainer.text for trainer in trainers]
    record = record_of(stages, classifier, texts, annotated)
    *earlier, trainer = trainers
    if "stages" not in trainer.reads:
        earlier, saved = [], None
    warm_start = None
    if saved:
        most = stages[0].settings.data.max_length
        kept = _short_enough(classified.text, most, 0 if earlier else count)
        warm_start = WarmStart(saved, corpus, classified.punctuation, kept, classifier.inventory)
    return Learner(
        settings,
        classifier,
        trainer,
        earlier,
        warm_start,
        record,
        entries_for(with_arcs(annotated)) if annotated else [],
        digest.of_annotation(with_arcs(as_read)) if as_read else None,
    )


def _decoding(stage: config.Train, backend: str) -> Decoding:
    return Decoding(
        backend,
        stage.trees.projective is not False,
        stage.decode == "minimum_risk",
        stage.constraint.training,
        stage.constraint.parsing,
    )


def _training_text(
    corpus: Corpus,
    classifier: Classifier,
    classified: Classified,
    stage: config.Train,
    reads_heads: bool,
    annotated: int,
) -> Text:
    """The one place where heads can reach a model. The first so many sentences are `annotated`."""
    text, most = classified.text, stage.data.max_length
    if not len(kept := _short_enough(text, most, annotated)):
        raise _no_short_sentence(corpus, text.lengths, most)
    if reads_heads:
        text = replace(text, annotation=Annotation.of_whole_trees(corpus, ~classified.punctuation))
    elif annotated:  # `gathered` has erased the heads of the others
        tags = classifier.universal.given_tags(corpus)
        text = replace(text, annotation=Annotation.of(corpus, ~classified.punctuation, tags))
    return text.select(kept)


def _no_short_sentence(corpus: Corpus, lengths: Ints, most: int) -> InputError:
    cause = likely_cause(corpus, lengths, most)
    return InputError(
        f"the training set is empty: {corpus.sources[0]} has no sentences of 1 to "
        f"data.max_length={most} words, not counting punctuation" + (f"; {cause}" if cause else "")
    )


def _summary(annotation: Annotation, sentences: int) -> str:
    heads, relations = (annotation.heads != UNKNOWN).sum(), (annotation.relations != BLANK).sum()
    return (
        f"{sentences:,} of them are annotated, and kept at any length: {heads:,} words have a head "
        f"and {relations:,} a relation"
    )


def _short_enough(text: Text, most: int, annotated: int) -> Ints:
    is_wanted = (text.lengths <= most) | (np.arange(len(text)) < annotated)
    return np.flatnonzero((text.lengths >= 1) & is_wanted)


def _host_work(stages: list[Stage]) -> str | None:
    for settings, *_ in stages:
        if work := trainer_class(settings.model["name"]).host_work(settings):
            return work
        if settings.trees.projective is False:
            return CROSSING
        if _decoding(settings, settings.trees.name).is_constrained:
            return CONSTRAINED
    return None


def _opening(settings: config.Train, device: torch.device, reason: str | None) -> str:
    """What the run is, in the keys that would ask for it."""
    backend = settings.trees.name if settings.trees.name != "auto" else automatic(device)
    stages = [str(dict(config.flatten(keys)).get("model", "a stage")) for keys in settings.stages]
    parts = [
        f"+preset={settings.preset}" if settings.preset else "",
        f"model={settings.model['name']}",
        f"encoder={settings.encoder}" if settings.encoder != "hashed" else "",
        f"(after {', '.join(stages)})" if stages else "",
        f"variant={settings.variant.name} prior={settings.prior.name} tags={settings.tags.name}",
        f"seed={settings.seed}",
        f"seeds={settings.seeds}" if settings.seeds > 1 else "",
        f"device={device} trees={backend}",
        f"({reason})" if reason else "",
    ]
    return f"Training {' '.join(filter(None, parts))}"
