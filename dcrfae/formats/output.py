"""Keeps a new file from being written over a user's annotation, or over a file of another kind.

Each check is made before the work, and again just before the file is replaced.
"""

import gzip
import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from dcrfae.core.errors import InputError
from dcrfae.core.files import replacing
from dcrfae.corpus.sentences import Sentence
from dcrfae.formats.conll import read_conllu
from dcrfae.formats.lines import codec_of, read_lines
from dcrfae.formats.losses import first_loss
from dcrfae.formats.reading import Files, can_reread, expand

_ADVICE = "choose another file, or add overwrite=true"
_OPENING = 4096  # the bytes that show a file's kind


def has_content(name: str | Path) -> bool:
    path = Path(name).expanduser()
    return path.is_file() and path.stat().st_size > 0


@dataclass(frozen=True)
class Output:
    """A file that may replace only one of its own kind. Making one checks that."""

    name: str | Path
    overwrite: bool
    kind: str  # for the message
    is_of_kind: Callable[[bytes], bool]  # is given the file's opening

    def __post_init__(self) -> None:
        self.check()

    def check(self) -> None:
        if not self.overwrite and has_content(self.name):
            with Path(self.name).expanduser().open("rb") as stream:
                if not self.is_of_kind(stream.read(_OPENING)):
                    raise InputError(f"{self.name} exists, and is not {self.kind}; {_ADVICE}")

    def write(self, text: str) -> None:
        with replacing(self.name, lambda _: self.check()) as stream:
            stream.write(text.encode())


class ConlluOutput:
    """Standard output, or a file whose new sentences keep all that the user gave in it."""

    def __init__(
        self, name: str | None, overwrite: bool, advice: str = "", key: str = "overwrite=true"
    ) -> None:
        """For the messages, `advice` names a further way out, and `key` says how to overwrite."""
        self.way_out = f"choose another file, or add {key}"
        self.name = None if name == "-" else name
        self.overwrite, self.advice, self.encoding = overwrite, advice, "utf-8"

    def checked_input(
        self,
        read: Callable[[], Iterable[Sentence]],
        files: Files,
        encoding: str,
        replaced: Collection[str],
    ) -> Iterable[Sentence]:
        """Check that the input covers the old file, less its `replaced` columns, and return it.

        `read` reads the `files` from their start.
        """
        if self.name is None or self.overwrite or not has_content(self.name):
            return read()
        rereads = can_reread(files)
        if rereads and any(map(Path(self.name).expanduser().samefile, expand(files))):
            self.encoding = encoding
            for _ in read():  # a fault in the input gets the reader's own message
                pass
        held: list[Sentence] = []

        def first_reading() -> Iterator[Sentence]:
            if not rereads:
                held.extend(read())
            yield from read() if rereads else held

        self._check(first_reading(), replaced)
        return held or read()

    @contextmanager
    def opened(self) -> Iterator[IO[bytes] | gzip.GzipFile]:
        if self.name is None:
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
            return
        with writing(self.name, self._check_written) as stream:
            yield stream

    def _check_written(self, part: Path) -> None:
        if self.name is not None and not self.overwrite and has_content(self.name):
            self._check(read_conllu(read_lines(str(part), self.name, "utf-8", ""), self.name), ())

    def _check(self, new: Iterable[Sentence], replaced: Collection[str]) -> None:
        if loss := first_loss(self._old_sentences(str(self.name)), new, replaced):
            raise InputError(
                f"{self.name} has work of yours that would be lost, such as {loss}; "
                f"{self.advice}{self.way_out}"
            )

    def _old_sentences(self, name: str) -> Iterator[Sentence]:
        lines = read_lines(str(Path(name).expanduser()), name, codec_of(self.encoding), "encoding")
        try:
            for sentence in read_conllu(lines, name):
                if sentence.origin.needs_comments:  # as only the older formats do
                    raise InputError(name)
                yield sentence
        except InputError as error:
            raise InputError(f"{name} exists, and is not CoNLL-U; {self.way_out}") from error


@contextmanager
def writing(name: str, check: Callable[[Path], None]) -> Iterator[IO[bytes] | gzip.GzipFile]:
    """Open a file of sentences to replace it, gzipped if its name says so."""
    with replacing(name, check) as stream:
        if name.lower().endswith(".gz"):
            with gzip.GzipFile("", "wb", fileobj=stream, mtime=0) as packed:
                yield packed
        else:
            yield stream
