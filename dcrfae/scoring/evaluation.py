"""Scoring one file against another."""

from typing import Any

import numpy as np

from dcrfae import config
from dcrfae.corpus.annotation import check_heads
from dcrfae.corpus.reading import Files, expand, format_of, read, stream
from dcrfae.corpus.sentences import Corpus, Ints
from dcrfae.errors import InputError
from dcrfae.scoring.accuracy import Gold, check_aligned
from dcrfae.scoring.breakdowns import breakdowns
from dcrfae.scoring.heads import UNKNOWN, read_heads
from dcrfae.scoring.significance import paired_bootstrap
from dcrfae.tags.schemes import upos
from dcrfae.tags.universal import PUNCT, UniversalMap


def evaluate_files(settings: config.Evaluate) -> dict[str, Any]:
    corpus = read(settings.gold, format=settings.format, encoding=settings.encoding)
    if not len(corpus):
        raise InputError(f"{settings.gold} has no sentences")
    check_heads(corpus)
    tags = UniversalMap.load(settings.tags.map).tags(corpus)
    gold = Gold(corpus, (np.array(tags) != PUNCT) | settings.punctuation, partial=True)
    if not len(gold.heads):
        raise InputError(f"{settings.gold} is all punctuation; score it with punctuation=true")
    if not gold.known.any():
        raise InputError(f"in {settings.gold}, only punctuation has heads; set punctuation=true")

    def heads_of(files: Files) -> Ints:
        system = corpus if files == settings.gold else _read_system(files, settings)
        check_aligned(corpus, system)
        heads = read_heads(system)
        unanswered = (gold.prune(heads) == UNKNOWN) & gold.known
        if unanswered.any():
            place = gold.place(unanswered, system)
            raise InputError(f"{place}: the word has no head, but has one in the gold file")
        return heads

    heads = heads_of(settings.system)
    figures: dict[str, Any] = {"sentences": len(corpus), "words": int(gold.known.sum())}
    figures["unknown_heads"] = len(gold.heads) - figures["words"]
    figures |= gold.accuracies(heads) | breakdowns(gold, heads, upos.names(corpus, tags, {}))
    if settings.baseline is not None:
        other = heads_of(settings.baseline)
        ours, theirs = (gold.sentences.count(gold.correct(h)) for h in (heads, other))
        low, high = paired_bootstrap(ours - theirs, gold.sentences.count(gold.known))
        figures["baseline"] = gold.accuracies(other)
        gain = figures["all"] - figures["baseline"]["all"]
        figures["difference"] = {"all": gain, "low": low, "high": high}
    return figures


def _read_system(files: Files, settings: config.Evaluate) -> Corpus:
    """A system's output is CoNLL-U in UTF-8, as ours is, unless something says otherwise."""
    format = format_of(expand(files)[0])
    if format not in ("conllu", "conllup", "conll", "dp"):
        format = settings.format or "conllu"
    return Corpus.of(stream(files, format, settings.system_encoding, "system_encoding"))
