"""Writing files that are either complete or absent."""

import json
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from dcrfae.core.errors import InputError

PathLike = str | os.PathLike[str]


def drafts(path: Path) -> list[Path]:
    """What killed writers of `path` have left behind."""
    return list(path.parent.glob(f".{path.name}.*.part"))


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """Write beside `path`, and take its place only once the block has succeeded."""
    target = Path(path).expanduser()
    if target.is_dir():
        raise InputError(f"{path} is a folder; name a file to write")
    if target.exists() and not target.is_file():  # a pipe or a device, such as /dev/stdout
        with target.open("wb") as stream:
            yield stream
        return
    target = target.resolve()  # keeps a symbolic link
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.{secrets.token_hex(4)}.part")
    try:
        with draft.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        if error.errno and error.filename in (None, str(draft)):  # as when the disk is full
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: PathLike, text: str) -> None:
    with replacing(path) as stream:
        stream.write(text.encode())


def write_json(path: PathLike, content: object) -> None:
    write_text(path, json.dumps(content, indent=2, ensure_ascii=False) + "\n")
