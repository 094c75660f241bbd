"""Grammar induction as a step of a parser, and its training: stages, and then epochs of EM."""

import logging
from collections.abc import Iterator, Sequence
from itertools import pairwise

from torch import Tensor

from dcrfae.corpus.corpus import Corpus
from dcrfae.parts.batch import Batch
from dcrfae.steps.parsing.epochs import Measure, check_finite, epochs_in, train_epochs
from dcrfae.steps.parsing.step import TreeStep
from dcrfae.steps.parsing.trainer import Figures, Trainer
from dcrfae.steps.parsing.training import Start, TreeTraining
from dcrfae.word_classes.classifier import Classified, Classifier, warn_of_unseen

log = logging.getLogger(__name__)


class Induction(TreeStep):
    """It gives heads, and tells no relations apart."""

    name = "induction.v1"


class InductionTraining(TreeTraining):
    step_class = Induction

    def _classified(self, corpus: Corpus) -> tuple[Classifier, Classified]:
        saved = self.start.step if self.start else None
        reads_tags = saved and "upos" in saved.requires - saved.provides
        like = saved.classifier.inventory if saved and reads_tags else None
        classifier = Classifier.fit(corpus, self.settings.tags, like)
        return classifier, classifier.classify(corpus)

    def reports(
        self, history: Sequence[Figures] = (), measure: Measure | None = None, quiet: bool = False
    ) -> Iterator[Figures]:
        return train_epochs(self.trainer, self._train_stages, epochs_in(history), measure, quiet)

    def _train_stages(self) -> None:
        """Each stage, and then the run's own model, starts from the last one's posteriors."""
        if not self.trainer.reads("stages"):
            self.trainer.start(None)
            return
        if self.start:
            self._start_from(self.start, self.trainers[0])
        else:
            self.trainers[0].start(None)
        for number, (stage, following) in enumerate(pairwise(self.trainers), 1):
            log.info(f"stage {number}: {stage.settings.epochs} epochs of {stage.model.name}")
            for epoch in range(1, stage.settings.epochs + 1):
                check_finite(stage.train_epoch(epoch), epoch)
                if stage.has_converged:
                    log.info(f"stage {number}: converged after epoch {epoch}")
                    break
            following.start(stage.model.posteriors)

    def _start_from(self, start: Start, trainer: Trainer) -> None:
        """Copy the weights if they mean the same here, and else go by the saved parser's parses."""
        corpus, model = self.data.sentences, start.step.model
        text, _, unseen = start.classify(corpus, self.classified.punctuation)
        text = text.select(self._sentences_for(self.stages[0]))
        ours, theirs = self.classifier.inventory, start.step.classifier.inventory
        if (
            not trainer.keeps_more_than_its_model
            and trainer.model.can_take(model)
            and (ours.names, ours.endings) == (theirs.names, list(map(tuple, theirs.endings)))
            and (text.classes == trainer.text.classes).all()
        ):
            log.info("Starting from the weights of the saved parser")
            trainer.start_as(model.state_for(trainer.model))
            return

        def posteriors(batch: Batch) -> Tensor:
            own = Batch.of(text, batch.chosen.reshape(1, -1), model.device)
            return model.posteriors(own).to(batch.device)

        log.info("Starting from the saved parser's posteriors, as its model or classes differ")
        warn_of_unseen(unseen, len(corpus.forms))
        trainer.start(posteriors)
