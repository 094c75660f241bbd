"""A file is safetensors with one JSON header, which holds its version and a checksum of it all."""

import hashlib
import json
from pathlib import Path
from typing import Any

import safetensors.torch
from torch import Tensor

from dcrfae.core.errors import InputError
from dcrfae.core.fields import check_fields
from dcrfae.core.files import PathLike, replacing
from dcrfae.saving.migrations import MIGRATIONS

FORMAT_VERSION = len(MIGRATIONS) + 1
_KEY = "dcrfae"  # one key, since safetensors writes several in no fixed order
_BLANK = "0" * 64  # stands for the checksum while that is computed
_LARGEST_HEADER = 99_000_000  # bytes; safetensors takes 100 MB, with its list of tensors

Header = dict[str, Any]

# The tokeniser and each step check their own fields. Step n's tensors have names that start "n/".
_MODEL = {"kind": str, "tokeniser": dict, "steps": list, "annotated": list, "settings": dict}
_CHECKPOINT = {"kind": str, "settings": dict, "history": list}


def write(path: PathLike, header: Header, tensors: dict[str, Tensor]) -> None:
    _check(header)
    fields = {"format_version": FORMAT_VERSION} | header | {"checksum": _BLANK}
    try:
        text = json.dumps(fields, sort_keys=True)  # so the checksum is the first field
    except TypeError as error:
        raise InputError(
            f"a part's options, and what a tag scheme learns, must be JSON: {error}"
        ) from None
    if len(json.dumps(text)) > _LARGEST_HEADER:
        raise InputError(
            f"{path} cannot be saved: its words take over {_LARGEST_HEADER // 10**6} MB, which is "
            "all that the file format allows; train on less text"
        )
    content = safetensors.torch.save(tensors, {_KEY: text})
    checksum = hashlib.sha256(content).hexdigest()
    with replacing(path) as stream:
        stream.write(content.replace(_BLANK.encode(), checksum.encode(), 1))


def read(path: PathLike) -> tuple[Header, dict[str, Tensor]]:
    """Read a file of any format version, and migrate it to the current one."""
    file = Path(path).expanduser()
    if file.is_dir():
        raise InputError(f"{path} is a folder; the model of a run is the file {file / 'model'}")
    if not file.exists():
        raise InputError(f"{path}: no such file")
    try:
        with safetensors.safe_open(file, framework="pt") as opened:  # it reads only the header
            header = json.loads(opened.metadata()[_KEY])
        version, content = int(header.pop("format_version")), file.read_bytes()
        if version > FORMAT_VERSION:
            raise InputError(
                f"{path} has format version {version}, and this dcrfae reads up to "
                f"{FORMAT_VERSION}; upgrade to a newer one"
            )
        if version != 1:  # which had no checksum
            _verify(content, header.pop("checksum"))
        tensors = {name: t.clone() for name, t in safetensors.torch.load(content).items()}
        for migrate in MIGRATIONS[version - 1 :]:
            header = migrate(header, tensors)
        _check(header)
    except InputError:
        raise
    except (safetensors.SafetensorError, AttributeError, KeyError, TypeError, ValueError) as error:
        raise damaged(path) from error
    return header, tensors


def is_of_an_earlier_format(path: Path) -> bool:
    with safetensors.safe_open(path, framework="pt") as opened:
        return int(json.loads(opened.metadata()[_KEY])["format_version"]) < FORMAT_VERSION


def _check(header: Header) -> None:
    check_fields(header, _CHECKPOINT if header.get("kind") == "checkpoint" else _MODEL, "header")
    for step in header.get("steps", ()):
        check_fields(step, {"name": str, "fields": dict}, "a step")


def _verify(content: bytes, checksum: str) -> None:
    blanked = content.replace(checksum.encode(), _BLANK.encode(), 1)
    if hashlib.sha256(blanked).hexdigest() != checksum:
        raise ValueError("the checksum differs")


def damaged(path: PathLike) -> InputError:
    return InputError(f"{path} is truncated or damaged, or dcrfae did not write it")
