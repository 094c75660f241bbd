"""The settings that a run has recorded, and whether they are those of another."""

from collections.abc import Mapping
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from dcrfae import config
from dcrfae.config import Role, keys
from dcrfae.config.escaping import unescaped
from dcrfae.corpus.corpus import Corpus
from dcrfae.saving import digest
from dcrfae.steps.base import Step
from dcrfae.steps.glosses.step import Glosses
from dcrfae.steps.parsing.training import TreeTraining
from dcrfae.steps.tagger.step import TaggerStep

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)  # a sweep may have a thousand runs


def read_settings(folder: Path) -> dict[str, Any] | None:
    """Read a folder's config.yaml, if it has one that a run wrote."""
    try:
        settings = yaml.load((folder / "config.yaml").read_bytes(), _LOADER)
    except (OSError, yaml.YAMLError):
        return None
    is_ours = isinstance(settings, dict) and "regularizer" in settings
    return unescaped(settings) if is_ours else None


def record_of(trees: TreeTraining, steps: list[Step], annotated: Corpus | None) -> dict[str, Any]:
    """Gather all that decides the model. `steps` are those before the one that finds trees."""
    stages, texts = trees.stages, [trainer.text for trainer in trees.trainers]
    *earlier, record = (keys.without(asdict(s.settings), Role.NOT_RECORDED) for s in stages)
    listed = [text for stage, text in zip(stages, texts, strict=True) if stage.is_listed]
    record["data"]["digest"] = digest.of_classes(trees.classifier.inventory, listed)
    reads_feats = any(_reads_feats(stage.settings.model) for stage in stages)
    record["data"]["annotated_digest"] = digest.of_annotation(annotated) if annotated else None
    record["data"]["words_digest"] = digest.of_words(texts, reads_feats)
    if annotated and trees.settings.model["name"] == "universal":
        record["data"]["columns_digest"] = digest.of_further_columns(annotated)
    if related := trees.data.related:
        record["data"]["related_digest"] = digest.of_annotation(related.trees)
    if any(isinstance(step, Glosses) for step in steps):
        record["data"]["glosses_digest"] = digest.of_glosses(trees.data.sentences)
    record["stage_settings"] = [keys.without(stage, Role.NOT_IN_STAGE) for stage in earlier]
    record["contents"] = _contents(trees.settings, steps)
    init = stages[-1].settings.init
    return record | {"init": digest.of_file(init) if init else None}


def _contents(settings: config.Train, steps: list[Step]) -> dict[str, str]:
    """Hash the files that these keys name, since a file can change and keep its name."""
    names = {"model.weights": settings.model.get("weights"), "tags.words": settings.tags.words}
    paths = {key: name for key, name in names.items() if name and name != "shipped"}
    files = {key: name for key, name in paths.items() if Path(name).expanduser().is_file()}
    contents = {key: digest.of_file(name) for key, name in files.items()}
    layer = next((step.layer for step in steps if isinstance(step, TaggerStep)), None)
    return contents | ({"tags.encoder": str(layer.checksum)} if layer else {})


def _reads_feats(model: Mapping[str, Any]) -> bool:
    return model["name"] == "universal" or ".feats" in str(model.get("templates"))


def difference(saved: Mapping[str, Any], given: Mapping[str, Any]) -> str | None:
    """Find the first setting that differs. A key that an older release lacked means its default."""
    saved, given = dict(saved), dict(given)
    contents, current = saved.pop("contents", {}), given.pop("contents", {})
    if changed := next((key for key in contents if contents[key] != current.get(key)), None):
        return f"what {changed} names has changed since"
    before, now = ({k: v for k, v in config.flatten(s) if v != {}} for s in (saved, given))
    stages = zip(before.pop("stage_settings", []), now.pop("stage_settings", []), strict=False)
    for key in {"data.words_digest", "data.columns_digest"} - before.keys():
        now.pop(key, None)  # a model of an earlier format did not learn from those
    for key in now | before:
        if key in before or keys.in_table(key):
            old = before.get(key)
        else:
            old = _defaults(now.get("model.name"), now.get("tags.name")).get(key)
        if old != now.get(key):
            return _described(key, old, now.get(key))
    changes = (difference(*pair) for pair in stages)
    return next((f"in a stage, {change}" for change in changes if change), None)


def _described(key: str, old: Any, new: Any) -> str:
    if key in ("data.annotated_digest", "data.columns_digest"):
        return "it had other annotation"
    if key == "data.related_digest":
        return "it had another data.related"
    if key.endswith("digest"):
        return "it was trained on other sentences or tags"
    if key == "init":
        return "it had another init="
    if old is None and keys.in_table(key):
        return f"it has no {key}"
    return f"it has {key.removesuffix('.name')}={old}, not {new}"


@cache
def _defaults(model: str | None, tags: str | None) -> dict[str, Any]:
    choices = {"model": model, "tags": tags}
    known = {group: name for group, name in choices.items() if name in config.options(group)}
    return dict(config.flatten(asdict(config.compose(**known))))
