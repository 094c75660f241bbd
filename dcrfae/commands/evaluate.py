"""`dcrfae evaluate`: score parsed sentences, or the seeds of a run, against gold trees."""

from pathlib import Path
from typing import Any

from dcrfae import config
from dcrfae.classes.universal import UniversalMap
from dcrfae.commands.arguments import Call
from dcrfae.commands.systems import read_parsed, trained
from dcrfae.core.arrays import Ints
from dcrfae.core.errors import InputError, warn_of_no_effect
from dcrfae.core.files import write_json
from dcrfae.corpus.limits import within
from dcrfae.corpus.reading import Files, read
from dcrfae.scoring.figures import figures_of
from dcrfae.scoring.printed import evaluation
from dcrfae.scoring.reference import Reference


def main(settings: config.Evaluate, call: Call) -> None:
    is_trained = [bool(trained(side)) for side in _sides(settings)]
    if not any(is_trained):
        warn_of_no_effect({"max_words"}.intersection(call.typed), "no model parses")
    if all(is_trained):
        warn_of_no_effect({"system_encoding"}.intersection(call.typed), "no parsed file is read")
    figures = evaluate_files(settings)
    if settings.json:
        write_json(settings.json, figures)
    print(evaluation(figures))


def evaluate_files(settings: config.Evaluate) -> dict[str, Any]:
    gold = read(settings.gold, format=settings.format, encoding=settings.encoding)
    if not len(gold):
        raise InputError(f"{settings.gold} has no sentences")
    universal = UniversalMap.load(settings.tags.map)
    reference = Reference(gold, universal, settings.punctuation, settings.max_length)

    def heads_of(side: Files) -> Ints:
        if paths := trained(side):
            return _parsed_by_seeds(paths, reference, settings.max_words)
        if side == settings.gold:
            return reference.heads_of(gold)[None]
        system = read_parsed(side, settings.format, settings.system_encoding, "system_encoding")
        return reference.heads_of(system)[None]

    return figures_of(reference, *map(heads_of, _sides(settings)))


def _sides(settings: config.Evaluate) -> list[Files]:
    return [settings.system] if settings.baseline is None else [settings.system, settings.baseline]


def _parsed_by_seeds(paths: list[Path], reference: Reference, max_words: int) -> Ints:
    from dcrfae.commands.seed_models import parses, seed_models  # files are scored without PyTorch

    corpus = reference.gold.corpus
    list(within(corpus, max_words))  # refuses a longer sentence
    return parses(seed_models(paths), corpus)
