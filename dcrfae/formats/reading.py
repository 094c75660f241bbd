"""Turns names of files into sentences, by the reader of each file's format."""

import glob
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import regex

from dcrfae.core.errors import InputError, unknown
from dcrfae.core.files import PathLike
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.limits import within
from dcrfae.corpus.sentences import Lines, Sentence, numbered
from dcrfae.formats import conll, tables, tokenised
from dcrfae.formats.interlinear import elan, flextext, table, toolbox
from dcrfae.formats.interlinear.records import sentences_of
from dcrfae.formats.lines import STANDARD_INPUT, codec_of, read_bytes, read_lines
from dcrfae.tokeniser.running_text import NO_STOP, UNTOKENISED
from dcrfae.tokeniser.tokeniser import Tokeniser

Reader = Callable[[Lines, str], Iterator[Sentence]]

READERS: dict[str, Reader] = {
    "conllu": conll.read_conllu,
    "conllup": conll.read_conllu,
    "conll": conll.read_conll,
    "dp": tables.read_malt_tab,
    "vertical": tables.read_vertical,
    "pos": tokenised.read_tagged_text,
    "txt": tokenised.read_text,
    "numbered": tokenised.read_numbered,
    "crfae": tables.read_crfae,
}
_OF_LINES = {"toolbox": toolbox.read_toolbox, "table": table.read_table}
_OF_XML = {"flextext": flextext.read_flextext, "eaf": elan.read_eaf}
INTERLINEAR = (*_OF_XML, *_OF_LINES)
FORMATS = (*READERS, *UNTOKENISED, *INTERLINEAR)
UNTAGGED = ("txt", "numbered", *UNTOKENISED, *INTERLINEAR)
HEADLESS = ("vertical", "pos", *UNTAGGED)


_PLAIN = Tokeniser()

Files = PathLike | Sequence[PathLike]


def read(
    files: Files,
    *,
    format: str | None = None,
    encoding: str = "utf-8",
    text: Mapping[str, Any] | None = None,
) -> Corpus:
    """Read a file, a glob or a list of them, gzipped or not; `"-"` is standard input.

    `format` is needed where the suffix names none, as `.conllu`, `.pos` and `.txt` do.
    `text` has the keys `language`, `letters` and `stops`; a parser that is trained on the corpus
    remembers them. Its `tiers` say where a glossed file has its text, its glosses and the rest.
    """
    if not isinstance(text, Mapping | None):
        raise InputError("text must be a dict, such as {'language': 'tr'}")
    return read_corpus(files, format, encoding, Tokeniser().updated(**text or {}))


def read_corpus(files: Files, format: str | None, encoding: str, tokeniser: Tokeniser) -> Corpus:
    sentences = read_sentences(files, format, encoding, tokeniser=tokeniser)
    return Corpus.of(sentences).written_in(tokeniser.orthography)


def read_sentences(
    files: Files,
    format: str | None,
    encoding: str,
    key: str = "encoding",
    max_words: int | None = None,
    tokeniser: Tokeniser = _PLAIN,
) -> Iterator[Sentence]:
    """Yield the sentences one by one. All names are checked before the first is read.

    `key` is the setting that `encoding` came from. A sentence longer than `max_words` is refused.
    """
    if format is not None and format not in FORMATS:
        raise unknown("format", format, FORMATS)
    codec, names = codec_of(encoding), expand(files)
    formats, ids = [format or _required_format(name) for name in names], set[str]()
    for name, own, in_ids in zip(names, formats, _names_for_ids(names), strict=True):
        source = "standard input" if name == STANDARD_INPUT else name
        lines = read_lines(name, source, codec, key, in_pieces=own == "raw")
        if own in INTERLINEAR:
            if own in _OF_XML:
                records = _OF_XML[own](read_bytes(name, source), source, tokeniser.tiers)
            else:
                records = _OF_LINES[own](lines, source, tokeniser.tiers)
            sentences = sentences_of(records, source, in_ids, tokeniser.orthography.letters, ids)
            sentences = map(tokeniser.with_clitics_apart, sentences)
        elif own in UNTOKENISED:
            sentences = tokeniser.sentences(lines, source, own)
        else:
            sentences = READERS[own](lines, source)
        if max_words is not None:
            sentences = within(sentences, max_words, NO_STOP if own == "raw" else None)
        yield from numbered(sentences, in_ids)


def _names_for_ids(names: list[str]) -> list[str]:
    """Name each file without its folder and suffix, unless two would then have one name."""
    stems = [
        "stdin" if name == STANDARD_INPUT else Path(name.removesuffix(".gz")).stem for name in names
    ]
    counts = Counter(stems)
    chosen = (name if counts[stem] > 1 else stem for name, stem in zip(names, stems, strict=True))
    composed = (unicodedata.normalize("NFC", name) for name in chosen)
    return [regex.sub(r"[\s/\\\p{C}]+", "_", name).lstrip("_") for name in composed]


def _natural(name: str) -> tuple[list[str | int], str]:
    """Return a key that sorts `round2` before `round10`."""
    parts = re.split(r"(\d+)", name)
    return [int(part) if place % 2 else part for place, part in enumerate(parts)], name


def lines_of(name: str, encoding: str) -> Iterator[tuple[int, str]]:
    """Yield the numbered lines of a file that holds no sentences."""
    return read_lines(str(Path(name).expanduser()), name, codec_of(encoding), "encoding")


def expand(files: Files) -> list[str]:
    names = []
    for pattern in map(str, files if isinstance(files, list | tuple) else [files]):
        path = Path(pattern).expanduser()
        if pattern == STANDARD_INPUT or path.exists():
            matches = [str(path)]
        else:
            matches = sorted(glob.glob(str(path), recursive=True), key=_natural)  # noqa: PTH207
        if not matches:
            raise InputError(f"{pattern}: no such file")
        names += matches
    for name in names:
        if Path(name).is_dir():
            raise InputError(
                f"{name} is a folder; name a file, or a glob such as '{name}/*.conllu'"
            )
    return names


def can_reread(files: Files) -> bool:
    """Standard input and pipes can be read only once."""
    return all(name != STANDARD_INPUT and Path(name).is_file() for name in expand(files))


def format_of(name: str) -> str | None:
    """Return the format that a file's suffix names. Standard input is CoNLL-U."""
    suffix = Path(name.lower().removesuffix(".gz")).suffix[1:]
    return "conllu" if name == STANDARD_INPUT else suffix if suffix in FORMATS else None


def _required_format(name: str) -> str:
    format = format_of(name)
    if format is None:
        raise InputError(f"{name}: the suffix names no format; set format={'|'.join(FORMATS)}")
    return format
