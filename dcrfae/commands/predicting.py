"""Opens the model of a command, and gives its parses as `evaluate` and `show` take them."""

from dataclasses import replace

import numpy as np

from dcrfae import config
from dcrfae.core.files import PathLike
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.sentences import BLANK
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
    if "lemma" in (provided := provided_by(parser.steps)):  # a parser that reads tags would keep it
        corpus = corpus.with_cells("lemma", [BLANK] * len(corpus.forms))
    parsed = processing.filled(corpus)[0]
    if warn:
        processing.report()
    if "upos" in processing.replaced:  # what it has not predicted is no part of its result
        for name in {"lemma", "xpos", "feats"} - provided:
            parsed = parsed.with_cells(name, [BLANK] * len(corpus.forms))
    elif "lemma" not in provided:
        parsed = parsed.with_cells("lemma", [BLANK] * len(corpus.forms))
    heads, tags = np.array(parsed.heads, np.int64), parsed.upos if "upos" in provided else None
    return Predicted(heads, real_relations(parsed.relations), tags, replace(parsed, arrays={}))
