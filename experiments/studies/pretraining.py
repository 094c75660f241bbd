"""Makes files of weights from the treebanks that conf/universal_model.yaml lists."""

from dataclasses import fields
from pathlib import Path

import torch
from omegaconf import DictConfig

import dcrfae
from dcrfae.steps import weights
from dcrfae.steps.neural_parser.pretraining import Recipe, learn_weights


def blind_to(language: str, settings: DictConfig, from_words: bool) -> str:
    """Name a universal model that has not seen the language, and train it if there is none."""
    if language not in settings.treebanks:
        return weights.SHIPPED
    folds = settings.folds_from_words if from_words else settings.folds
    left_out = next((list(fold) for fold in folds if language in fold), [language])
    name = f"{'from-words-' * from_words}without-{'-'.join(left_out)}.safetensors"
    if not (path := Path(settings.models, name)).exists():
        pretrain(settings, left_out, path, from_words)
    return str(path.resolve())


def pretrain(settings: DictConfig, left_out: list[str], path: Path, from_words: bool) -> None:
    """Write the model of `settings.treebanks`, less the languages that are left out."""
    files = {name: file for name, file in settings.treebanks.items() if name not in left_out}
    corpora = [dcrfae.read(f"{settings.data}/{file}") for file in files.values()]
    keys = {key.name: settings[key.name] for key in fields(Recipe)}
    keys["from_words"] = from_words
    torch.set_flush_denormal(True)
    weights.write(learn_weights(corpora, Recipe(**keys)), path, list(files))
