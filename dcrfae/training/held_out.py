"""Dev and test sentences."""

import numpy as np

from dcrfae.corpus.sentences import Corpus
from dcrfae.models.base import Figures, Model
from dcrfae.parser import predict
from dcrfae.scoring.accuracy import LENGTH_LIMITS, Accuracies, Gold
from dcrfae.tags.tagger import Tagger


class HeldOut:
    """Sentences with gold trees, ready to be parsed and scored again and again."""

    def __init__(self, corpus: Corpus, tagger: Tagger) -> None:
        self.corpus, self.tagger = corpus, tagger
        self.gold = Gold(corpus, ~tagger.universal.punctuation(corpus), partial=True)
        self.tagged = tagger.tag(corpus)

    def accuracies(self, model: Model) -> list[Accuracies]:
        return [self.gold.accuracies(heads) for heads in predict(model, self.corpus, self.tagged)]

    def short(self) -> "HeldOut":
        """The sentences that the paper tunes on."""
        chosen = np.flatnonzero(self.gold.sentences.lengths <= LENGTH_LIMITS["le10"])
        return HeldOut(self.corpus.select(chosen), self.tagger)

    def curves(self, model: Model) -> Figures:
        if not len(self.tagged.text.classes):
            return {}
        figures = {"dev/accuracy": [run["all"] or 0.0 for run in self.accuracies(model)]}
        if losses := model.mean_viterbi_loss(self.tagged.text):
            figures["dev/negative_viterbi_log_likelihood"] = losses
        return figures
