"""The settings of the models that are trained before a run's own."""

import logging
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from dcrfae import config
from dcrfae.config.keys import has
from dcrfae.core.errors import InputError
from dcrfae.steps.parsing.trainer import Stage, trainer_class

log = logging.getLogger(__name__)


def stages_of(
    settings: config.Train, folders: config.Folders, is_listed: bool = True
) -> Iterator[Stage]:
    """List the stages in the order of training.

    One such as `{model: staged}` has stages of its own.
    """
    for keys in settings.stages:
        given = dict(config.flatten(keys))
        stage = _compose(settings, given, folders)
        yield from stages_of(stage, folders, is_listed=False)
        yield Stage(stage, list(given), is_listed)


def _compose(run: config.Train, given: dict[str, Any], folders: config.Folders) -> config.Train:
    """Give a stage its model's defaults, and the run's prior, length and kind of tree unless it
    sets any.
    """
    for key in given:
        if has(key, config.Role.NOT_IN_STAGE):
            raise InputError(f"stages: {key} is a key of the whole run, not of a stage")
    inherited: dict[str, Any] = {"data.max_length": run.data.max_length}
    if not {"prior", "prior.name"} & given.keys():
        inherited |= dict(config.flatten(asdict(run.prior), "prior.")) | {"prior.name": "none"}
    constraints = config.flatten(asdict(run.constraint), "constraint.")
    inherited |= {key: value for key, value in constraints if value != "none"}
    stage = config.compose(folders, **inherited | given)
    if run.trees.projective is False and "trees.projective" not in given:
        if trainer_class(stage.model["name"]).has_valence(stage):
            log.warning(
                f"Warning: the stage of {stage.model['name']} keeps to projective trees, "
                "as every model with valence does"
            )
        else:
            stage.trees.projective = False
    return stage
