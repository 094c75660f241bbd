"""From a file's bytes to its numbered lines."""

import codecs
import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import IO

from dcrfae.core.errors import InputError
from dcrfae.corpus.limits import MOST_CHARACTERS, MOST_WORDS, too_long
from dcrfae.corpus.sentences import Lines, refusal

STANDARD_INPUT = "-"

_MOST_MIB = 256  # of XML


def codec_of(encoding: str) -> str:
    try:
        codec = codecs.lookup(encoding).name
        "".encode(codec)  # refuses codecs that are not for text, such as hex
    except LookupError:
        raise InputError(f"unknown encoding '{encoding}'") from None
    return codec


def read_lines(
    name: str, source: str, codec: str, key: str, in_pieces: bool = False
) -> Iterator[tuple[int, str]]:
    """`source` is the file's name in messages, and `key` the setting that `codec` came from.

    A line past the limit is refused or, with `in_pieces`, given in pieces of the same number.
    """
    number = 1
    try:
        with io.TextIOWrapper(_open(name, source), codec) as text:
            for piece in iter(partial(text.readline, MOST_CHARACTERS + 1), ""):
                if "\0" in piece:
                    cause = f"a NUL character, so this is not {codec.upper()} text"
                    raise refusal(source, number, f"{cause}; {_name_the_encoding(key)}")
                line = piece.rstrip("\n")
                is_cut = len(line) > MOST_CHARACTERS
                if is_cut and not in_pieces:
                    raise refusal(
                        source,
                        number,
                        f"a line of more than {MOST_CHARACTERS:,} characters is too long for any "
                        "command and any max_words; only format=raw takes running text on one line",
                    )
                # A byte-order mark can start any line of files that were joined with `cat`.
                yield number, line.lstrip("\ufeff")
                if not is_cut:
                    number += 1
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            number += error.object.count(b"\n", 0, error.start)
        raise refusal(source, number, f"not {codec.upper()}; {_name_the_encoding(key)}") from None
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{source}: {getattr(error, 'strerror', None) or error}") from None


def read_bytes(name: str, source: str) -> Iterator[bytes]:
    """Yield the pieces of a file of XML, which names its own encoding."""
    try:
        with _open(name, source) as stream:
            for number, piece in enumerate(iter(partial(stream.read, 1 << 20), b"")):
                if number == _MOST_MIB:
                    raise InputError(f"{source} has more than {_MOST_MIB} MiB; export it in parts")
                yield piece
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{source}: {getattr(error, 'strerror', None) or error}") from None


def blocks(lines: Lines, source: str) -> Iterator[list[tuple[int, str]]]:
    """Yield the runs of lines between blank ones."""
    block: list[tuple[int, str]] = []
    for numbered in lines:
        if numbered[1].strip():
            block.append(numbered)
            if len(block) > MOST_WORDS:
                raise too_long(source, block[0][0], MOST_WORDS, "lines", "a blank line must end it")
        elif block:
            yield block
            block = []
    if block:
        yield block


def _name_the_encoding(key: str) -> str:
    return f"name the file's encoding, as in {key}=latin-1, {key}=utf-16 or {key}=utf-16-le"


def _open(name: str, source: str) -> IO[bytes] | gzip.GzipFile:
    if name == STANDARD_INPUT:
        return open(sys.stdin.fileno(), "rb", closefd=False)
    return gzip.open(name) if source.lower().endswith(".gz") else Path(name).open("rb")
