"""Sets up the training of a step that finds trees: its classes, its texts and its trainers."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import ClassVar, NamedTuple

import numpy as np
import torch

from dcrfae import config
from dcrfae.core.arrays import Flags, Ints
from dcrfae.core.tensors import Tensors
from dcrfae.corpus.annotation import Annotation
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.heads import UNKNOWN
from dcrfae.corpus.sentences import BLANK
from dcrfae.parts.decoding import Decoding
from dcrfae.steps.base import TrainingData
from dcrfae.steps.parsing.epochs import Measure
from dcrfae.steps.parsing.long_sentences import no_short_sentence, warn_of_long_sentences
from dcrfae.steps.parsing.model import Blueprint
from dcrfae.steps.parsing.step import TreeStep
from dcrfae.steps.parsing.trainer import Figures, Stage, Task, Trainer, trainer_class
from dcrfae.steps.parsing.unused_keys import warn_of_unused_keys
from dcrfae.word_classes.classifier import Classified, Classifier

log = logging.getLogger(__name__)


class Start(NamedTuple):
    """The parser that `init=` names."""

    step: TreeStep
    classify: Callable[[Corpus, Flags], Classified]  # runs its earlier steps too


class TreeTraining(ABC):
    """Making one checks the data and the settings. Training happens as `reports` is read."""

    step_class: ClassVar[type[TreeStep]]

    def __init__(
        self,
        data: TrainingData,
        stages: list[Stage],
        device: torch.device,
        start: Start | None,
        read: int,
    ) -> None:
        """The data may be a sample of the sentences that were `read`."""
        self.data, self.stages, self.start, self.settings = data, stages, start, stages[-1].settings
        self.classifier, self.classified = self._classified(data.sentences)
        self.trainers = [self._trainer(stage, device, read) for stage in stages]
        self.trainer = self.trainers[-1]

    @abstractmethod
    def _classified(self, corpus: Corpus) -> tuple[Classifier, Classified]:
        """Learn the word classes, and give each training word its own."""

    @abstractmethod
    def reports(
        self, history: Sequence[Figures] = (), measure: Measure | None = None, quiet: bool = False
    ) -> Iterator[Figures]:
        """Train, going on from the reports of `history`.

        A checkpoint can be made at each report.
        """

    def step(self, run: int = 0) -> TreeStep:
        return self.step_class(self.classifier, self.trainer.model, run)

    def checkpoint(self, run: int) -> Tensors:
        return self.trainer.checkpoint(run)

    def restore(self, run: int, tensors: Tensors) -> None:
        self.trainer.restore(run, tensors)

    def _made(self, kind: type[Trainer], task: Task) -> Trainer:
        return kind(task)

    def _sentences_for(self, stage: Stage) -> Ints:
        """Choose those that are short enough. The last stage also gets all that are annotated."""
        lengths = self.classified.text.lengths
        annotated = len(self.data.annotated) if stage is self.stages[-1] else 0
        is_wanted = (lengths <= stage.settings.data.max_length) | (
            np.arange(len(lengths)) < annotated
        )
        return np.flatnonzero((lengths >= 1) & is_wanted)

    def _trainer(self, stage: Stage, device: torch.device, read: int) -> Trainer:
        corpus, (text, punctuation, _), settings = (
            self.data.sentences,
            self.classified,
            stage.settings,
        )
        name, is_last, most = (
            settings.model["name"],
            stage is self.stages[-1],
            settings.data.max_length,
        )
        kind, sentences = trainer_class(name), self._sentences_for(stage)
        if not len(sentences):
            raise no_short_sentence(corpus, text.lengths, most)
        # Heads reach a model here and nowhere else.
        if kind.reads_heads:
            text = replace(text, annotation=Annotation.of_whole_trees(corpus, ~punctuation))
        elif is_last and len(self.data.annotated):
            tags = self.classifier.universal.given_tags(corpus)
            text = replace(text, annotation=Annotation.of(corpus, ~punctuation, tags))
        text = text.select(sentences)

        if is_last:
            log.info(
                f"Read {read:,} training sentences and kept "
                f"{'a sample of ' * (len(corpus) < read)}{len(text):,} of at most {most} words: "
                f"{len(text.classes):,} words with {len(np.unique(text.classes))} tags, on {device}"
            )
            if len(self.data.annotated) and text.annotation:
                log.info(
                    _summary(text.annotation, int((sentences < len(self.data.annotated)).sum()))
                )
            if config.is_read_by("epochs", "model", name) and len(self.data.text):
                warn_of_long_sentences(corpus, self.classified.text.lengths, most)
        seeds = range(self.settings.seed, self.settings.seed + self.settings.seeds)
        decoding = decoding_of(settings, self.settings.trees.name)
        blueprint = Blueprint(name, self.classifier.inventory, seeds, decoding)
        saved = self.start.step.model if self.start and is_last else None
        trainer = self._made(kind, Task(settings, blueprint, text, device, saved))
        warn_of_unused_keys(settings, trainer, stage.typed, is_stage=not is_last)
        return trainer


def decoding_of(stage: config.Train, backend: str) -> Decoding:
    return Decoding(
        backend,
        stage.trees.projective is not False,
        stage.decode == "minimum_risk",
        stage.constraint.training,
        stage.constraint.parsing,
    )


def _summary(annotation: Annotation, sentences: int) -> str:
    heads, relations = (annotation.heads != UNKNOWN).sum(), (annotation.relations != BLANK).sum()
    return (
        f"{sentences:,} of them are annotated, and kept at any length: {heads:,} words have a head "
        f"and {relations:,} a relation"
    )
