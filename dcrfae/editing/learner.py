"""Trains in a child process, so that the editor never waits for it."""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import torch

from dcrfae.core import registry
from dcrfae.core.errors import InputError, first_line
from dcrfae.editing.lessons import FOLDS, Slip, Teacher, fold_of, slips_in
from dcrfae.editing.state import FINISHED
from dcrfae.editing.treebank import Treebank
from dcrfae.pipeline.parser import Parser, load

_FEWEST_FOR_SLIPS = 8  # finished sentences
_DIED = "the process that trains it has died, perhaps for lack of memory"


class Learned(NamedTuple):
    parser: Parser
    saved: bytes  # as a model's file
    versions: list[str]  # of the sentences that it has learned from


class Learner:
    """It calls `on_parser` with each new parser, from a thread of its own."""

    def __init__(self, teacher: Teacher, path: Path, on_parser: Callable[[Learned], None]) -> None:
        self.order: list[str] = []
        self.slips: dict[str, list[Slip]] = {}
        self.error: str | None = None
        self.is_checking = False  # for slips
        self._wants_slips = False
        self._arguments, self._on_parser = (teacher, path), on_parser
        self._asked = self._answered = 0
        self._lock, self._pipe = threading.Lock(), self._started()

    @property
    def is_learning(self) -> bool:
        return self._answered < self._asked

    def ask(self) -> None:
        """Have it learn from the file again, once it has finished the round that it is in."""
        with self._lock:
            self._asked += 1
            if self.error == _DIED:
                self.error, self._pipe = None, self._started()
            with suppress(OSError):  # the listener reports that it has died
                self._pipe.send((self._asked, self._wants_slips))

    def look_for_slips(self) -> None:
        """That takes several more trainings in each round, so it waits until it is wanted."""
        if not self._wants_slips:
            self._wants_slips = True
            self.ask()

    def close(self) -> None:
        self._process.kill()
        self._process.join()

    def _started(self) -> Any:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs,), daemon=True)
        self._process.start()
        theirs.close()
        ours.send(self._arguments)
        threading.Thread(target=self._listen, args=(ours,), daemon=True).start()
        return ours

    def _listen(self, pipe: Connection) -> None:
        while True:
            try:
                kind, *content = pipe.recv()
            except (EOFError, OSError):
                self.error, self._answered, self.is_checking = _DIED, self._asked, False
                return
            if kind == "parser":
                self._on_parser(Learned(opened(content[0]), *content))
            elif kind == "done":
                self.is_checking, self.order, self.error, self._answered = content
            else:
                self.slips, self.is_checking = self.slips | content[0], content[1]


def saved(parser: Parser) -> bytes:
    with TemporaryDirectory() as folder:
        parser.save(path := Path(folder, "model"))
        return path.read_bytes()


def opened(content: bytes) -> Parser:
    """One sentence at a time is parsed fastest on the CPU."""
    with TemporaryDirectory() as folder:
        Path(folder, "model").write_bytes(content)
        return load(Path(folder, "model"), device="cpu")


class _Interrupted(Exception):
    """There is a new request."""


def _serve(pipe: Connection) -> None:
    """Answer each request with a parser and an order. In the time between, look for slips."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    logging.disable(logging.WARNING)
    torch.set_num_threads(max((os.cpu_count() or 2) // 2, 1))
    if hasattr(os, "nice"):
        os.nice(5)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        teacher, path = pipe.recv()
        imports = teacher.settings.imports
        registry.import_modules(imports if isinstance(imports, list) else [imports] * bool(imports))
        treebank, fold = None, 0
        while True:
            request, wants_slips = pipe.recv()
            while pipe.poll():
                request, wants_slips = pipe.recv()
            try:
                treebank = treebank or Treebank(path)
                treebank.refresh()
                pipe.send(("done", wants_slips, _learn(pipe, teacher, treebank), None, request))
                for left in reversed(range(FOLDS if wants_slips else 0)):
                    pipe.send(("slips", _slips(pipe, teacher, treebank, fold), left > 0))
                    fold = (fold + 1) % FOLDS
            except _Interrupted:
                continue
            except (InputError, FileNotFoundError, MemoryError) as error:
                pipe.send(("done", False, [], first_line(error), request))


def _end_with_parent() -> None:
    """A parent that is killed cannot stop its child."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def _learn(pipe: Connection, teacher: Teacher, treebank: Treebank) -> list[str]:
    finished = teacher.usable(treebank.blocks)
    others = [block.sentence for block in treebank.blocks if block.state != FINISHED]
    parser = teacher.parser([block.sentence for block in finished], others)
    pipe.send(("parser", saved(parser), [block.version for block in finished]))
    return teacher.order(parser, treebank.blocks, len(finished))


def _slips(
    pipe: Connection, teacher: Teacher, treebank: Treebank, fold: int
) -> dict[str, list[Slip]]:
    def check() -> None:
        if pipe.poll():
            raise _Interrupted

    check()
    finished = teacher.usable(treebank.blocks)
    own = [block for block in finished if fold_of(block) == fold]
    if len(finished) < _FEWEST_FOR_SLIPS or not 0 < len(own) < len(finished):
        return {}
    others = [block.sentence for block in finished if fold_of(block) != fold]
    # Its text has the tags, so the parser learns to read them, as it does when it checks.
    return slips_in(teacher.parser(others, [block.sentence for block in own], check), own)
