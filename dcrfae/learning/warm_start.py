"""`init=`: starting from a saved parser."""

import logging
from dataclasses import dataclass

from torch import Tensor

from dcrfae.classes.text import Inventory
from dcrfae.core.arrays import Flags, Ints
from dcrfae.corpus.corpus import Corpus
from dcrfae.models.base import Trainer
from dcrfae.parts.batch import Batch
from dcrfae.parts.encoders.base import Tensors
from dcrfae.pipeline.pipeline import Pipeline, warn_of_unseen

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class WarmStart:
    saved: Pipeline
    corpus: Corpus
    punctuation: Flags  # as the new run has it
    kept: Ints  # the sentences of its text
    inventory: Inventory

    def __post_init__(self) -> None:
        if self.saved.classifier.needs_tags:  # a file with none is refused before any training
            self.saved.classifier.classify(self.corpus[:1])

    def apply(self, trainer: Trainer) -> None:
        """Copy the weights if they mean the same here, and else go by the saved parser's parses."""
        model = self.saved.model
        text, _, unseen = self.saved.classifier.classify(self.corpus, self.punctuation)
        text = text.select(self.kept)
        if (
            not trainer.keeps_more_than_its_model
            and trainer.model.can_take(model)
            and _same_classes(self.inventory, self.saved.classifier.inventory)
            and (text.classes == trainer.text.classes).all()
        ):
            log.info("Starting from the weights of the saved parser")
            trainer.start_as(self._weights(trainer))
            return

        def posteriors(batch: Batch) -> Tensor:
            own = Batch.of(text, batch.chosen.reshape(1, -1), model.device)
            return model.posteriors(own).to(batch.device)

        log.info("Starting from the saved parser's posteriors, as its model or classes differ")
        warn_of_unseen(unseen, len(self.corpus.forms))
        trainer.start(posteriors)

    def _weights(self, trainer: Trainer) -> Tensors:
        """A feature that has no name is known by its slot, which another table does not share."""
        tensors, structures = self.saved.model.state(0), (self.saved.model, trainer.model)
        if len({getattr(model.structure, "hash_bits", None) for model in structures}) > 1:
            is_named = tensors["feature_keys"] >= 0
            tensors |= {n: tensors[n][is_named] for n in ("feature_keys", "feature_weights")}
        return tensors


def _same_classes(ours: Inventory, theirs: Inventory) -> bool:
    return ours.names == theirs.names and ours.endings == list(map(tuple, theirs.endings))
