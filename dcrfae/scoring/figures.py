"""All the figures of a system's parses, for `dcrfae.score` and `dcrfae evaluate`."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from numbers import Integral
from statistics import mean, stdev
from typing import Any

import numpy as np

from dcrfae.classes.universal import UniversalMap
from dcrfae.core.arrays import Ints
from dcrfae.core.errors import InputError
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.parse import Parse
from dcrfae.scoring.accuracy import LENGTH_LIMITS, Gold
from dcrfae.scoring.brackets import bracket_scores
from dcrfae.scoring.breakdowns import breakdowns
from dcrfae.scoring.reference import Reference
from dcrfae.scoring.significance import compare


def score(
    gold: Corpus,
    parses: Corpus | Iterable[Parse | Sequence[int]],
    *,
    punctuation: bool = False,
    max_length: int | None = None,
) -> dict[str, Any]:
    """The figures of `dcrfae evaluate`, for a `Parse` or a list of heads of each sentence."""
    if not isinstance(gold, Corpus):
        raise InputError("score takes the gold corpus first; make one with dcrfae.read(path)")
    if max_length is not None:
        if not isinstance(max_length, Integral) or max_length < 1:
            raise InputError(f"max_length={max_length!r}: it must be a whole number, 1 or more")
        max_length = int(max_length)  # NumPy's would not go into JSON
    system = parses if isinstance(parses, Corpus) else _with_heads(gold, parses)
    reference = Reference(gold, UniversalMap.load(None), punctuation, max_length)
    return figures_of(reference, reference.heads_of(system)[None])


def figures_of(reference: Reference, system: Ints, baseline: Ints | None = None) -> dict[str, Any]:
    """`system` and `baseline` are heads, as `[runs, words]`. Each figure is the mean over runs."""
    gold = reference.gold
    known = int(gold.known.sum())
    figures: dict[str, Any] = {"sentences": len(gold.corpus), "words": known}
    figures |= {"unknown_heads": len(gold.heads) - known, "max_length": reference.max_length}
    figures |= _of_one_side(reference, system)
    if baseline is not None:
        figures["baseline"] = _of_one_side(reference, baseline)
        figures["difference"] = _difference(gold, system, baseline)
    return figures


def _of_one_side(reference: Reference, runs: Ints) -> dict[str, Any]:
    gold = reference.gold
    each = [
        gold.accuracies(heads)
        | {"brackets": bracket_scores(gold, heads)}
        | breakdowns(gold, heads, reference.tags)
        for heads in runs
    ]
    totals = [{key: run[key] for key in run if not key.startswith("by_")} for run in each]
    deviations = _combined(totals, stdev, least=2) if len(runs) > 1 else None
    return {"runs": len(runs)} | _combined(each, mean, least=1) | {"std": deviations}


def _combined(
    runs: list[dict[str, Any]], statistic: Callable[[list[float]], float], least: int
) -> dict[str, Any]:
    """Each figure's statistic over the runs that have it, if at `least` so many do."""
    result: dict[str, Any] = {}
    for key in dict.fromkeys(key for run in runs for key in run):
        values = [run[key] for run in runs if run.get(key) is not None]
        if len(values) < least:
            result[key] = None
        elif isinstance(values[0], dict):
            result[key] = _combined(values, statistic, least)
        else:
            result[key] = statistic(values)
    return result


def _difference(gold: Gold, system: Ints, baseline: Ints) -> dict[str, Any]:
    words = gold.sentences.count(gold.known)
    ours, theirs = (
        np.stack([gold.sentences.count(gold.correct(heads)) for heads in side])
        for side in (system, baseline)
    )
    by_limit: dict[str, Any] = dict.fromkeys(LENGTH_LIMITS)
    for name, most in LENGTH_LIMITS.items():
        kept = (gold.sentences.lengths <= most) & (words > 0)
        if kept.any():
            found = compare(ours[:, kept], theirs[:, kept], words[kept])
            by_limit[name] = found._asdict() | {"sentences": int(kept.sum())}
    overall = by_limit["all"]
    return {
        "all": overall["gain"],
        **{key: overall[key] for key in ("low", "high", "p")},
        "covers_seeds": len(system) > 1 and len(baseline) > 1,
        "by_limit": by_limit,
    }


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
