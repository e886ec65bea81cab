"""Chooses the device that ``--device`` names, importing torch only where there may be a GPU."""

from __future__ import annotations

import os
import re
import sys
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
    import ctypes
    import platform

    if sys.platform == "darwin":
        return platform.machine() == "arm64"
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return os.path.exists("/dev/kfd")  # ROCm, which torch also calls cuda.
    return True
