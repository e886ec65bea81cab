"""Where and how networks run: the device, the seed, the threads and the fastest arithmetic."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from dcli import Context
from dcli_device import choose_device

if TYPE_CHECKING:
    import torch


@contextmanager
def running(context: Context) -> Iterator[torch.device]:
    """Seed torch, size its thread pool and yield the device. The caller's own settings come back afterwards."""
    device = choose_device(context.device)
    import torch

    threads, precision = torch.get_num_threads(), torch.get_float32_matmul_precision()
    cards = range(torch.cuda.device_count()) if device.type == "cuda" else ()
    with torch.random.fork_rng(cards), torch.enable_grad():
        (torch if device.type != "cpu" else torch.default_generator).manual_seed(context.seed)
        torch.set_num_threads(context.jobs)
        if device.type == "cpu":  # Sends float32 products to oneDNN, which is twice as fast as MKL on AMD.
            torch.set_float32_matmul_precision("medium")
        try:
            yield device
        finally:
            torch.set_num_threads(threads)
            torch.set_float32_matmul_precision(precision)


def fast_products(device: torch.device, wanted: bool = True) -> torch.autocast:
    """Return a context in which layers multiply in bfloat16, on a CPU that has instructions for it."""
    import torch

    return torch.autocast("cpu", torch.bfloat16, wanted and device.type == "cpu" and _has_bfloat16())


def _has_bfloat16() -> bool:
    import torch

    return torch.backends.mkldnn.is_available() and torch.cpu._is_avx512_bf16_supported()  # type: ignore[no-untyped-call]
