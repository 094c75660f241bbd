"""From names of files to sentences."""

import codecs
import glob
import gzip
import io
import sys
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

from dcrfae.corpus.formats import READERS
from dcrfae.corpus.sentences import Corpus, Sentence
from dcrfae.errors import InputError, unknown
from dcrfae.files import PathLike

Files = PathLike | Sequence[PathLike]
STANDARD_INPUT = "-"


def read(files: Files, *, format: str | None = None, encoding: str = "utf-8") -> Corpus:
    """Read a file, a glob or a list of them, gzipped or not; `"-"` is standard input.

    `format` is needed where the suffix is not `.conllu`, `.conll`, `.dp`, `.pos` or `.txt`.
    """
    return Corpus.of(stream(files, format, encoding))


def stream(
    files: Files, format: str | None, encoding: str, key: str = "encoding"
) -> Iterator[Sentence]:
    """The sentences one by one. All names are checked before the first is read.

    `key` is the setting that `encoding` came from.
    """
    if format is not None and format not in READERS:
        raise unknown("format", format, READERS)
    codec, names = _codec(encoding), expand(files)
    readers = [READERS[format or _required_format(name)] for name in names]
    for name, reader in zip(names, readers, strict=True):
        source = "standard input" if name == STANDARD_INPUT else name
        yield from reader(_lines(name, source, codec, key), source)


def lines_of(name: str, encoding: str) -> Iterator[tuple[int, str]]:
    """The numbered lines of a file that holds no sentences."""
    return _lines(str(Path(name).expanduser()), name, _codec(encoding), "encoding")


def _codec(encoding: str) -> str:
    try:
        codec = codecs.lookup(encoding).name
        "".encode(codec)  # refuses codecs that are not for text, such as hex
    except LookupError:
        raise InputError(f"unknown encoding '{encoding}'") from None
    return codec


def expand(files: Files) -> list[str]:
    names = []
    for pattern in map(str, files if isinstance(files, list | tuple) else [files]):
        path = Path(pattern).expanduser()
        if pattern == STANDARD_INPUT or path.exists():
            matches = [str(path)]
        else:
            matches = sorted(glob.glob(str(path), recursive=True))  # noqa: PTH207
        if not matches:
            raise InputError(f"{pattern}: no such file")
        names += matches
    for name in names:
        if Path(name).is_dir():
            raise InputError(
                f"{name} is a folder; name a file, or a glob such as '{name}/*.conllu'"
            )
    return names


def format_of(name: str) -> str | None:
    """The format that a file's suffix names. Standard input is CoNLL-U."""
    suffix = Path(name.lower().removesuffix(".gz")).suffix[1:]
    return "conllu" if name == STANDARD_INPUT else suffix if suffix in READERS else None


def _required_format(name: str) -> str:
    format = format_of(name)
    if format is None:
        raise InputError(f"{name}: the suffix names no format; set format={'|'.join(READERS)}")
    return format


def _lines(name: str, source: str, codec: str, key: str) -> Iterator[tuple[int, str]]:
    number = 0
    try:
        with io.TextIOWrapper(_open(name), codec) as text:
            for number, line in enumerate(text, 1):
                # A byte-order mark can start any line of files that were joined with `cat`.
                yield number, line.rstrip("\n").lstrip("\ufeff")
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            number += error.object.count(b"\n", 0, error.start)
        raise InputError(
            f"{source}, line {number + 1}: not {codec.upper()}; "
            f"name the file's encoding, as in {key}=latin-1 or {key}=utf-16"
        ) from None
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{source}: {getattr(error, 'strerror', None) or error}") from None


def _open(name: str) -> IO[bytes] | gzip.GzipFile:
    if name == STANDARD_INPUT:
        return open(sys.stdin.fileno(), "rb", closefd=False)
    return gzip.open(name) if name.lower().endswith(".gz") else Path(name).open("rb")
