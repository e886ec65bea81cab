"""Compiled loops, and the threads that run them."""

from __future__ import annotations

import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from importlib import import_module
from typing import Any, TypeAlias, TypeVar, cast

import numba
from llvmlite import ir
from numba.extending import intrinsic
from numpy.typing import NDArray

from dcli import Context

# Numba imports this before it runs any kernel, and would import SciPy's linear algebra just to learn that it is
# there. That is a fifth of a small run. Only numba's np.correlate asks for the answer.
if "scipy.linalg.cython_blas" not in sys.modules:
    sys.modules["scipy.linalg.cython_blas"] = cast(Any, None)
    try:
        import_module("numba.np.arraymath")
    finally:
        del sys.modules["scipy.linalg.cython_blas"]

Array: TypeAlias = NDArray[Any]
Record: TypeAlias = Any
"""One element of a structured array, whose fields compiled code reads as attributes."""
F = TypeVar("F", bound=Callable[..., Any])
S = TypeVar("S")
T = TypeVar("T")


def kernel(function: F) -> F:
    """Compile a function on first use, cached on disk. It releases the GIL, and divides as NumPy does."""
    return cast(F, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def inner_kernel(function: F) -> F:
    """Like `kernel`, for an inner loop that allocates nothing. It is spared counting references to its arrays."""
    return cast(F, numba.njit(cache=True, nogil=True, error_model="numpy", _nrt=False, forceinline=True)(function))


def vector_kernel(function: F) -> F:
    """Like `kernel`, but free to reorder sums so that they use SIMD."""
    return cast(F, numba.njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})(function))


def _prefetch(_typing: Any, array: Any, place: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        element = builder.gep(data, [context.cast(builder, arguments[1], place, numba.intp)])
        byte, word = ir.IntType(8).as_pointer(), ir.IntType(32)
        hint = builder.module.declare_intrinsic(
            "llvm.prefetch", [byte], ir.FunctionType(ir.VoidType(), [byte, *[word] * 3])
        )
        size = numba.np.numpy_support.as_dtype(array.dtype).itemsize
        for offset in (0, size - 1) if size > 8 else (0,):  # A record may lie across two cache lines.
            address = builder.gep(builder.bitcast(element, byte), [word(offset)])
            builder.call(hint, [address, word(0), word(3), word(1)])  # To read, soon, as data.

    return numba.void(array, place), generate


prefetch = cast(Callable[[Array, Any], None], intrinsic(_prefetch))
"""In a kernel, asks the CPU to fetch an array's element, by its flat place. It is harmless even out of bounds."""


def in_threads(work: Callable[[S], T], tasks: Iterable[S], context: Context) -> Generator[T, None, None]:
    """Yield ``work(task)`` for each task in order, computed on the run's threads."""
    pool = ThreadPoolExecutor(context.jobs)
    try:
        yield from pool.map(work, tasks)
    finally:
        pool.shutdown(cancel_futures=True)


def in_chunks(work: Callable[[int, int], T], count: int, size: int, context: Context, description: str) -> Iterator[T]:
    """Yield ``work(start, stop)`` for each chunk of ``range(count)`` in order, computed on the run's threads."""
    starts = range(0, max(count, 1), size)
    with closing(in_threads(lambda start: work(start, min(start + size, count)), starts, context)) as results:
        yield from context.progress(results, description, len(starts)) if len(starts) > 1 else results
