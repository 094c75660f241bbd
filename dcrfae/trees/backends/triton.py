"""The tuned CUDA back end: Triton kernels, which never wait for the host."""

from typing import Any

import torch
from torch import Tensor

from dcrfae.core.errors import needs_extra

try:
    from dcrfae.trees.gpu import chart, eisner, inside_outside
except ModuleNotFoundError as error:
    raise needs_extra("trees=triton", "triton") from error

ONLY_DEVICE = "cuda"

_SMALL_TILE_WORDS = 23  # a batch with a longer sentence takes the wide tile
_FLOAT32_WORDS = 64  # the chart of a longer sentence is float64


def length_with_same_kernel(words: int) -> int:
    """Return a length that launches the same kernels as `words`, and spans more than one tile."""
    if words <= _SMALL_TILE_WORDS:
        return _SMALL_TILE_WORDS
    return 40 if words <= _FLOAT32_WORDS else _FLOAT32_WORDS + 6


def argmax(scores: Tensor, lengths: Tensor) -> Tensor:
    heads = scores.new_empty(scores.shape[:2], dtype=torch.int64)
    _launch(eisner.kernel, scores, lengths, heads)
    return heads


def sums(scores: Tensor, lengths: Tensor, with_arcs: bool) -> tuple[Tensor, Tensor]:
    log_z, marginals = scores.new_empty(len(scores)), scores.new_empty(scores.shape)
    _launch(inside_outside.kernel, scores, lengths, log_z, marginals, ARCS=with_arcs)
    return log_z, marginals


def _launch(kernel: Any, scores: Tensor, lengths: Tensor, *results: Tensor, **flags: bool) -> None:
    batch, size, _ = scores.shape
    if not batch:
        return
    dtype = scores.dtype if size <= _FLOAT32_WORDS + 1 else torch.float64
    charts = scores.new_empty((batch, chart.PLANES.value, size, size), dtype=dtype)
    counts = lengths.contiguous().to(scores.device, non_blocking=True)
    # No thread shares a cell with another.
    tile, warps = (16, 4) if size <= _SMALL_TILE_WORDS + 1 else (32, 8)
    with torch.cuda.device_of(scores):
        kernel[(batch,)](
            scores.contiguous(), counts, charts, *results, size, TILE=tile, num_warps=warps, **flags
        )
