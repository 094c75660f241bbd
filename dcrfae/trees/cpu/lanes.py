"""A numba type for LANES float64 numbers, one a sentence, that compiles to vector instructions.

numba does not vectorise a loop over so few numbers by itself. LLVM splits these vectors into
whatever the processor has: one AVX-512 register, two of AVX2 or four of NEON. No operation mixes
lanes, so a sentence's result does not depend on the sentences beside it.
"""

import operator
from collections.abc import Callable
from math import factorial
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from dcrfae.core.arrays import Array
from dcrfae.core.compiling import kernel

Lanes = Any

LANES = 8

_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_BITS = ir.VectorType(ir.IntType(64), LANES)


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_lanes = _LanesType("Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


@kernel()
def charts(count: int, size: int) -> Array:
    """Zeros of shape `[count, size, size, LANES]`, with each cell on one cache line."""
    numbers = count * size * size * LANES
    memory = np.zeros(numbers + LANES)
    skip = -(np.int64(memory.ctypes.data) // 8) % LANES
    return memory[skip : skip + numbers].reshape(count, size, size, LANES)


def _cell(context: Any, builder: Any, kind: Any, arguments: Any) -> Any:
    chart = context.make_array(kind)(context, builder, arguments[0])
    columns = builder.extract_value(chart.shape, 1)
    index = builder.add(builder.mul(arguments[1], columns), arguments[2])
    return builder.gep(builder.bitcast(chart.data, _VECTOR.as_pointer()), [index], inbounds=True)


@intrinsic
def load(_: Any, chart: Any, row: Any, column: Any) -> Any:
    """Load `chart[row, column]` from a contiguous chart, with no check of the indices."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_cell(context, builder, chart, arguments), align=8)

    return _lanes(types.float64[:, :, ::1], types.intp, types.intp), build


@intrinsic
def store(_: Any, chart: Any, row: Any, column: Any, value: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[3], _cell(context, builder, chart, arguments), align=8)

    return types.none(types.float64[:, :, ::1], types.intp, types.intp, _lanes), build


@intrinsic
def splat(_: Any, number: Any) -> Any:
    """Put `number` in every lane."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), arguments[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))

    return _lanes(types.float64), build


@intrinsic
def lane_of(_: Any, value: Any, lane: Any) -> Any:
    return types.float64(_lanes, types.intp), lambda c, builder, s, a: builder.extract_element(*a)


@intrinsic
def if_greater(_: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    """Compute `then if left > right else otherwise`, lane by lane."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *arguments[:2]), *arguments[2:])

    return _lanes(_lanes, _lanes, _lanes, _lanes), build


@intrinsic
def multiply_add(_: Any, left: Any, right: Any, summand: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
        name = f"llvm.fmuladd.v{LANES}f64"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)

    return _lanes(_lanes, _lanes, _lanes), build


@intrinsic
def _as_exponent(_: Any, value: Any) -> Any:
    """Return the number whose exponent field is the low bits of `value`."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        bits = builder.shl(builder.bitcast(arguments[0], _BITS), _BITS([52] * LANES))
        return builder.bitcast(bits, _VECTOR)

    return _lanes(_lanes), build


def _define(function: Callable[..., Any], instruction: str) -> None:
    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> Any:
        return _lanes(_lanes, _lanes), lambda c, builder, s, a: getattr(builder, instruction)(*a)

    overload(function)(lambda a, b: (lambda a, b: apply(a, b)) if a == b == _lanes else None)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")


@kernel(inline="always")
def maximum(left: Lanes, right: Lanes) -> Lanes:
    return if_greater(left, right, left, right)


@kernel(inline="always")
def add_product(chart: Array, row: int, column: int, left: Lanes, right: Lanes) -> None:
    store(chart, row, column, multiply_add(left, right, load(chart, row, column)))


_TAYLOR = tuple(1 / factorial(power) for power in range(12, -1, -1))
_ROUNDER = 1.5 * 2**52 + 1023  # adding it leaves the nearest integer, biased, in the low bits


@kernel(inline="always")
def exp(x: Lanes) -> Lanes:
    """eˣ = 2ᵏ·eʳ for x up to 709, with k the integer nearest to x / log 2; 0 below −708."""
    biased = multiply_add(x, splat(1 / np.log(2.0)), splat(_ROUNDER))
    remainder = multiply_add(biased - splat(_ROUNDER), splat(-np.log(2.0)), x)
    series = splat(0.0)
    for coefficient in _TAYLOR:
        series = multiply_add(series, remainder, splat(coefficient))
    return if_greater(splat(-708.0), x, splat(0.0), series * _as_exponent(biased))
