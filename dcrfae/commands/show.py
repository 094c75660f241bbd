"""`dcrfae show`: draw parses and a model on one HTML page, or trees as SVG or TikZ."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dcrfae import config
from dcrfae.commands import picking
from dcrfae.commands.arguments import Call
from dcrfae.commands.predicting import opened, predicted_by
from dcrfae.commands.systems import read_parsed, trained
from dcrfae.core.arrays import Flags, Ints
from dcrfae.core.errors import InputError, warn_of_no_effect
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.function_heads import in_style
from dcrfae.corpus.given import gold_trees
from dcrfae.corpus.heads import check_heads, prune
from dcrfae.corpus.limits import check_lengths
from dcrfae.corpus.universal_tags import UniversalMap
from dcrfae.formats.output import Output
from dcrfae.formats.reading import Files, read_corpus
from dcrfae.pictures import page, svg, tikz
from dcrfae.pictures.diagram import Shown, labelled_diagrams
from dcrfae.pipeline.parser import Parser
from dcrfae.pipeline.processing import tree_step
from dcrfae.scoring.accuracy import Gold
from dcrfae.scoring.alignment import check_aligned, matching_words
from dcrfae.scoring.labels import real_relations
from dcrfae.scoring.predicted import Predicted
from dcrfae.tokeniser.tokeniser import Tokeniser

_EXPORTS = {".svg": svg.standalone, ".tex": tikz.document}
_SIGNATURES = {".svg": svg.SIGNATURE, ".tex": tikz.OPENING}  # they stand in every such picture


class _Text(NamedTuple):
    corpus: Corpus  # the words and tags that are parsed and drawn
    gold: Corpus | None
    own: Corpus  # the input as it was read, which may lack punctuation
    ids: list[str | None]
    marks: Flags  # which words are punctuation


def main(settings: config.Show, call: Call) -> None:
    if not settings.model and not (settings.baseline and trained(settings.baseline)):
        warn_of_no_effect(
            sorted({"max_words", "device", "tags.encoder"} & {*call.typed}), "no model parses"
        )
    choosing = [key for key in ("sentences", "pick", "max_length") if key in call.typed]
    if not settings.input and not settings.gold:
        others = [key for key in ("ids", "baseline") if key in call.typed]
        warn_of_no_effect([*choosing, *others], "there is no input= or gold= to draw")
    elif settings.ids is not None:
        warn_of_no_effect(choosing, "ids= names the sentences")
    signature = _SIGNATURES.get(Path(settings.output).suffix.lower(), page.OPENING).encode()
    kind = "a picture of this kind that dcrfae drew"
    output = Output(settings.output, settings.overwrite, kind, lambda start: signature in start)
    output.write(picture_of(settings))
    print(f"Wrote {settings.output}")


def picture_of(settings: config.Show) -> str:
    """With a model the sentences are parsed; without one, their own heads are drawn."""
    if not (settings.input or settings.gold or settings.model):
        raise InputError("there is nothing to show; set model=, input= or gold=")
    suffix = Path(settings.output).suffix.lower()
    if suffix in (".pdf", ".png"):
        raise InputError(f"output={settings.output}: show writes .html, .svg or .tex")
    parser = opened(settings.model, settings) if settings.model else None
    shown: list[Shown] = []
    total = 0
    if settings.input or settings.gold:
        text = _read_text(settings, parser)
        shown, total = _shown(text, settings, parser), len(text.corpus)
    if suffix in _EXPORTS:
        if not shown:
            raise InputError(f"there is no sentence to draw in {settings.output}")
        return _EXPORTS[suffix](shown)
    step = tree_step(parser.steps) if parser else None
    summary = step.model.summary(0, step.classifier.inventory) if step else None
    title = " · ".join(map(str, filter(None, [settings.model, settings.input, settings.gold])))
    if settings.baseline and shown:
        title += f" · baseline {settings.baseline}"
    return page.page(title, shown, total, summary)


def _read_text(settings: config.Show, parser: Parser | None) -> _Text:
    tokeniser = parser.tokeniser if parser else Tokeniser().updated(**vars(settings.text))

    def read(files: Files) -> tuple[Corpus, list[str | None]]:
        corpus = read_corpus(files, settings.format, settings.encoding, tokeniser)
        return corpus, [notes.sent_id for notes in corpus.notes]

    universal = tree_step(parser.steps).classifier.universal if parser else UniversalMap.load(None)
    own, ids = read(settings.input or settings.gold)
    if not settings.gold:
        return _Text(own, None, own, ids, universal.punctuation(own))
    gold, gold_ids = read(settings.gold) if settings.input else (own, ids)
    gold = in_style(gold_trees(gold), settings.data.heads)
    check_heads(gold)
    marks = universal.punctuation(gold)
    if not parser and len(own.forms) != len(gold.forms):
        return _Text(gold, gold, own, gold_ids, marks)
    check_aligned(gold, own)
    return _Text(own, gold, own, gold_ids if any(gold_ids) else ids, marks)


def _shown(text: _Text, settings: config.Show, parser: Parser | None) -> list[Shown]:
    chosen = _candidates(text, settings)
    if not parser and settings.input:
        check_heads(text.own)
    systems = [parser or text.own, *([_baseline(settings)] if settings.baseline else [])]
    corpus, marks = text.corpus.select(chosen), text.marks[text.corpus.word_indices(chosen)]
    sides = [_predicted(system, text, chosen, settings.max_words) for system in systems]
    heads = [side.heads for side in sides]
    gold = None if text.gold is None else Gold(text.gold.select(chosen), ~marks)
    differs = np.zeros(len(marks), dtype=bool)
    differs[~marks] = prune(heads[0], corpus, ~marks) != prune(heads[-1], corpus, ~marks)

    order = np.arange(len(chosen))
    if settings.ids is None and settings.pick != "first":
        counts = corpus.count(differs)
        if gold and settings.pick == "errors":
            counts = gold.sentences.count(gold.known & ~gold.correct(heads[0]))
        if not counts.any():
            raise InputError(f"pick={settings.pick}: no sentence has any")
        order = picking.highest(counts)[: settings.sentences]

    gold_has_relations = text.gold is not None and bool(real_relations(text.gold.relations))
    drawn = [labelled_diagrams(corpus, side, gold, gold_has_relations) for side in sides]
    spans = list(corpus.spans())
    shown = []
    for index in order:
        number, sent_id = chosen[index] + 1, text.ids[chosen[index]]
        name = f"{number}" if sent_id in (None, f"{number}") else f"{number} ({sent_id})"
        words = frozenset((np.flatnonzero(differs[spans[index]]) + 1).tolist())
        shown.append(Shown(name, *(replace(side[index], differs=words) for side in drawn)))
    return shown


def _candidates(text: _Text, settings: config.Show) -> Ints:
    """List the sentences that need heads: those to draw, or all that `pick` chooses among."""
    if settings.ids is not None:
        return picking.by_id(settings.ids, text.ids)
    if settings.pick == "errors" and text.gold is None:
        raise InputError("pick=errors needs the right trees; set gold=")
    if settings.pick == "differences" and not settings.baseline:
        raise InputError("pick=differences needs a second system; set baseline=")
    short = np.flatnonzero(text.corpus.count(~text.marks) <= (settings.max_length or np.inf))
    if settings.max_length and not len(short):
        raise InputError(f"max_length={settings.max_length}: no sentence is that short")
    return short[: settings.sentences] if settings.pick == "first" else short


def _baseline(settings: config.Show) -> Parser | Corpus:
    paths = trained(settings.baseline)
    if len(paths) > 1:
        raise InputError(f"baseline= names {len(paths)} runs, and show draws one")
    if paths:
        return opened(paths[0] / "model" if paths[0].is_dir() else paths[0], settings)
    parsed = read_parsed(settings.baseline, settings.format, settings.encoding, "encoding")
    check_heads(parsed)
    return parsed


def _predicted(system: Parser | Corpus, text: _Text, chosen: Ints, max_words: int) -> Predicted:
    """Return the system's prediction for each word of the chosen sentences."""
    if isinstance(system, Corpus):
        words = matching_words(text.corpus, system, text.marks, np.arange(len(text.corpus)))
        return Predicted.placed(text.corpus, system, words).select(text.corpus.word_indices(chosen))
    corpus = text.corpus.select(chosen)
    check_lengths(corpus, max_words)
    return predicted_by(system, corpus)
