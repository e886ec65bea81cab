"""gzip and zstd, known by their first bytes on the way in and by their extensions on the way out."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any, BinaryIO, cast

from dcli import limits
from dcli.errors import InputError

MAGIC = {b"\x1f\x8b": ".gz", b"\x28\xb5\x2f\xfd": ".zst"}


def split(name: str) -> tuple[str, str, str]:
    """Take a file's name apart: ``a.CSV.gz`` is ``a``, ``.csv`` and ``.gz``."""
    path = Path(name)
    packing = path.suffix.lower() if path.suffix.lower() in MAGIC.values() else ""
    plain = Path(path.stem) if packing else path
    return plain.stem, plain.suffix.lower(), packing


def _zstd() -> Any:
    from importlib import import_module

    return import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")


def reader(file: Path | BinaryIO, packing: str) -> BinaryIO:
    """Return a seekable stream of a packed file's content."""
    import gzip

    return cast(BinaryIO, gzip.open(file) if packing == ".gz" else _zstd().open(file))


def writer(stream: BinaryIO, packing: str) -> BinaryIO:
    """Return a stream that packs into ``stream``, to the same bytes on every run."""
    import gzip

    if packing == ".gz":
        return cast(BinaryIO, gzip.GzipFile("", "wb", 6, stream, mtime=0))
    zstd = _zstd()
    return cast(BinaryIO, zstd.open(stream, "wb", options={zstd.CompressionParameter.checksum_flag: 1}))


def measure(stored: BinaryIO, packing: str, label: str) -> int:
    """Count the bytes that a packed file holds, keeping none, and refuse it if it is damaged or far too large."""
    total = 0
    try:
        with reader(stored, packing) as stream:
            while block := stream.read(2**20):
                total += len(block)
                limits.check_growth(total, stored.tell(), label)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # Each codec has errors of its own.
        raise InputError(f"{label} is cut short or damaged: {error}", hint="fetch or make it again") from None
    return total
