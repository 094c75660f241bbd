"""The training of the neural parser: its network's own loop, and then its decoder's epochs."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean
from time import perf_counter
from typing import Any

import numpy as np

from dcrfae.core.progress import Progress
from dcrfae.core.tensors import Tensors, prefixed, under
from dcrfae.corpus.annotation import Annotation
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.universal_tags import UniversalMap
from dcrfae.steps.neural_parser.finetuning import Finetuning
from dcrfae.steps.neural_parser.marks import fit_marks
from dcrfae.steps.neural_parser.step import NeuralParser, tagged_text
from dcrfae.steps.neural_parser.trainer import NeuralTrainer
from dcrfae.steps.parsing.epochs import STEP, Measure, epochs_in, shown, train_epochs
from dcrfae.steps.parsing.trainer import Figures, Task, Trainer
from dcrfae.steps.parsing.training import TreeTraining
from dcrfae.steps.tagger.step import IS_PUNCTUATION, OUTPUT
from dcrfae.word_classes import endings
from dcrfae.word_classes.classifier import Classified, Classifier
from dcrfae.word_classes.text import Inventory

log = logging.getLogger(__name__)

_LEAST_ROUND, _MOST_ROUNDS = 25, 20  # a round is the steps between two reports
_OPTIMISER = "optimiser/"  # starts the names of its tensors in a checkpoint


class NeuralTraining(TreeTraining):
    step_class = NeuralParser
    trainer: NeuralTrainer
    _finetunings: Sequence[Finetuning] = ()  # one for each run, while the network trains

    def __init__(self, *arguments: Any, analyses: list[list[str]]) -> None:
        """`analyses` are those of the step before it, whose output the data has."""
        self.analyses = analyses
        super().__init__(*arguments)
        annotated, saved = self.data.annotated, self.trainer.saved
        is_mark = self.classified.punctuation[: len(annotated.forms)]
        marks = None if self.settings.model["compact"] else fit_marks(annotated, is_mark)
        self.trainer.model.marks = marks or (saved.marks if saved else None)

    def _made(self, kind: type[Trainer], task: Task) -> Trainer:
        if kind is not NeuralTrainer:  # that of an earlier stage
            return kind(task)
        may_cross, related = not self.settings.trees.projective, self.data.related
        if related is None:
            return NeuralTrainer(task, self.analyses, may_cross)
        trees = related.trees
        if OUTPUT in trees.arrays:
            text = tagged_text(trees, is_mark := trees.arrays[IS_PUNCTUATION])
        else:
            text, is_mark, _ = self.classifier.classify(trees)
        text = replace(text, annotation=Annotation.of(trees, ~is_mark))
        text = text.select(np.flatnonzero(text.lengths))
        return NeuralTrainer(task, self.analyses, may_cross, text, related.closeness)

    def _classified(self, corpus: Corpus) -> tuple[Classifier, Classified]:
        keys, inventory = self.settings.tags, Inventory.of_universal_tags()
        if OUTPUT not in corpus.arrays:
            classifier = Classifier.fit(corpus, keys, inventory)
            return classifier, classifier.classify(corpus)
        text = tagged_text(corpus, punctuation := corpus.arrays[IS_PUNCTUATION])
        found = endings.common(text.classes, text.types()) if keys.endings else []
        inventory = replace(inventory, groups=[None] * len(inventory), endings=found)
        classifier = Classifier("upos", {}, UniversalMap.load(keys.map), inventory, {}, [], {})
        return classifier, Classified(classifier.with_endings(text), punctuation, Counter())

    def reports(
        self, history: Sequence[Figures] = (), measure: Measure | None = None, quiet: bool = False
    ) -> Iterator[Figures]:
        began = perf_counter()
        if not history:
            self.trainer.start(None)
        if not epochs_in(history):
            yield from self._finetune(measure, quiet, began)
        yield from train_epochs(self.trainer, lambda: None, epochs_in(history), measure, quiet)

    def checkpoint(self, run: int) -> Tensors:
        optimiser = self._finetunings[run].state() if self._finetunings else {}
        return super().checkpoint(run) | prefixed(_OPTIMISER, optimiser)

    def restore(self, run: int, tensors: Tensors) -> None:
        super().restore(run, tensors)
        if optimiser := under(_OPTIMISER, tensors):
            self._begin()[run].restore(optimiser)

    def _begin(self) -> Sequence[Finetuning]:
        runs = range(self.trainer.model.runs)
        self._finetunings = self._finetunings or [Finetuning(self.trainer, run) for run in runs]
        return self._finetunings

    def _finetune(self, measure: Measure | None, quiet: bool, began: float) -> Iterator[Figures]:
        """Train every run's network a round at a time, and report after each round."""
        if not (steps := self.trainer.steps):
            return
        runs, size = self._begin(), max(_LEAST_ROUND, -(-steps // _MOST_ROUNDS))
        done = max(run.descent.done for run in runs)
        with Progress(
            total=steps, initial=done, desc="network", unit="step", disable=quiet or None
        ) as bar:
            while done < (last := max(run.descent.last for run in runs)):
                losses = []
                for _ in range(min(size, last - done)):
                    losses.append([run.advance() for run in runs])
                    bar.update()
                done += len(losses)
                figures: Figures = {STEP: [done] * len(runs), "steps": [steps] * len(runs)}
                figures["network/loss"] = list(map(fmean, zip(*losses, strict=True)))
                if any(run.is_holding_out for run in runs):
                    figures["held_out/las"] = [run.review() for run in runs]
                figures["time/seconds"] = [perf_counter() - began] * len(runs)
                figures |= measure() if measure else {}
                if bar.disable:
                    log.info(f"step {done}/{steps}: {shown(figures)}")
                else:
                    bar.set_postfix_str(shown(figures), refresh=False)
                yield figures
                began = perf_counter()
        self._finetunings = ()
