"""A model's parses, as `evaluate` scores them and `show` draws them."""

from dcrfae import config
from dcrfae.core.files import PathLike
from dcrfae.corpus.corpus import Corpus
from dcrfae.pipeline.annotating import annotate
from dcrfae.pipeline.pipeline import Pipeline, warn_of_unseen
from dcrfae.scoring.labels import real_relations
from dcrfae.scoring.predicted import Predicted


def load(path: PathLike, settings: config.Evaluate | config.Show) -> Pipeline:
    return Pipeline.load(path, settings.device, encoder=settings.tags.encoder)


def predicted_by(pipeline: Pipeline, corpus: Corpus, warn: bool = True) -> Predicted:
    """`warn` says whether to warn of tags that the model has not seen."""
    parsed = annotate({"": pipeline}, corpus, keeps_tags=False)
    if warn:
        warn_of_unseen(parsed.unseen, len(corpus.forms))
    return Predicted(parsed.heads, real_relations(parsed.relations), parsed.tags)
