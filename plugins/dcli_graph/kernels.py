"""Compiled loops, and the threads that run them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeAlias, TypeVar, cast

import numba
from numpy.typing import NDArray

from dcli import Context

Array: TypeAlias = NDArray[Any]
F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")


def kernel(function: F) -> F:
    """Compile a function on first use, cached on disk. It releases the GIL, and divides as NumPy does."""
    return cast(F, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def vector_kernel(function: F) -> F:
    """Like `kernel`, but free to reorder sums so that they use SIMD."""
    return cast(F, numba.njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})(function))


def in_chunks(work: Callable[[int, int], T], count: int, size: int, context: Context, description: str) -> Iterator[T]:
    """Yield ``work(start, stop)`` for each chunk of ``range(count)`` in order, computed on the run's threads."""
    starts = range(0, max(count, 1), size)
    pool = ThreadPoolExecutor(context.jobs)
    try:
        results = pool.map(lambda start: work(start, min(start + size, count)), starts)
        yield from context.progress(results, description, len(starts)) if len(starts) > 1 else results
    finally:
        pool.shutdown(cancel_futures=True)
