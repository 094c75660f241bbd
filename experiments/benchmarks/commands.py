"""The real commands, from start to exit, with their kernels already compiled."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean, median
from time import perf_counter
from typing import NamedTuple

from dcrfae import config, read

Rows = Iterator[list[str]]


class Run(NamedTuple):
    seconds: float
    mib: float
    train_seconds: float = 0
    accuracy: float = 0


# Linux counts a parent's memory in its child's peak, so a small process stands between the two.
_MEASURE = """import resource, subprocess, sys
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)"""


def python(*arguments: object, **environment: str) -> Run:
    command = [sys.executable, "-S", "-c", _MEASURE, sys.executable, *map(str, arguments)]
    began = perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
    if done.returncode:
        sys.exit(done.stderr)
    return Run(
        perf_counter() - began, int(done.stdout) / 2 ** (20 if sys.platform == "darwin" else 10)
    )


def train(data: Path, *settings: str, **environment: str) -> Run:
    environment["DCRFAE_DATA"] = f"{data}/han2019"
    with tempfile.TemporaryDirectory() as out:
        run = python("-m", "dcrfae.train", *settings, f"out={out}", **environment)
        metrics = json.loads(Path(out, "metrics.json").read_text())
    return Run(*run[:2], metrics["train_seconds"], metrics.get("dev", {}).get("le10", 0))


def typical(runs: list[Run]) -> Run:
    return Run(*map(median, zip(*runs, strict=True)))


def typical_of_each(rounds: Sequence[Sequence[Run]]) -> list[Run]:
    """Commands that are compared take turns, so that a busy machine slows them alike."""
    return [typical(list(runs)) for runs in zip(*rounds, strict=True)]


def _basque(device: str, backend: str | None = None) -> list[str]:
    backend = backend or ("numba" if device == "cpu" else "triton")
    return ["+lang=basque", "variant=fl", f"device={device}", f"trees={backend}"]


def training(data: Path, device: str) -> Rows:
    """On a GPU machine, its CPU is timed too."""
    yield [
        "device, trees",
        "training (s)",
        "ratio",
        "start to exit (s)",
        "over importing PyTorch",
        "peak MiB",
        "dev accuracy",
    ]
    paths = [(device, "torch_struct"), ("cpu", "numba")]
    if device == "cuda":
        paths.append(("cuda", "triton"))
    peer = None
    for place, backend in paths:
        settings = _basque(place, backend)
        if peer:
            train(data, *settings, "epochs=1")
        pairs = [
            (train(data, *settings), python("-c", "import torch")) for _ in range(5 if peer else 1)
        ]
        run, bare = typical_of_each(pairs)
        peer = peer or run
        if place == "cpu" == device and abs(run.accuracy - peer.accuracy) > 0.5:
            sys.exit("The two back ends trained different models")
        ratio = peer.train_seconds / run.train_seconds
        times = f"{run.train_seconds:.2f}", f"{ratio:.0f}×", f"{run.seconds:.1f}"
        rest = f"{run.seconds / bare.seconds:.2f}", f"{run.mib:.0f}", f"{run.accuracy:.1f}"
        yield [f"{place}, {backend}", *times, *rest]


def corruptions(data: Path, device: str) -> Rows:
    yield ["variant", "training (s)", "over fl"]
    variants = "fl", "wl"
    each = [[*_basque(device), f"variant={variant}"] for variant in variants]
    train(data, *each[-1], "epochs=1")
    runs = typical_of_each([[train(data, *settings) for settings in each] for _ in range(3)])
    for variant, run in zip(variants, runs, strict=True):
        ratio = run.train_seconds / runs[0].train_seconds
        yield [variant, f"{run.train_seconds:.2f}", f"{ratio:.2f}"]


def first_run(data: Path, device: str) -> Rows:
    """With an empty cache of kernels, as after installing."""
    yield ["+preset=best", "start to exit (s)"]
    settings = "+lang=basque", "+preset=best", f"device={device}"
    with tempfile.TemporaryDirectory() as cache:
        first, second = (train(data, *settings, NUMBA_CACHE_DIR=cache).seconds for _ in range(2))
    for name, seconds in ("first run", first), ("second", second), ("difference", first - second):
        yield [name, f"{seconds:.1f}"]


def seeds(data: Path, device: str) -> Rows:
    """On the CPU the peer is 15 commands, and on a GPU one seed."""
    yield ["runs", "training (s)", "start to exit (s)", "mean dev accuracy"]
    settings, count = _basque(device), 15 if device == "cpu" else 1
    train(data, *settings, "epochs=1", "seeds=2")
    apart = [train(data, *settings, f"seed={seed}") for seed in range(count)]
    together = train(data, *settings, "seeds=15")
    total = Run(*map(sum, zip(*apart, strict=True)))._replace(
        accuracy=mean(r.accuracy for r in apart)
    )
    if device == "cpu" and abs(total.accuracy - together.accuracy) > 1e-9:
        sys.exit("The seeds that trained together differ from the single runs")
    for name, run in (("15 commands" if count > 1 else "one seed", total), ("seeds=15", together)):
        yield [name, f"{run.train_seconds:.1f}", f"{run.seconds:.1f}", f"{run.accuracy:.1f}"]
    over, under = (total, together) if count > 1 else (together, total)
    ratios = over.train_seconds / under.train_seconds, over.seconds / under.seconds
    yield ["ratio", *(f"{ratio:.1f}×" for ratio in ratios), ""]


def presets(data: Path, device: str) -> Rows:
    """On the largest treebank, with its dev and test sets."""
    yield ["preset", "training (s)", "start to exit (s)", "peak MiB"]
    files = [f"data.{s}={data}/ud2/english/{s}.conllu" for s in ("train", "dev", "test")]
    for preset in ("best", "raw"):
        settings = f"+preset={preset}", f"device={device}"
        train(data, *settings, "epochs=1")
        run = train(data, *settings, *files)
        yield [preset, f"{run.train_seconds:.1f}", f"{run.seconds:.1f}", f"{run.mib:.0f}"]


def repeated(source: Path, words: int, target: Path) -> Path:
    """The sentences of `source` again and again, to about this many words."""
    blocks, lengths = source.read_bytes().split(b"\n\n"), read(source).lengths.tolist()
    with target.open("wb") as output:
        number = 0
        while words > 0:
            output.write(blocks[number] + b"\n\n")
            words, number = words - lengths[number], (number + 1) % len(lengths)
    return target


def by_size(data: Path, device: str) -> Rows:
    """The treebank is repeated, so the text grows but its vocabulary does not."""
    sizes = 100_000, 1_000_000
    yield ["start to exit", *(f"{n:,} words" for n in sizes), "time grows", "memory grows"]
    with tempfile.TemporaryDirectory() as folder:
        source = data / "ud2/english/train.conllu"
        texts = [repeated(source, words, Path(folder, f"{words}.conllu")) for words in sizes]
        for key in ("variant=fl", *(f"+preset={name}" for name in config.options("preset"))):
            settings = key, f"device={device}"
            train(data, *settings, "epochs=1")
            small, large = runs = [train(data, *settings, f"data.train={text}") for text in texts]
            growth = large.seconds / small.seconds, large.mib / small.mib
            cells = (f"{run.seconds:.0f} s, {run.mib:,.0f} MiB" for run in runs)
            yield [key, *cells, *(f"{times:.1f}×" for times in growth)]


def parsing(data: Path, device: str) -> Rows:
    yield ["words", "dcrfae.parse (s)", "peak MiB", "conllu (s)", "ratio", "over a file (s)"]
    source = data / "ud2/english/train.conllu"
    reading = (
        "import conllu, sys\nfor _ in conllu.parse_incr(open(sys.argv[1], encoding='utf-8')): 0"
    )
    with tempfile.TemporaryDirectory() as folder:
        python("-m", "dcrfae.train", f"data.train={source}", "prior=ud", f"out={folder}")
        for words in (100_000, 1_000_000):
            text = repeated(source, words, Path(folder, "in.conllu"))
            output = Path(folder, "out.conllu")
            files = f"model={folder}/model", f"input={text}", f"output={output}"
            command, rounds = ("-m", "dcrfae.parse", *files, f"device={device}"), []
            for _ in range(3):
                output.unlink(missing_ok=True)
                rounds.append((python(*command), python(*command), python("-c", reading, text)))
            ours, again, peer = typical_of_each(rounds)
            times = f"{ours.seconds:.1f}", f"{ours.mib:.0f}", f"{peer.seconds:.1f}"
            ratio = f"{peer.seconds / ours.seconds:.1f}×"
            yield [f"{words:,}", *times, ratio, f"{again.seconds:.1f}"]
