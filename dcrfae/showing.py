"""Gathers what `dcrfae.show` draws."""

from itertools import chain, islice

import numpy as np

from dcrfae import config, parser
from dcrfae.corpus.annotation import check_heads
from dcrfae.corpus.limits import within
from dcrfae.corpus.reading import Files, stream
from dcrfae.corpus.sentences import Corpus
from dcrfae.errors import InputError
from dcrfae.pictures.diagram import Diagram, diagrams
from dcrfae.pictures.page import page
from dcrfae.scoring.accuracy import Gold, check_aligned
from dcrfae.scoring.heads import read_heads
from dcrfae.tags.universal import UniversalMap


def page_of(settings: config.Show) -> str:
    """With a model the sentences are parsed; without one, their own heads are drawn."""
    named = {name: files for name in ("input", "gold") if (files := getattr(settings, name))}
    if not named and not settings.model:
        raise InputError("there is nothing to show; set model=, input= or gold=")
    tagger = model = summary = None
    if settings.model:
        tagger, model, _ = parser.unpack(settings.model, "cpu", config.Trees("auto"))
        summary = model.summary(0, tagger.tagset)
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
            universal = tagger.universal if tagger else UniversalMap.load(None)
            gold = Gold(right, ~universal.punctuation(right), partial=True)
        if tagger and model:
            tagged = tagger.tag(corpus)
            parser.warn_of_unseen(tagged.unseen, len(corpus.forms))
            heads = parser.predict(model, corpus, tagged)[0]
        else:
            if "input" in corpora:
                check_heads(whole)
            heads = read_heads(corpus)
        shown = diagrams(corpus, heads, gold)
    title = " · ".join(map(str, filter(None, [settings.model, *named.values()])))
    return page(title, shown, total, summary)


def _read(files: Files, settings: config.Show) -> Corpus:
    """`max_words` limits only the sentences that a model will parse."""
    sentences = stream(files, settings.format, settings.encoding)
    parsed = islice(sentences, settings.sentences if settings.model else 0)
    return Corpus.of(chain(within(parsed, settings.max_words), sentences))
