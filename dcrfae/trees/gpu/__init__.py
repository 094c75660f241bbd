"""Projective tree algorithms as Triton kernels: one launch a batch, one program a sentence.

A program works on all spans of one width at once, as tiles of `[left end, split]` in registers,
with a barrier between widths. Its chart is in global memory, where the cache keeps a short
sentence's on the chip. A sentence longer than a tile takes several tiles a width, so only the
device's memory limits its length.
"""
