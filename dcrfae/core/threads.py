"""Runs a compiled kernel on as many threads as PyTorch is set to use.

Such a kernel takes a `Thread` as its last argument, and begins:

    if forked(thread):
        return
    first, step, _ = thread

It then does every step-th piece of the work. This calls into numba's private thread pool, so
pyproject.toml bounds numba's version. The benchmark `threads` shows what the public ways cost:
`prange` nearly doubles the time to compile, and a `ThreadPoolExecutor` slows a short call by half.
"""

import multiprocessing
import os
import sys
import threading
from contextlib import nullcontext
from functools import cache, partial
from typing import Any

import numba
import torch
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from dcrfae.core.locks import ProcessLock

# Its number, how many there are, and the address of the pool that is still to start them, or 0.
Thread = tuple[int, int, int]


_pool_lock = ProcessLock()
_is_forked = threading.Event()


def available() -> int:
    """A forked child has one thread: numba would kill it for using the parent's pool."""
    if _is_forked.is_set():
        return 1
    return min(torch.get_num_threads(), int(numba.config.NUMBA_NUM_THREADS))


def launch(kernel: Any, *arguments: Any, most: int = sys.maxsize) -> None:
    """`most` is the number of pieces, if it may be 1."""
    threads = min(available(), most)
    if threads <= 1:
        kernel(*arguments, (0, 1, 0))
        return
    with _pool_lock.held():
        pool = _pool()
    # This one of numba's layers aborts the process if two Python threads use it at once.
    with _pool_lock.held() if numba.threading_layer() == "workqueue" else nullcontext():
        kernel(*arguments, (0, threads, pool))


@cache
def _pool() -> int:
    """Start numba's threads, and return the address of the C function that gives them work."""
    threads = torch.get_num_threads()
    start_method = multiprocessing.get_start_method(allow_none=True)
    numba.get_num_threads()  # starts them, and changes both of these settings
    torch.set_num_threads(threads)
    if start_method is None:
        multiprocessing.set_start_method(None, force=True)
    return int(binding.address_of_symbol("numba_parallel_for"))


if hasattr(os, "register_at_fork"):
    # OpenMP's threads do not survive a fork, and PyTorch would wait for them for ever.
    os.register_at_fork(after_in_child=partial(torch.set_num_threads, 1))
    os.register_at_fork(after_in_child=_is_forked.set)


_SIZE, _INT, _POINTER = cgutils.intp_t, cgutils.int32_t, cgutils.voidptr_t
_SIZES = _SIZE.as_pointer()
# The pool cuts up a loop as NumPy's ufuncs have it: (starts, counts, strides, data).
_LOOP = ir.FunctionType(ir.VoidType(), [_SIZES, _SIZES, _SIZES, _POINTER])
_POOL = ir.FunctionType(ir.VoidType(), [_LOOP.as_pointer(), *_LOOP.args, _SIZE, _SIZE, _INT])


@intrinsic
def forked(_: Any, thread: Any) -> Any:
    """Call this same kernel once on each thread of the pool, and say whether that was done."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        _, step, pool = cgutils.unpack_tuple(builder, arguments[0])
        has_pool, kernel = cgutils.is_not_null(builder, pool), builder.function
        with builder.if_then(has_pool):
            given = context.call_conv.get_arguments(kernel)[:-3]
            job = cgutils.make_anonymous_struct(builder, [cgutils.false_byte, *given, step])
            place = partial(cgutils.alloca_once_value, builder)
            data, loop = place(job), _loop_over(context, kernel, job.type)
            indices = place(_SIZE(0)), place(step), place(_SIZE(1))  # from 0, `step` of them, by 1
            builder.call(
                builder.inttoptr(pool, _POOL.as_pointer()),
                [
                    *(loop, *indices, builder.bitcast(data, _POINTER)),
                    *(_SIZE(0), _SIZE(1), builder.trunc(step, _INT)),
                ],
            )
            has_failed = builder.extract_value(builder.load(data), 0)
            with builder.if_then(cgutils.is_not_null(builder, has_failed)):
                context.call_conv.return_user_exc(builder, MemoryError)  # kernels raise no other
        return has_pool

    return types.boolean(thread), build


def _loop_over(context: Any, kernel: Any, job: Any) -> Any:
    """Build a `_LOOP` over threads.

    Its data is a `job`: a failure flag, the arguments, the step.
    """
    loop = ir.Function(kernel.module, _LOOP, f"{kernel.name}.threads")
    loop.linkage = "internal"
    builder = ir.IRBuilder(loop.append_basic_block())
    starts, counts, _, data = loop.args
    data = builder.bitcast(data, job.as_pointer())
    _, *given, step = cgutils.unpack_tuple(builder, builder.load(data), len(job))
    # numba's functions take a place for their result and one for an exception first.
    results = [cgutils.alloca_once(builder, argument.type.pointee) for argument in kernel.args[:2]]
    with cgutils.for_range(builder, builder.load(counts)) as each:
        first = builder.add(builder.load(starts), each.index)
        status = builder.call(kernel, [*results, *given, first, step, _SIZE(0)], attrs=["noinline"])
        with builder.if_then(builder.icmp_signed(">", status, _INT(0))):
            builder.store(cgutils.true_byte, cgutils.gep_inbounds(builder, data, 0, 0))
    builder.ret_void()
    return loop
