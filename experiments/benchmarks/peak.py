"""How far the projective kernels are from the processor's peak of vector operations."""

from functools import partial
from pathlib import Path

import torch
from torch import Tensor

from benchmarks.commands import Rows
from benchmarks.inference import batch_of, seconds
from dcrfae import trees
from dcrfae.core.arrays import Array
from dcrfae.core.compiling import kernel
from dcrfae.trees.cpu.lanes import LANES, charts, load, multiply_add, splat, store

_ROUNDS, _CHAINS, _SENTENCES = 1_000_000, 5, 256


@kernel()
def _multiply_add(cells: Array) -> None:
    """Independent chains that stay in registers, so that only the arithmetic limits them."""
    a, b, c = load(cells, 0, 0), load(cells, 0, 1), load(cells, 0, 2)
    d, e, half = load(cells, 1, 0), load(cells, 1, 1), splat(0.5)
    for _ in range(_ROUNDS):
        a, b = multiply_add(a, half, half), multiply_add(b, half, half)
        c, d = multiply_add(c, half, half), multiply_add(d, half, half)
        e = multiply_add(e, half, half)
    store(cells, 0, 0, a + b + c + d + e)


def _busy() -> Tensor:
    cells = charts(1, 3)[0]
    _multiply_add(cells)
    return torch.from_numpy(cells)


def of_kernels(data: Path, device: str) -> Rows:
    """On one thread. A step is a multiplication with its addition, or an addition with its max."""
    lengths, threads = [10, 20, 40, 80], torch.get_num_threads()
    peak = _ROUNDS * _CHAINS * LANES / seconds([_busy])
    yield [f"share of {peak / 1e9:.1f} billion steps a second", *(f"{n} words" for n in lengths)]
    torch.set_num_threads(1)
    # The chart has three sums of n³ / 6 terms. The outside pass takes two steps for each term.
    for work, steps in ((trees.argmax, 0.5), (trees.marginals, 1.5)):
        times = (seconds([partial(work, *batch_of([n] * _SENTENCES, "cpu"))], 0.3) for n in lengths)
        rates = (_SENTENCES * steps * n**3 / time for n, time in zip(lengths, times, strict=True))
        yield [work.__name__, *(f"{100 * rate / peak:.0f}%" for rate in rates)]
    torch.set_num_threads(threads)
