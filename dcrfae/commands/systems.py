"""What `system=` and `baseline=` may name: parsed files, a model, or folders of runs."""

import glob
from pathlib import Path

from dcrfae.core.errors import InputError
from dcrfae.corpus.corpus import Corpus
from dcrfae.formats.reading import Files, expand, format_of, read_sentences


def trained(given: Files) -> list[Path]:
    """Return the models and folders that it names, or none if it names parsed files."""
    if given in ("", []):  # as from an unset shell variable; "" would name the current folder
        raise InputError("the name of a system or baseline is empty")
    paths = []
    for pattern in given if isinstance(given, list | tuple) else [given]:
        path = Path(str(pattern)).expanduser()
        matches = [] if path.exists() else glob.glob(str(path), recursive=True)  # noqa: PTH207
        paths += sorted(map(Path, matches)) or [path]
    found = [path for path in paths if path.is_dir() or _is_model(path)]
    others = [path for path in paths if path not in found]
    if found and others:
        if not others[0].exists():
            raise InputError(f"{others[0]}: no such file or folder")
        raise InputError(f"{found[0]} and {others[0]}: name either runs or parsed files, not both")
    return found


def read_parsed(files: Files, gold_format: str | None, encoding: str, key: str) -> Corpus:
    """A system's output is CoNLL-U, as ours is, unless something says otherwise."""
    format = format_of(expand(files)[0])
    if format not in ("conllu", "conllup", "conll", "dp"):
        format = gold_format or "conllu"
    return Corpus.of(read_sentences(files, format, encoding, key))


def _is_model(path: Path) -> bool:
    """A safetensors file opens with the length of its header in eight bytes, and then JSON."""
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return stream.read(9)[4:] == b"\0\0\0\0{"
