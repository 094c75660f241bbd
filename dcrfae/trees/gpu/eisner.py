# mypy: disable-error-code="no-untyped-def"
"""The best projective tree."""

import triton
import triton.language as tl

from dcrfae.trees.gpu.chart import fill, planes


@triton.jit(do_not_specialize=["size"])
def kernel(scores, lengths, charts, heads, size, TILE: tl.constexpr):
    """Once the chart is full, each word descends by itself through the spans that hold it."""
    sentence = tl.program_id(0).to(tl.int64)
    n = tl.load(lengths + sentence).to(tl.int32)
    root = fill(scores + sentence * size * size, charts, size, n, TILE, True)[0].to(tl.int32)
    _, _, splits, children = planes(charts, size)
    for first in range(0, size, TILE):
        word = first + tl.arange(0, TILE)
        searching = (word > 0) & (word <= n) & (word != root)
        found = tl.zeros_like(word)
        head, end = found + root, tl.where(word < root, 1, n)
        while tl.max(searching.to(tl.int32)) > 0:
            child = tl.load(children + head * size + end, searching, 0).to(tl.int32)
            found = tl.where(searching & (word == child), head, found)
            searching = searching & (word != child)
            left, right = tl.minimum(head, child), tl.maximum(head, child)
            is_under = searching & (left < word) & (word < right)
            split = tl.load(splits + left * size + right, is_under, 0).to(tl.int32)
            head = tl.where(is_under, tl.where(word <= split, left, right), child)
            end = tl.where(is_under, tl.where(word <= split, split, split + 1), end)
        tl.store(heads + sentence * size + word, found, word < size)
