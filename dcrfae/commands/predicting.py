"""Opens the model of a command, and gives its parses as `evaluate` and `show` take them."""

import numpy as np

from dcrfae import config
from dcrfae.core.files import PathLike
from dcrfae.corpus.corpus import Corpus
from dcrfae.pipeline.parser import Parser, load
from dcrfae.pipeline.processing import Processing, provided_by
from dcrfae.scoring.labels import real_relations
from dcrfae.scoring.predicted import Predicted


def opened(
    path: PathLike, settings: config.Evaluate | config.Show | config.Suggest | config.Tag
) -> Parser:
    text = None if isinstance(settings, config.Evaluate) else vars(settings.text)
    return load(path, device=settings.device, encoder=settings.tags.encoder, text=text)


def predicted_by(parser: Parser, corpus: Corpus, warn: bool = True) -> Predicted:
    """`warn` says whether to warn of tags that the model has not seen."""
    processing = Processing(parser, keeps_tags=False)
    parsed = processing.filled(corpus)[0]
    if warn:
        processing.report()
    tags = parsed.upos if "upos" in provided_by(parser.steps) else None
    return Predicted(np.array(parsed.heads, np.int64), real_relations(parsed.relations), tags)
