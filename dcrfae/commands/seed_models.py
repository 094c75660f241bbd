"""The models of one setting's seeds, and their parses."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from dcrfae.commands.predicting import predicted_by
from dcrfae.core.errors import InputError
from dcrfae.corpus.corpus import Corpus
from dcrfae.learning.recorded import difference
from dcrfae.pipeline.pipeline import Pipeline
from dcrfae.saving import container
from dcrfae.scoring.predicted import Predicted

log = logging.getLogger(__name__)


def seed_models(paths: list[Path]) -> list[Path]:
    """A model for each seed among these models and folders, which must all be of one setting."""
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


def parses(models: list[Path], corpus: Corpus) -> list[Predicted]:
    """What each model makes of the corpus. They share their tags, so only the first warns."""
    return [
        predicted_by(Pipeline.load(path), corpus, warn=number == 0)
        for number, path in enumerate(models)
    ]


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
