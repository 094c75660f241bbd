"""`dcrfae evaluate`: score parsed sentences, or the seeds of a run, against gold trees."""

import re
from pathlib import Path
from typing import Any

from dcrfae import config
from dcrfae.commands.arguments import Call
from dcrfae.commands.systems import read_parsed, trained
from dcrfae.core.errors import InputError, warn_of_no_effect
from dcrfae.core.files import as_json
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.function_heads import in_style
from dcrfae.corpus.given import gold_trees
from dcrfae.corpus.limits import check_lengths
from dcrfae.corpus.universal_tags import UniversalMap
from dcrfae.formats.output import Output
from dcrfae.formats.reading import Files, read_sentences
from dcrfae.scoring.alignment import DifferentWords
from dcrfae.scoring.figures import figures_of, mean_of
from dcrfae.scoring.own_words import aligned_figures, check_same_text
from dcrfae.scoring.predicted import Predicted
from dcrfae.scoring.printed import evaluation
from dcrfae.scoring.reference import Reference
from dcrfae.scoring.tokens import Tokenised


def main(settings: config.Evaluate, call: Call) -> None:
    is_trained = [bool(trained(side)) for side in _sides(settings)]
    if not any(is_trained):
        warn_of_no_effect(
            sorted({"max_words", "device", "tags.encoder"} & {*call.typed}), "no model parses"
        )
    of_text = [key for key in call.typed if key.startswith("text.")]
    warn_of_no_effect(of_text, "the gold file has its words, and a model its own casing")
    if all(is_trained):
        warn_of_no_effect({"system_encoding"}.intersection(call.typed), "no parsed file is read")
    output = None
    if settings.json:
        output = Output(settings.json, settings.overwrite, "a file of figures", _holds_figures)
    figures = evaluate_files(settings)
    if output:
        output.write(as_json(figures))
    print(evaluation(figures))


def _holds_figures(opening: bytes) -> bool:
    return re.match(rb'\{\s*"sentences": \d+,\s*"words": \d+,', opening) is not None


def evaluate_files(settings: config.Evaluate) -> dict[str, Any]:
    as_read = Corpus.of(read_sentences(settings.gold, settings.format, settings.encoding))
    if not len(as_read):
        raise InputError(f"{settings.gold} has no sentences")
    gold = Tokenised(in_style(gold_trees(as_read), settings.data.heads))
    universal = UniversalMap.load(settings.tags.map)
    reference = Reference(gold.corpus, universal, settings.punctuation, settings.max_length)
    sides, from_text = list[list[Predicted]](), None
    for side in _sides(settings):
        if paths := trained(side):
            wants_text = not sides and settings.max_length is None
            runs, of_text = _parsed_by_seeds(paths, reference, settings, wants_text)
            sides, from_text = [*sides, runs], from_text or of_text
            continue
        system = as_read
        if side != settings.gold:
            system = read_parsed(side, settings.format, settings.system_encoding, "system_encoding")
        try:
            sides.append([reference.predicted_by(system)])
        except DifferentWords as difference:
            check_same_text(gold, Tokenised(system), difference)
            _refuse_what_needs_gold_words(settings, system.sources[0])
            return aligned_figures(gold, Tokenised(system), universal, settings.punctuation)
    return figures_of(reference, *sides) | ({"from_text": from_text} if from_text else {})


def _refuse_what_needs_gold_words(settings: config.Evaluate, source: str) -> None:
    cause = f"{source} splits the text into other sentences or words than the gold file"
    if settings.baseline is not None:
        raise InputError(f"{cause}, so baseline= cannot pair them; evaluate each system on its own")
    if settings.max_length is not None:
        raise InputError(f"{cause}, so max_length cannot choose among them; leave it out")


def _sides(settings: config.Evaluate) -> list[Files]:
    return [settings.system] if settings.baseline is None else [settings.system, settings.baseline]


def _parsed_by_seeds(
    paths: list[Path], reference: Reference, settings: config.Evaluate, wants_text: bool
) -> tuple[list[Predicted], dict[str, Any]]:
    """Also return their mean figures from running text, which may be empty."""
    from dcrfae.commands import seed_models  # files are scored without PyTorch

    gold, runs, of_text = Tokenised(reference.gold.corpus), [], []
    check_lengths(gold.corpus, settings.max_words)
    for parser, run in seed_models.parses(seed_models.seed_models(paths), gold.corpus, settings):
        runs.append(run)
        if wants_text and (own := seed_models.from_text(parser, gold, settings.max_words)):
            of_text.append(own)
    return runs, mean_of(of_text)
