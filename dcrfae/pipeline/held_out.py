"""Scores a parser in training on sentences that have gold trees."""

from dataclasses import replace

import numpy as np

from dcrfae.core.arrays import Ints
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.sentences import BLANK
from dcrfae.pipeline.parser import Parser
from dcrfae.pipeline.processing import Processing, tree_step
from dcrfae.scoring.accuracy import LENGTH_LIMITS, Accuracies, Gold, percent
from dcrfae.scoring.labels import without_subtypes
from dcrfae.steps.parsing.epochs import Measure
from dcrfae.steps.parsing.trainer import Figures

_DEV_WORDS, _ANNOTATED_WORDS = 3000, 1000  # the most that a curve of LAS is measured on


class HeldOut:
    """The parser's earlier steps run once, and its model can then be scored again and again."""

    def __init__(self, corpus: Corpus, parser: Parser) -> None:
        self.corpus, self.parser, self.step = corpus, parser, tree_step(parser.steps)
        self.universal = self.step.classifier.universal
        self.gold = Gold(corpus, ~self.universal.punctuation(corpus))
        self.input, self.classified = Processing(parser, keeps_tags=False).classified(corpus)

    def heads(self) -> Ints:
        """Parse the sentences with each run of the model, as `[runs, words]`."""
        return self.step.heads_of_runs(self.input, self.classified)

    def accuracies(self) -> list[Accuracies]:
        """Score each run, with LAS and UPOS if the parser gives relations and tags."""
        return [
            self.gold.accuracies(heads) | self._labelled(heads, run)
            for run, heads in enumerate(self.heads())
        ]

    def short(self) -> "HeldOut":
        """Select the sentences that the paper tunes on."""
        chosen = np.flatnonzero(self.gold.sentences.lengths <= LENGTH_LIMITS["le10"])
        return HeldOut(self.corpus.select(chosen), self.parser)

    def _labelled(self, heads: Ints, run: int) -> Accuracies:
        if self.step.relations is None:
            return {}
        labels, gold = (
            replace(self.step, run=run).labels(self.input, self.classified, heads),
            self.gold,
        )
        ours, theirs = (
            without_subtypes(own)[gold.scored]
            for own in (labels["deprel"].tolist(), self.corpus.relations)
        )
        is_right = gold.correct(heads) & (ours == theirs)
        figures = {"las": percent(is_right[gold.known & (theirs != BLANK)])}
        if "upos" in labels:
            tags = np.array(self.corpus.upos, object)
            figures["upos"] = percent((labels["upos"] == tags)[gold.scored & (tags != BLANK)])
        return figures


def measuring(
    parser: Parser, dev: Corpus | None, annotated: Corpus, is_short: bool = True
) -> Measure:
    """Make the function that gives the points of the curves, as the model stands.

    Accuracy is of the short dev sentences, or of all unless `is_short`. LAS and UPOS are of the
    first dev sentences or, with none, of the first annotated ones.
    """
    step, short, sample = tree_step(parser.steps), None, None
    if dev:
        is_word = ~step.classifier.universal.punctuation(dev)
        short = HeldOut(
            dev.select(
                np.flatnonzero(dev.count(is_word) <= LENGTH_LIMITS["le10" if is_short else "all"])
            ),
            parser,
        )
    name, whole, words = (
        ("dev", dev, _DEV_WORDS) if dev else ("annotated", annotated, _ANNOTATED_WORDS)
    )
    if step.relations and len(whole):
        sample = HeldOut(whole.select(np.flatnonzero(whole.offsets[:-1] < words)), parser)

    def measure() -> Figures:
        figures: Figures = {}
        if short and len(short.classified.text.classes):
            figures["dev/accuracy"] = [
                short.gold.accuracies(own)["all"] or 0.0 for own in short.heads()
            ]
            if losses := step.model.mean_viterbi_loss(short.classified.text):
                figures["dev/negative_viterbi_log_likelihood"] = losses
        for run in sample.accuracies() if sample else ():
            for key in ("las", "upos"):
                if (value := run.get(key)) is not None:
                    figures.setdefault(f"{name}/{key}", []).append(value)
        return figures

    return measure
