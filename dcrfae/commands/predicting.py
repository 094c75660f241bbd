"""A model's parses, as `evaluate` scores them and `show` draws them."""

from dcrfae.corpus.corpus import Corpus
from dcrfae.pipeline.pipeline import Pipeline, predict, warn_of_unseen
from dcrfae.scoring.predicted import Predicted


def predicted_by(pipeline: Pipeline, corpus: Corpus, warn: bool = True) -> Predicted:
    """`warn` says whether to warn of tags that the model has not seen."""
    classified = pipeline.classifier.classify(corpus)
    if warn:
        warn_of_unseen(classified.unseen, len(corpus.forms))
    return Predicted(predict(pipeline.model, corpus, classified)[0])
