"""How soon `dcrfae annotate` answers an edit, and how soon it learns from a sentence."""

import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote
from urllib.request import Request, urlopen

import numpy as np

from benchmarks.commands import Rows
from dcrfae import Corpus, read
from dcrfae.core.files import write_text

_WORDS, _EDITS = 30, 100
_SIZES = (100, 300), (100, 10_000), (9_900, 10_000)  # sentences that are finished, and in all


def while_it_learns(data: Path, device: str) -> Rows:
    """On English. The peer of an edit is a plain rewriting of the whole file."""
    yield [
        "finished",
        "sentences",
        "start (s)",
        "edit, median (ms)",
        "95th percentile",
        "writing the file",
        "learning (s)",
    ]
    english = read(data / "ud2/english/train.conllu")
    for finished, total in _SIZES:
        with tempfile.TemporaryDirectory() as folder:
            path, drafts = Path(folder, "treebank.conllu"), english[finished:total]
            english[:finished].write(path)
            Corpus.from_lists(own.words for own in drafts).write(f"{folder}/text.conllu")
            began = time.perf_counter()
            with _server(f"treebank={path}", f"input={folder}/text.conllu") as url:
                start, keys = time.perf_counter() - began, _keys(url, finished, drafts)
                times, learning = _edits(url, keys), "" if finished > 100 else _learning(url)
            figures = start, np.median(times), np.percentile(times, 95), _writing(path)
            yield [f"{finished:,}", f"{total:,}", *(f"{x:.0f}" for x in figures), learning]


@contextmanager
def _server(*keys: str) -> Iterator[str]:
    command = [
        sys.executable,
        "-m",
        "dcrfae.annotate",
        *keys,
        "port=0",
        "browser=false",
        "device=cpu",
    ]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as own:
        assert own.stdout
        try:
            yield own.stdout.readline().split()[-1]
        finally:
            own.terminate()


def _ask(url: str, name: str, body: Any = None) -> Any:
    content = None if body is None else json.dumps(body).encode()
    with urlopen(
        Request(f"{url}api/{name}", content, {"Content-Type": "application/json"})
    ) as answer:
        return json.load(answer)


def _keys(url: str, finished: int, drafts: Corpus) -> list[str]:
    """Find the drafts whose length is nearest to that wanted."""
    places = np.argsort(abs(drafts.lengths - _WORDS), kind="stable")[:5] + finished
    return [_ask(url, f"sentences?start={place}")["sentences"][0]["key"] for place in places]


def _edits(url: str, keys: list[str]) -> list[float]:
    """Set heads and tags, and accept a sentence whenever the parser is not learning."""
    draw, times = random.Random(0), []
    for number in range(_EDITS):
        if not _ask(url, "status")["isLearning"]:
            _accept_one(url, keys)
        view = _ask(url, "show", {"key": keys[number % len(keys)]})
        word, column = draw.randrange(len(view["words"])), draw.choice(["head", "upos", "deprel"])
        likely = _ask(url, f"options?key={quote(view['key'])}")[word]["likely"][column]
        value = draw.choice(likely or [[view["words"][word]["cells"][column]]])[0]
        edit = {"kind": "set", "word": word + 1, "column": column, "value": value, "force": True}
        began = time.perf_counter()
        _ask(url, "edit", {"key": view["key"], "version": view["version"], "edit": edit})
        times.append(1000 * (time.perf_counter() - began))
    return times


def _accept_one(url: str, others: list[str]) -> None:
    drafts = _ask(url, "sentences?state=draft")["sentences"]
    view = _ask(
        url, "show", {"key": next(own["key"] for own in drafts if own["key"] not in others)}
    )
    _ask(url, "edit", {"key": view["key"], "version": view["version"], "edit": {"kind": "accept"}})


def _learning(url: str) -> str:
    """Time the worst case: a sentence that is accepted just after a round has begun."""
    while _ask(url, "status")["isLearning"]:
        time.sleep(0.5)
    _accept_one(url, [])
    time.sleep(0.5)
    _accept_one(url, [])
    began = time.perf_counter()
    while (status := _ask(url, "status"))["learnedFrom"] < status["counts"]["finished"]:
        time.sleep(0.5)
    return f"{time.perf_counter() - began:.0f}"


def _writing(path: Path) -> float:
    text, began = path.read_text(encoding="utf-8"), time.perf_counter()
    for _ in range(10):
        write_text(path, text)
    return 100 * (time.perf_counter() - began)
