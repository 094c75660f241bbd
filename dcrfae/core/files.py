"""Writing files that are either complete or absent."""

import glob
import json
import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from dcrfae.core.errors import InputError

PathLike = str | os.PathLike[str]


def leftovers(path: Path) -> list[Path]:
    """List the files that killed writers of `path` have left behind."""
    return list(path.parent.glob(f".{glob.escape(path.name)}.*.part"))


@contextmanager
def replacing(path: PathLike, check: Callable[[Path], None] | None = None) -> Iterator[BinaryIO]:
    """Write beside `path`, and take its place only once the block has succeeded.

    At the last moment, `check` is given the new file, and may still refuse it by raising.
    """
    target = Path(path).expanduser()
    if target.is_dir():
        raise InputError(f"{path} is a folder; name a file to write")
    if target.exists() and not target.is_file():  # a pipe or a device, such as /dev/stdout
        with target.open("wb") as stream:
            yield stream
        return
    target = target.resolve()  # keeps a symbolic link
    target.parent.mkdir(parents=True, exist_ok=True)
    part = target.with_name(f".{target.name}.{secrets.token_hex(4)}.part")
    try:
        with part.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if check:
            check(part)
        if target.exists():
            shutil.copymode(target, part)
        part.replace(target)
    except OSError as error:
        if error.errno and error.filename in (None, str(part)):  # as when the disk is full
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise
    finally:
        part.unlink(missing_ok=True)


def write_text(path: PathLike, text: str) -> None:
    with replacing(path) as stream:
        stream.write(text.encode())


def write_json(path: PathLike, content: object) -> None:
    write_text(path, as_json(content))


def as_json(content: object) -> str:
    return json.dumps(content, indent=2, ensure_ascii=False) + "\n"
