"""The file format of models: safetensors, with a JSON header. Loading one runs none of its code."""

import json
from pathlib import Path
from typing import Any

import safetensors.torch
from torch import Tensor

from dcrfae.errors import InputError
from dcrfae.files import PathLike, replacing

FORMAT_VERSION = 1
_KEY = "dcrfae"  # one key, since safetensors writes several in no fixed order


def write(path: PathLike, header: dict[str, Any], tensors: dict[str, Tensor]) -> None:
    text = json.dumps({"format_version": FORMAT_VERSION} | header, sort_keys=True)
    with replacing(path) as stream:
        stream.write(safetensors.torch.save(tensors, {_KEY: text}))


def read(path: PathLike) -> tuple[dict[str, Any], dict[str, Tensor]]:
    file = Path(path).expanduser()
    if file.is_dir():
        raise InputError(f"{path} is a folder; the model of a run is the file {file / 'model'}")
    if not file.exists():
        raise InputError(f"{path}: no such file")
    try:
        with safetensors.safe_open(file, framework="pt") as content:
            header = json.loads(content.metadata()[_KEY])
            version = int(header.pop("format_version"))
            tensors = {name: content.get_tensor(name).clone() for name in content.keys()}  # noqa: SIM118
    except (safetensors.SafetensorError, KeyError, TypeError, ValueError) as error:
        raise damaged(path) from error
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path} has format version {version}, and this dcrfae reads up to "
            f"{FORMAT_VERSION}; upgrade to a newer one"
        )
    return header, tensors


def damaged(path: PathLike) -> InputError:
    return InputError(f"{path} is truncated or damaged, or dcrfae did not write it")
