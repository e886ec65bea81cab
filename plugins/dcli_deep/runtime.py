"""Where and how networks run: the device, the seed, the threads and the fastest arithmetic."""

from __future__ import annotations

import ctypes
import os
import platform
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from dcli import Context, DcliError, UsageError

if TYPE_CHECKING:
    import torch


def choose_device(name: str) -> torch.device:
    """Return the device that ``--device`` names. ``auto`` prefers CUDA, then MPS, then the CPU."""
    if not re.fullmatch(r"auto|cpu|mps|cuda(:(0|[1-9][0-9]*))?", name):
        raise UsageError(f"there is no device {name!r}", hint="use auto, cpu, cuda, cuda:N or mps")
    import torch

    cards = [f"cuda:{number}" for number in range(torch.cuda.device_count() if torch.cuda.is_available() else 0)]
    present = ["cuda"] * bool(cards) + cards + ["mps"] * torch.backends.mps.is_available() + ["cpu"]
    if name != "auto" and name not in present:
        raise DcliError(f"the device {name!r} is not available", hint=f"use --device {' or '.join(present)}")
    return torch.device(present[0] if name == "auto" else name)


def on_cpu(context: Context) -> bool:
    """Say whether the device is the CPU, asking torch only on a machine that may have a GPU."""
    if context.device == "cpu" or (context.device == "auto" and not _has_gpu_driver()):
        return True
    return choose_device(context.device).type == "cpu"


def _has_gpu_driver() -> bool:
    if sys.platform == "darwin":
        return platform.machine() == "arm64"
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return os.path.exists("/dev/kfd")  # ROCm, which torch also calls cuda.
    return True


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
