"""All the figures of a system's parses, for `dcrfae.score` and `dcrfae evaluate`."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from numbers import Integral
from statistics import mean, stdev
from typing import Any

import numpy as np

from dcrfae.config import one_of
from dcrfae.config.schema import HEADS
from dcrfae.core.errors import InputError
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.function_heads import in_style
from dcrfae.corpus.given import gold_trees
from dcrfae.corpus.sentences import BLANK, UNIVERSAL_TAGS, Parse
from dcrfae.corpus.universal_tags import UniversalMap
from dcrfae.scoring.accuracy import LENGTH_LIMITS, Gold
from dcrfae.scoring.brackets import bracket_scores
from dcrfae.scoring.breakdowns import breakdowns
from dcrfae.scoring.labelled import labelled_correctly, labelled_figures
from dcrfae.scoring.own_words import official_figures
from dcrfae.scoring.predicted import Predicted
from dcrfae.scoring.reference import Reference
from dcrfae.scoring.significance import compare
from dcrfae.scoring.tokens import Tokenised


def score(
    gold: Corpus,
    parses: Corpus | Iterable[Parse | Sequence[int]],
    *,
    punctuation: bool = False,
    max_length: int | None = None,
    heads: str = "content",
) -> dict[str, Any]:
    """Return the figures of `dcrfae evaluate`, for each sentence's `Parse` or heads."""
    if not isinstance(gold, Corpus):
        raise InputError("score takes the gold corpus first; make one with dcrfae.read(path)")
    if max_length is not None:
        if not isinstance(max_length, Integral) or max_length < 1:
            raise InputError(f"max_length={max_length!r}: it must be a whole number, 1 or more")
        max_length = int(max_length)  # NumPy's would not go into JSON
    system = parses if isinstance(parses, Corpus) else _as_corpus(gold, parses)
    one_of("heads", heads, *HEADS)
    reference = Reference(
        in_style(gold_trees(gold), heads), UniversalMap.load(None), punctuation, max_length
    )
    predicted = reference.predicted_by(system)
    return figures_of(
        reference, [predicted if system is parses else predicted._replace(corpus=None)]
    )


def figures_of(
    reference: Reference, system: list[Predicted], baseline: list[Predicted] | None = None
) -> dict[str, Any]:
    """`system` and `baseline` have an entry for each run. Each figure is the mean over runs."""
    gold = reference.gold
    known = int(gold.known.sum())
    figures: dict[str, Any] = {"sentences": len(gold.corpus), "words": known}
    figures |= {"unknown_heads": len(gold.heads) - known, "max_length": reference.max_length}
    figures["unknown_relations"] = known - int(reference.labelled.sum())
    figures |= _of_one_side(reference, system)
    if baseline is not None:
        figures["baseline"] = _of_one_side(reference, baseline)
        figures["difference"] = _difference(gold, system, baseline)
        if figures["las"] is not None and figures["baseline"]["las"] is not None:
            figures["difference"]["las"] = _labelled_difference(reference, system, baseline)
    return figures


def _of_one_side(reference: Reference, runs: list[Predicted]) -> dict[str, Any]:
    gold = reference.gold
    each = [
        gold.accuracies(run.heads)
        | {"brackets": bracket_scores(gold, run.heads)}
        | breakdowns(gold, run.heads, reference.tags)
        | labelled_figures(reference, run)
        for run in runs
    ]
    for run, own in zip(runs, each, strict=True):
        own["official"] = None  # it would rate columns that a parser of bare trees only copies
        if run.corpus and own["las"] is not None:
            own["official"] = official_figures(Tokenised(gold.corpus), Tokenised(run.corpus))
    totals = [{key: run[key] for key in run if not key.startswith("by_")} for run in each]
    deviations = _combined(totals, stdev, least=2) if len(runs) > 1 else None
    return {"runs": len(runs)} | mean_of(each) | {"std": deviations}


def mean_of(runs: list[dict[str, Any]]) -> dict[str, Any]:
    return _combined(runs, mean, least=1)


def _combined(
    runs: list[dict[str, Any]], statistic: Callable[[list[float]], float], least: int
) -> dict[str, Any]:
    """Take each figure's statistic over the runs that have it, if at `least` so many do."""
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


def _difference(gold: Gold, system: list[Predicted], baseline: list[Predicted]) -> dict[str, Any]:
    words = gold.sentences.count(gold.known)
    ours, theirs = (
        np.stack([gold.sentences.count(gold.correct(run.heads)) for run in side])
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


def _labelled_difference(
    reference: Reference, system: list[Predicted], baseline: list[Predicted]
) -> dict[str, Any]:
    count = reference.gold.sentences.count
    words = count(reference.labelled)
    ours, theirs = (
        np.stack([count(labelled_correctly(reference, run)) for run in side])
        for side in (system, baseline)
    )
    return compare(ours, theirs, words)._asdict() | {"sentences": int((words > 0).sum())}


def _as_corpus(gold: Corpus, parses: Iterable[Parse | Sequence[int]]) -> Corpus:
    trees = [p if isinstance(p, Parse) else Parse(list(p), [], None, []) for p in parses]
    if len(trees) != len(gold):
        raise InputError(f"there are {len(trees)} parses for {len(gold)} sentences")
    columns: dict[str, list[str]] = {"heads": [], "relations": [], "tags": []}
    for number, (tree, length) in enumerate(zip(trees, gold.lengths, strict=True), 1):
        for name, column in columns.items():
            cells = getattr(tree, name)
            if name != "heads" and (cells is None or not len(cells)):
                cells = [BLANK] * length
            if len(cells) != length:
                raise InputError(
                    f"parse {number} has {len(cells)} {name} for {length} words, "
                    "punctuation included"
                )
            column += [f"{cell}" for cell in cells]
    if not UNIVERSAL_TAGS.issuperset(set(columns["tags"]) - {BLANK}):  # a treebank's own tags
        columns["tags"] = [BLANK] * len(gold.forms)
    return replace(
        gold,
        heads=columns["heads"],
        relations=columns["relations"],
        upos=columns["tags"],
        sources=["the parses"] * len(gold),
        lines=gold.per_word(np.arange(1, len(gold) + 1)),
    )
