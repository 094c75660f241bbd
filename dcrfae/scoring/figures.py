"""All the figures of a system's parses, for `dcrfae.score` and `dcrfae evaluate`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from dcrfae.classes.schemes.gold import universal_or_written
from dcrfae.classes.universal import PUNCT, UniversalMap
from dcrfae.core.arrays import Ints
from dcrfae.core.errors import InputError
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.heads import UNKNOWN, check_heads, read_heads
from dcrfae.corpus.parse import Parse
from dcrfae.scoring.accuracy import Gold, check_aligned
from dcrfae.scoring.breakdowns import breakdowns
from dcrfae.scoring.significance import paired_bootstrap


def score(
    gold: Corpus, parses: Corpus | Iterable[Parse | Sequence[int]], *, punctuation: bool = False
) -> dict[str, Any]:
    """The figures of `dcrfae evaluate`, for a `Parse` or a list of heads of each sentence."""
    if not isinstance(gold, Corpus):
        raise InputError("score takes the gold corpus first; make one with dcrfae.read(path)")
    system = parses if isinstance(parses, Corpus) else _with_heads(gold, parses)
    return figures_of(gold, system, None, UniversalMap.load(None), punctuation)


def figures_of(
    corpus: Corpus,
    system: Corpus,
    baseline: Corpus | None,
    universal: UniversalMap,
    punctuation: bool,
) -> dict[str, Any]:
    if not len(corpus):
        raise InputError("the gold corpus has no sentences")
    check_heads(corpus)
    tags, source = universal.tags(corpus), corpus.sources[0]
    gold = Gold(corpus, (np.array(tags) != PUNCT) | punctuation)
    if not len(gold.heads):
        raise InputError(f"{source} is all punctuation; score it with punctuation=true")
    if not gold.known.any():
        raise InputError(f"in {source}, only punctuation has heads; set punctuation=true")

    heads, known = _heads(gold, system), int(gold.known.sum())
    figures: dict[str, Any] = {"sentences": len(corpus), "words": known}
    figures["unknown_heads"] = len(gold.heads) - known
    figures |= gold.accuracies(heads) | breakdowns(gold, heads, universal_or_written(corpus, tags))
    if baseline is not None:
        other = _heads(gold, baseline)
        ours, theirs = (gold.sentences.count(gold.correct(h)) for h in (heads, other))
        low, high = paired_bootstrap(ours - theirs, gold.sentences.count(gold.known))
        figures["baseline"] = gold.accuracies(other)
        gain = figures["all"] - figures["baseline"]["all"]
        figures["difference"] = {"all": gain, "low": low, "high": high}
    return figures


def _heads(gold: Gold, system: Corpus) -> Ints:
    check_aligned(gold.corpus, system)
    heads = read_heads(system)
    if len(unanswered := np.flatnonzero(gold.scored)[(gold.prune(heads) == UNKNOWN) & gold.known]):
        place = system.place(unanswered[0])
        raise InputError(f"{place}: the word has no head, but has one in the gold file")
    return heads


def _with_heads(gold: Corpus, parses: Iterable[Parse | Sequence[int]]) -> Corpus:
    trees = [parse.heads if isinstance(parse, Parse) else parse for parse in parses]
    if len(trees) != len(gold):
        raise InputError(f"there are {len(trees)} parses for {len(gold)} sentences")
    for number, (heads, length) in enumerate(zip(trees, gold.lengths, strict=True), 1):
        if len(heads) != length:
            raise InputError(
                f"parse {number} has {len(heads)} heads for {length} words, punctuation included"
            )
    return replace(
        gold,
        heads=[f"{head}" for heads in trees for head in heads],
        sources=["the parses"] * len(gold),
        lines=gold.per_word(np.arange(1, len(gold) + 1)),
    )
