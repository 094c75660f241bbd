"""Word clustering beside the brown-clustering package, and on a million tokens."""

import importlib
import tempfile
from collections.abc import Callable
from itertools import groupby
from pathlib import Path
from time import perf_counter

import numpy as np

from benchmarks.commands import Rows, python
from dcrfae import read
from dcrfae.core.arrays import Ints
from dcrfae.word_classes.clustering.brown import brown
from dcrfae.word_classes.clustering.exchange import clark
from dcrfae.word_classes.clustering.stream import BREAK, Stream

_CLASSES = 50
_TOKENS, _TYPES, _STATES = 1_000_000, 20_000, 200


def against_peer(data: Path, device: str) -> Rows:
    """All get the same folded words, cut at punctuation, and one function scores their classes."""
    yield ["clustering", "seconds", "ratio", "mutual information (bits)"]
    corpus = read(data / "ud2/english/train.conllu")
    methods: dict[str, Callable[[Stream], Ints]] = {
        "brown-clustering": _peer,
        "brown": lambda stream: np.unique(brown(stream, _CLASSES), return_inverse=True)[1],
        "clark, tags.spelling=0.3": lambda stream: clark(stream, _CLASSES, 0.3),
        "clark": lambda stream: clark(stream, _CLASSES, 1.0),
    }
    slowest = 0.0
    for name, cluster in methods.items():
        cluster(Stream.of(corpus.select(np.arange(20))))  # compiles
        stream, began = Stream.of(corpus), perf_counter()
        classes = cluster(stream)
        seconds = perf_counter() - began
        slowest, bits = slowest or seconds, stream.mutual_information(classes)
        yield [name, f"{seconds:.1f}", f"{slowest / seconds:.0f}×", f"{bits:.3f}"]


def _peer(stream: Stream) -> Ints:
    """With next to no smoothing, so that the package maximises the figure that is compared."""
    package = importlib.import_module("brown_clustering")
    runs = groupby(stream.tokens.tolist(), lambda token: token != BREAK)
    phrases = [list(map(str, run)) for are_words, run in runs if are_words]
    clusters = package.BrownClustering(package.BigramCorpus(phrases, alpha=1e-9), _CLASSES).train()
    classes = np.zeros(len(stream.words), np.int64)
    for number, members in enumerate(clusters, 1):
        classes[list(map(int, members))] = number
    return classes


def at_scale(data: Path, device: str) -> Rows:
    yield [f"{_TOKENS:,} tokens, {_TYPES:,} types, {_STATES} classes", "seconds", "peak MiB"]
    with tempfile.TemporaryDirectory() as folder:
        text = Path(folder, "text.txt")
        text.write_text(_synthetic_text(), encoding="utf-8")
        for scheme in ("brown", "clark", "untagger"):
            keys = f"tags={scheme}", f"tags.classes={_STATES}"
            run = python("-m", "dcrfae.tag", f"input={text}", *keys)
            yield [scheme, f"{run.seconds:.0f}", f"{run.mib:.0f}"]


def _synthetic_text() -> str:
    """Sentences of 20 words from a Markov chain over classes, whose words follow Zipf's law."""
    random, size = np.random.default_rng(0), _TYPES // _STATES
    onward = random.dirichlet(np.full(_STATES, 0.1), _STATES).cumsum(1)[:, :-1]
    states = [random.integers(_STATES, size=_TOKENS // 20)]
    while len(states) < 20:
        states.append((random.random((len(states[0]), 1)) > onward[states[-1]]).sum(1))
    zipf = 1 / np.arange(1, size + 1)
    ranks = random.choice(size, (len(states[0]), 20), p=zipf / zipf.sum())
    letters = random.integers(ord("a"), ord("z") + 1, (_TYPES, 7), dtype=np.uint8)
    words = letters.view("S7")[:, 0].astype(str)[np.stack(states, 1) * size + ranks]
    return "".join(" ".join(sentence) + "\n" for sentence in words.tolist())
