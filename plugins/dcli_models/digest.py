"""Identifies a model by what its files hold."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from pathlib import Path

from xxhash import xxh3_128


def digest(files: Iterable[Path]) -> str:
    """Hash the names and the bytes of files, at the speed of reading them."""
    total = xxh3_128()
    for path in files:
        with path.open("rb") as stream:
            total.update(repr(path.name).encode() + hashlib.file_digest(stream, xxh3_128).digest())
    return total.hexdigest()
