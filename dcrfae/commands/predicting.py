"""A model's parses, as `evaluate` scores them and `show` draws them."""

from dcrfae.corpus.corpus import Corpus
from dcrfae.pipeline.annotating import annotate
from dcrfae.pipeline.pipeline import Pipeline, warn_of_unseen
from dcrfae.scoring.labels import real_relations
from dcrfae.scoring.predicted import Predicted


def predicted_by(pipeline: Pipeline, corpus: Corpus, warn: bool = True) -> Predicted:
    """`warn` says whether to warn of tags that the model has not seen."""
    parsed = annotate({"": pipeline}, corpus)
    if warn:
        warn_of_unseen(parsed.unseen, len(corpus.forms))
    return Predicted(parsed.heads, real_relations(parsed.relations), parsed.tags)
