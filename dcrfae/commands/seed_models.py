"""The models of one setting's seeds, and their parses."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from dcrfae import config
from dcrfae.commands.predicting import opened, predicted_by
from dcrfae.core.errors import InputError
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.fingerprints import found_in
from dcrfae.corpus.spacing import running_text
from dcrfae.pipeline.parser import Parser
from dcrfae.pipeline.processing import needs_tags
from dcrfae.pipeline.record import difference
from dcrfae.saving import container
from dcrfae.scoring.own_words import official_figures
from dcrfae.scoring.predicted import Predicted
from dcrfae.scoring.tokens import Tokenised

log = logging.getLogger(__name__)

_REPEATS = 0.03  # of the gold words; short sentences such as greetings recur in any text


def seed_models(paths: list[Path]) -> list[Path]:
    """Find a model for each seed among these models and folders, which must share one setting."""
    models = [model for path in paths for model in (_models_in(path) if path.is_dir() else [path])]
    by_seed: dict[Any, Path] = {}
    first = None
    for model in models:
        settings = dict(container.read(model)[0]["settings"])
        seed = settings.pop("seed", None)
        if settings.pop("seeds", 1) > 1 and len(models) > 1:
            raise InputError(f"{model} is the chosen one of several seeds; name their own models")
        first = first or settings
        if change := difference(settings, first):
            raise InputError(
                f"{model} is not another seed of {models[0]}: {change}; "
                "name the runs of one setting"
            )
        if seed in by_seed:
            log.warning(f"Warning: {model} has the seed of {by_seed[seed]}, and is left out")
        by_seed.setdefault(seed, model)
    return list(by_seed.values())


def parses(
    models: list[Path], corpus: Corpus, settings: config.Evaluate
) -> Iterator[tuple[Parser, Predicted]]:
    """Parse the corpus with each model. They share their data, so only the first warns."""
    for number, path in enumerate(models):
        parser = opened(path, settings)
        known = found_in(corpus, parser.record.annotated if number == 0 else [], wholly=True)
        if corpus.lengths[known].sum() > _REPEATS * len(corpus.forms):
            log.warning(
                f"Warning: {path} was trained on {known.sum():,} of the {len(corpus):,} gold "
                "sentences, and does better on those than on new ones; the first is in "
                f"{corpus.place(corpus.offsets[known.argmax()])}"
            )
        yield parser, predicted_by(parser, corpus, warn=number == 0)


def from_text(parser: Parser, gold: Tokenised, max_words: int) -> dict[str, Any] | None:
    """Score a parser of plain text on the gold file's running text, if the file has that."""
    if needs_tags(parser.steps) or not any(notes.text for notes in gold.corpus.notes):
        return None
    try:
        parsed = parser.process(running_text(gold.corpus), draft=False, max_words=max_words)
    except InputError as error:
        log.warning(f"Warning: there are no figures from running text, since in {error}")
        return None
    system = Tokenised(parsed)
    return official_figures(gold, system) if system.text == gold.text else None


def _models_in(folder: Path) -> list[Path]:
    models = list(_finished(folder))
    if not models:
        raise InputError(
            f"{folder} is a folder, and holds no finished run; for parsed files, name one or "
            f"a glob such as '{folder}/*.conllu'"
        )
    return models


def _finished(folder: Path) -> Iterator[Path]:
    """The model beside the folders of a run's seeds is a copy of one of theirs, and is left out."""
    unfinished = {path.parent for path in folder.rglob("checkpoint")}
    for run in sorted(unfinished):
        log.warning(f"Warning: {run} has not finished, and is left out")
    for model in sorted(path for path in folder.rglob("model") if path.is_file()):
        run = model.parent
        if run in unfinished or (run.name.startswith("seed_") and run.parent in unfinished):
            continue
        if not any(run.glob("seed_*/model")) or container.read(model)[0]["settings"]["seeds"] == 1:
            yield model
