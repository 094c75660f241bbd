"""Makes files of weights from the treebanks that conf/universal_model.yaml lists."""

from dataclasses import fields
from pathlib import Path

import torch
from omegaconf import DictConfig

import dcrfae
from dcrfae.steps import weights
from dcrfae.steps.neural_parser.pretraining import Recipe, learn_weights


def measuring_model(settings: DictConfig, from_words: bool) -> str:
    """Name the weights that lack the `measured` languages, and train them if there are none."""
    path = Path(settings.models, f"measuring{'-from-words' * from_words}.safetensors")
    if not path.exists():
        pretrain(settings, list(settings.measured), path, from_words)
    return str(path.resolve())


def pretrain(settings: DictConfig, left_out: list[str], path: Path, from_words: bool) -> None:
    """Write the model of `settings.treebanks`, less the languages that are left out."""
    files = {name: file for name, file in settings.treebanks.items() if name not in left_out}
    corpora = [dcrfae.read(f"{settings.data}/{file}") for file in files.values()]
    keys = {key.name: settings[key.name] for key in fields(Recipe)}
    keys["from_words"] = from_words
    torch.set_flush_denormal(True)
    english = dict(zip(files, corpora, strict=True)).get("english")
    weights.write(learn_weights(corpora, Recipe(**keys), english), path, list(files))
