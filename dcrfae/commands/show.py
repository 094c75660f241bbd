"""`dcrfae show`: draw parses and a model on one HTML page."""

from itertools import chain, islice

import numpy as np

from dcrfae import config
from dcrfae.classes.universal import UniversalMap
from dcrfae.commands.arguments import Call
from dcrfae.core.errors import InputError, warn_of_no_effect
from dcrfae.core.files import write_text
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.heads import check_heads, read_heads
from dcrfae.corpus.limits import within
from dcrfae.corpus.reading import Files, read_sentences
from dcrfae.pictures.diagram import Diagram, diagrams
from dcrfae.pictures.page import page
from dcrfae.pipeline.pipeline import Pipeline, predict, warn_of_unseen
from dcrfae.scoring.accuracy import Gold
from dcrfae.scoring.alignment import check_aligned


def main(settings: config.Show, call: Call) -> None:
    if not settings.model:
        warn_of_no_effect({"max_words"}.intersection(call.typed), "no model parses")
    write_text(settings.output, page_of(settings))
    print(f"Wrote {settings.output}")


def page_of(settings: config.Show) -> str:
    """With a model the sentences are parsed; without one, their own heads are drawn."""
    named = {name: files for name in ("input", "gold") if (files := getattr(settings, name))}
    if not named and not settings.model:
        raise InputError("there is nothing to show; set model=, input= or gold=")
    classifier = model = summary = None
    if settings.model:
        pipeline = Pipeline.load(settings.model)
        classifier, model = pipeline.classifier, pipeline.model
        summary = model.summary(0, classifier.inventory)
    corpora = {name: _read(files, settings) for name, files in named.items()}
    shown: list[Diagram] = []
    total = 0
    if corpora:
        whole = next(iter(corpora.values()))
        if len(corpora) == 2:
            check_aligned(corpora["gold"], whole)
        total, first = len(whole), np.arange(min(len(whole), settings.sentences))
        corpus, gold = whole.select(first), None
        if "gold" in corpora:
            check_heads(corpora["gold"])
            right = corpora["gold"].select(first)
            universal = classifier.universal if classifier else UniversalMap.load(None)
            gold = Gold(right, ~universal.punctuation(right))
        if classifier and model:
            classified = classifier.classify(corpus)
            warn_of_unseen(classified.unseen, len(corpus.forms))
            heads = predict(model, corpus, classified)[0]
        else:
            if "input" in corpora:
                check_heads(whole)
            heads = read_heads(corpus)
        shown = diagrams(corpus, heads, gold)
    title = " · ".join(map(str, filter(None, [settings.model, *named.values()])))
    return page(title, shown, total, summary)


def _read(files: Files, settings: config.Show) -> Corpus:
    """`max_words` limits only the sentences that a model will parse."""
    sentences = read_sentences(files, settings.format, settings.encoding)
    parsed = islice(sentences, settings.sentences if settings.model else 0)
    return Corpus.of(chain(within(parsed, settings.max_words), sentences))
