"""Dev and test sentences."""

import numpy as np

from dcrfae.classes.classifier import Classifier
from dcrfae.corpus.corpus import Corpus
from dcrfae.models.base import Figures, Model
from dcrfae.pipeline.pipeline import predict
from dcrfae.scoring.accuracy import LENGTH_LIMITS, Accuracies, Gold


class HeldOut:
    """Sentences with gold trees, ready to be parsed and scored again and again."""

    def __init__(self, corpus: Corpus, classifier: Classifier) -> None:
        self.corpus, self.classifier = corpus, classifier
        self.gold = Gold(corpus, ~classifier.universal.punctuation(corpus))
        self.classified = classifier.classify(corpus)

    def accuracies(self, model: Model) -> list[Accuracies]:
        return [
            self.gold.accuracies(heads) for heads in predict(model, self.corpus, self.classified)
        ]

    def short(self) -> "HeldOut":
        """The sentences that the paper tunes on."""
        chosen = np.flatnonzero(self.gold.sentences.lengths <= LENGTH_LIMITS["le10"])
        return HeldOut(self.corpus.select(chosen), self.classifier)

    def curves(self, model: Model) -> Figures:
        if not len(self.classified.text.classes):
            return {}
        figures = {"dev/accuracy": [run["all"] or 0.0 for run in self.accuracies(model)]}
        if losses := model.mean_viterbi_loss(self.classified.text):
            figures["dev/negative_viterbi_log_likelihood"] = losses
        return figures
