"""The one file that holds a user's work. A sentence that is not edited keeps its bytes."""

import io
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import blake2b
from operator import attrgetter
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from dcrfae.core.errors import InputError
from dcrfae.core.files import leftovers, replacing
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.sentences import COLUMNS, Sentence, refusal
from dcrfae.editing.state import FINISHED, Corrections, corrections_in, given_part, state_of
from dcrfae.formats.conll import read_conllu

# It ends after the blank lines that follow a row. Comments belong to the sentence after them.
_BLOCK_END = re.compile(rb"(?m)^\d[^\n]*\n(?:#[^\n]*\n)*(?:[ \t\r]*\n)+")


class Conflict(InputError):
    """The file no longer has what a change was meant for."""


@dataclass(frozen=True, eq=False)
class Block:
    """A sentence with its bytes. Only the comments that end a file have no words."""

    content: bytes
    sentence: Sentence

    @cached_property
    def version(self) -> str:
        return _digest(self.content.strip())

    @cached_property
    def given_version(self) -> str:
        """It stays the same while only the parser's guesses change."""
        return _digest(repr(given_part(self.sentence)).encode())

    @cached_property
    def state(self) -> str:
        return state_of(self.sentence)

    @cached_property
    def sent_id(self) -> str | None:
        return self.sentence.notes().sent_id

    @cached_property
    def text(self) -> str:
        notes = self.sentence.notes()
        return notes.text or " ".join(notes.tokens(self.sentence.words))

    @property
    def name(self) -> str:
        """It stays the same while the sentence is edited, and need not be unique."""
        return self.sent_id or self.text

    @cached_property
    def corrections(self) -> Corrections | None:
        return corrections_in(self.sentence)


class Treebank:
    """Other programs may change the file at any time. `refresh` takes their changes in."""

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() == ".gz" or (path.exists() and not path.is_file()):
            raise InputError(f"treebank={path} must be a plain file of CoNLL-U")
        self.path, self.blocks, self.keys = path, list[Block](), list[str]()
        self.places: dict[str, int] = {}  # by key
        self.revision = 0  # it grows with each change that may touch a finished sentence
        self._content, self._closing = b"", b""
        self._is_first_write = True  # which clears away what a killed server has left
        self._stamp: tuple[int, ...] | None = None
        self.refresh()

    def refresh(self) -> None:
        """Read the file again if it has changed."""
        if (stamp := self._stamp_now()) != self._stamp:
            if stamp is None:
                raise Conflict(f"{self.path} is gone; put it back, and the work goes on")
            self._take(self.path.read_bytes())
            self._stamp = stamp

    def find(self, key: str) -> Block:
        if key not in self.places:
            raise Conflict("The file no longer has this sentence.")
        return self.blocks[self.places[key]]

    def corpus(self) -> Corpus:
        return Corpus.of(block.sentence for block in self.blocks)

    def replace(self, start: int, count: int, texts: Sequence[str]) -> None:
        """Put sentences in the place of so many others. They are on disk when this returns.

        Conflict is raised if another program has changed the file since the last `refresh`.
        """
        line_end = b"\r\n" if self._content.partition(b"\n")[0].endswith(b"\r") else b"\n"
        new = [
            self._block(text.encode(errors="surrogatepass").replace(b"\n", line_end), 1)
            for text in texts
        ]
        if not all(block.sentence.rows and _BLOCK_END.search(block.content) for block in new):
            raise InputError("A sentence must have words, and end in a blank line.")
        before, after = self.blocks[:start], self.blocks[start + count :]
        old = self.blocks[start : start + count]
        if is_mended := bool(before and new and not _BLOCK_END.search(before[-1].content)):
            mended = before[-1].content.rstrip(b"\r\n") + 2 * line_end
            before[-1] = replace(before[-1], content=mended)
        blocks = [*before, *new, *after]
        content = b"".join([*map(attrgetter("content"), blocks), self._closing])
        lock = (
            user_cache_path("dcrfae", ensure_exists=True)
            / f"{_digest(bytes(self.path.resolve()))}.lock"
        )
        with FileLock(lock):
            for leftover in leftovers(self.path.resolve()) if self._is_first_write else ():
                leftover.unlink(missing_ok=True)
            with replacing(self.path, self._check_unchanged) as stream:
                stream.write(content)
        self._content, self.blocks, self._stamp = content, blocks, (0,)
        self._is_first_write = False
        self.revision += any(own.state == FINISHED for own in (*old, *new)) or is_mended
        if [own.sent_id for own in new] != [own.sent_id for own in old]:
            self._name_blocks()

    def _check_unchanged(self, _: Path) -> None:
        if (self.path.read_bytes() if self.path.exists() else b"") != self._content:
            self._stamp = (0,)
            raise Conflict("Another program has just changed the file.")

    def _stamp_now(self) -> tuple[int, ...] | None:
        try:
            status = self.path.stat()
        except FileNotFoundError:
            return None
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns

    def _take(self, content: bytes) -> None:
        if content == self._content:
            return
        known, blocks, line = {block.content: block for block in self.blocks}, [], 1
        ends = [found.end() for found in _BLOCK_END.finditer(content)]
        for start, end in zip([0, *ends], [*ends, len(content)], strict=True):
            blocks.append(known.get(own := content[start:end]) or self._block(own, line))
            line += own.count(b"\n")
        self._closing = b"" if blocks[-1].sentence.rows else blocks.pop().content
        self._content, self.blocks = content, blocks
        self.revision += 1
        self._name_blocks()

    def _block(self, content: bytes, first_line: int) -> Block:
        source = str(self.path)
        try:
            lines = io.StringIO(content.decode("utf-8-sig"), newline=None)
        except UnicodeDecodeError as error:
            line = first_line + content.count(b"\n", 0, error.start)
            raise refusal(source, line, "not UTF-8, as a treebank must be") from None
        numbered = enumerate((line.rstrip("\n") for line in lines), first_line)
        first, *others = [*read_conllu(numbered, source)] or [Sentence(source)]
        if first.origin.columns != COLUMNS or any(own.rows for own in others):
            cause = "this is not plain CoNLL-U; name it as input=, and a new file as treebank="
            raise refusal(source, first_line, cause)
        return Block(content, first)

    def _name_blocks(self) -> None:
        """A sentence's key is its `sent_id`, with a count if that is missing or repeated."""
        seen, self.keys = Counter[str](), []
        for block in self.blocks:
            seen[name := block.sent_id or ""] += 1
            self.keys.append(name if name and seen[name] == 1 else f"{name} {seen[name]}")
        self.places = {key: place for place, key in enumerate(self.keys)}


def _digest(content: bytes) -> str:
    return blake2b(content, digest_size=8).hexdigest()
