"""Scoring one file against another."""

from typing import Any

import numpy as np

from dcrfae import config
from dcrfae.corpus.reading import Files, expand, format_of, read, stream
from dcrfae.corpus.sentences import Corpus
from dcrfae.errors import InputError
from dcrfae.scoring.accuracy import Gold, check_aligned
from dcrfae.scoring.heads import read_heads
from dcrfae.tags.universal import UniversalMap


def evaluate_files(settings: config.Evaluate) -> dict[str, Any]:
    corpus = read(settings.gold, format=settings.format, encoding=settings.encoding)
    if not len(corpus):
        raise InputError(f"{settings.gold} has no sentences")
    scored = np.ones(len(corpus.forms), dtype=bool)
    if not settings.punctuation:
        scored = ~UniversalMap.load(settings.tags.map).punctuation(corpus)
    gold = Gold(corpus, scored)
    system = corpus if settings.system == settings.gold else _read_system(settings.system, settings)
    check_aligned(corpus, system)
    counts = {"sentences": len(corpus), "words": len(gold.heads)}
    return gold.accuracies(read_heads(system)) | counts


def _read_system(files: Files, settings: config.Evaluate) -> Corpus:
    """A system's output is CoNLL-U in UTF-8, as ours is, unless something says otherwise."""
    format = format_of(expand(files)[0])
    if format not in ("conllu", "conll", "dp"):
        format = settings.format or "conllu"
    return Corpus.of(stream(files, format, settings.system_encoding, "system_encoding"))
