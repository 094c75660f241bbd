"""Compares the call into numba's thread pool with the two public ways to run a kernel on threads.

Each way runs in a process of its own, with no compiled kernels to start from.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import numba

from dcrfae.core import threads

WAYS = "numba's pool", "ThreadPoolExecutor", "prange"


def against_public_ways(data: Path, device: str) -> Iterator[list[str]]:
    times = []
    for way in WAYS:
        with TemporaryDirectory() as kernels:
            command = [sys.executable, "-m", "benchmarks.threads", way, str(data)]
            environment = os.environ | {"NUMBA_CACHE_DIR": kernels}
            printed = subprocess.check_output(
                command, env=environment, cwd=Path(__file__).parents[1]
            )
        times.append(json.loads(printed))
    yield ["", f"{WAYS[0]} (ms)", *(f"`{way}`" for way in WAYS[1:])]
    for work, ours in times[0].items():
        yield [
            work,
            f"{1000 * ours:.3g}" if ours < 1 else f"{1000 * ours:,.0f}",
            *(f"{own[work] / ours:.2f}×" for own in times[1:]),
        ]


def _by_executor(kernel: Any, *arguments: Any, most: int = sys.maxsize) -> None:
    count = min(threads.available(), most)
    others = [_executor().submit(kernel, *arguments, (n, count, 0)) for n in range(1, count)]
    kernel(*arguments, (0, count, 0))
    for other in others:
        other.result()


@cache
def _executor() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(threads.available())


def _by_prange(kernel: Any, *arguments: Any, most: int = sys.maxsize) -> None:
    """A `prange` loop takes no nested tuple, so the wrapper packs the leaves again."""
    leaves: list[Any] = []

    def written(value: Any) -> str:
        if type(value) is tuple and value:
            return f"({', '.join(map(written, value))},)"
        leaves.append(value)
        return f"a{len(leaves) - 1}"

    call = ", ".join(map(written, arguments))
    _wrapper(kernel, call, len(leaves))(min(threads.available(), most), *leaves)


@cache
def _wrapper(kernel: Any, call: str, count: int) -> Any:
    names = ", ".join(f"a{number}" for number in range(count))
    source = f"def run(n, {names}):\n for i in prange(n): kernel({call}, (int64(i), n, int64(0)))"
    space = {"kernel": kernel, "prange": numba.prange, "int64": numba.int64}
    exec(source, space)
    return numba.njit(parallel=True)(space["run"])


def _measure(way: str, data: Path) -> dict[str, float]:
    launch = {"ThreadPoolExecutor": _by_executor, "prange": _by_prange}.get(way, threads.launch)
    threads.launch = launch  # before any kernel's module imports it

    import dcrfae
    from benchmarks.inference import batch_of, seconds

    corpus = dcrfae.read(data / "han2019/basque/train.*")
    fit: Any = partial(dcrfae.fit, corpus, variant="fl", prior="ud", device="cpu")
    began = perf_counter()
    fit()
    times = {"the first training, which compiles": perf_counter() - began}
    times["20 epochs on Basque"] = seconds([fit], patience=8)
    for count, words in ((200, 10), (64, 40)):
        for call in (dcrfae.trees.argmax, dcrfae.trees.marginals):
            work = partial(call, *batch_of([words] * count, "cpu"))
            times[f"`{call.__name__}`, {count} × {words} words"] = seconds([work])
    return times


if __name__ == "__main__":
    print(json.dumps(_measure(sys.argv[1], Path(sys.argv[2]))))
