"""From names of files to sentences."""

import glob
from collections.abc import Iterator, Sequence
from pathlib import Path

from dcrfae.core.errors import InputError, unknown
from dcrfae.core.files import PathLike
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.formats import READERS
from dcrfae.corpus.limits import within
from dcrfae.corpus.lines import STANDARD_INPUT, codec_of, read_lines
from dcrfae.corpus.sentences import Sentence

Files = PathLike | Sequence[PathLike]


def read(files: Files, *, format: str | None = None, encoding: str = "utf-8") -> Corpus:
    """Read a file, a glob or a list of them, gzipped or not; `"-"` is standard input.

    `format` is needed where the suffix names none, as `.conllu`, `.pos` and `.txt` do.
    """
    return Corpus.of(read_sentences(files, format, encoding))


def read_sentences(
    files: Files,
    format: str | None,
    encoding: str,
    key: str = "encoding",
    max_words: int | None = None,
) -> Iterator[Sentence]:
    """The sentences one by one. All names are checked before the first is read.

    `key` is the setting that `encoding` came from. A sentence longer than `max_words` is refused.
    """
    if format is not None and format not in READERS:
        raise unknown("format", format, READERS)
    codec, names = codec_of(encoding), expand(files)
    formats = [format or _required_format(name) for name in names]
    for name, own in zip(names, formats, strict=True):
        source = "standard input" if name == STANDARD_INPUT else name
        lines = read_lines(name, source, codec, key, in_pieces=own == "raw")
        sentences = READERS[own](lines, source)
        yield from sentences if max_words is None else within(sentences, max_words)


def lines_of(name: str, encoding: str) -> Iterator[tuple[int, str]]:
    """The numbered lines of a file that holds no sentences."""
    return read_lines(str(Path(name).expanduser()), name, codec_of(encoding), "encoding")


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
