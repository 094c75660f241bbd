"""`dcrfae evaluate`: score parsed sentences against gold trees."""

from typing import Any

from dcrfae import config
from dcrfae.classes.universal import UniversalMap
from dcrfae.commands.arguments import Call
from dcrfae.core.errors import InputError
from dcrfae.core.files import write_json
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.reading import Files, expand, format_of, read, read_sentences
from dcrfae.scoring import tables
from dcrfae.scoring.figures import figures_of


def main(settings: config.Evaluate, call: Call) -> None:
    figures = evaluate_files(settings)
    if settings.json:
        write_json(settings.json, figures)
    print(tables.evaluation(figures))


def evaluate_files(settings: config.Evaluate) -> dict[str, Any]:
    gold = read(settings.gold, format=settings.format, encoding=settings.encoding)
    if not len(gold):
        raise InputError(f"{settings.gold} has no sentences")

    def parsed(files: Files) -> Corpus:
        return gold if files == settings.gold else _read_system(files, settings)

    system = parsed(settings.system)
    baseline = None if settings.baseline is None else parsed(settings.baseline)
    universal = UniversalMap.load(settings.tags.map)
    return figures_of(gold, system, baseline, universal, settings.punctuation)


def _read_system(files: Files, settings: config.Evaluate) -> Corpus:
    """A system's output is CoNLL-U in UTF-8, as ours is, unless something says otherwise."""
    format = format_of(expand(files)[0])
    if format not in ("conllu", "conllup", "conll", "dp"):
        format = settings.format or "conllu"
    return Corpus.of(read_sentences(files, format, settings.system_encoding, "system_encoding"))
