"""Keeps vectors on disk by content, model and settings, so that a run computes only those that are new."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from zlib import crc32

import numpy as np

from dcli import registry
from dcli.arrays import encoded
from dcli.context import Context
from dcli.data import Floats
from dcli.errors import InputError
from dcli.items import Items, Rows
from dcli.options import settings
from dcli.protocols import Embedder, Encoder

FILE = "vectors-1.sqlite"
STEP = 512
"""Vectors computed between two commits, which is the most that a killed run loses."""
_PATIENCE = 600
"""Seconds to wait while another run commits."""


class Cache:
    """A SQLite file that any number of runs may share. ``found`` and ``made`` count this run's vectors."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.path, self.found, self.made = Path(folder, FILE), 0, 0
        try:
            self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch(0o600)
        except OSError as error:
            raise InputError(f"{folder} cannot hold a cache: {error.strerror}", hint="give --cache a folder") from None
        with self._transaction() as database:
            database.execute("PRAGMA page_size = 16384")
            database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, crc INTEGER, vector BLOB)")

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            database = sqlite3.connect(self.path, _PATIENCE, isolation_level="IMMEDIATE")
            try:
                with database:
                    yield database
            finally:
                database.close()
        except sqlite3.Error as error:
            hint = "check the disk, or delete the file to start afresh"
            raise InputError(f"the cache {self.path} cannot be used: {error}", hint=hint) from None

    def get(self, keys: list[bytes]) -> dict[bytes, Floats]:
        """Return the vectors that are kept under any of ``keys``. A damaged one counts as missing."""
        found = {}
        with self._transaction() as database:
            for some in (keys[start : start + STEP] for start in range(0, len(keys), STEP)):
                query = f"SELECT key, crc, vector FROM vectors WHERE key IN ({','.join('?' * len(some))})"
                for key, crc, vector in database.execute(query, some).fetchall():
                    if isinstance(vector, bytes) and crc32(vector) == crc:
                        found[key] = np.frombuffer(vector, "<f4")
        self.found += len(found)
        return found

    def put(self, vectors: dict[bytes, Floats]) -> None:
        packed = ((key, vector.astype("<f4").tobytes()) for key, vector in vectors.items())
        rows = [(key, crc32(vector), vector) for key, vector in packed]
        with self._transaction() as database:
            database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)
        self.made += len(rows)


def digests(items: Items) -> list[bytes]:
    """Return 16 bytes an item that stand for its content. Items on a cluster have had theirs made there."""
    if hasattr(items, "digests"):
        return list(items.digests())
    return [blake2b(content, digest_size=16).digest() for content in encoded(items.contents())]


@dataclass(frozen=True)
class _Cached:
    encoder: Encoder
    cache: Cache
    scope: bytes
    """Stands for all that a vector depends on besides its item."""

    def transform(self, items: Items) -> Floats:
        keys = [blake2b(digest, digest_size=16, key=self.scope).digest() for digest in digests(items)]
        step: int = getattr(items, "batch", STEP)
        vectors: dict[bytes, Floats] = {}
        for start in range(0, len(keys), step):
            places = {key: start + i for i, key in enumerate(keys[start : start + step]) if key not in vectors}
            vectors |= self.cache.get(list(places))
            if missing := {key: place for key, place in places.items() if key not in vectors}:
                made = dict(zip(missing, self.encoder.transform(items.take(list(missing.values()))), strict=True))
                self.cache.put(made)
                vectors |= made
        return np.stack([vectors[key] for key in keys])

    def __getattr__(self, name: str) -> object:
        return getattr(self.encoder, name)


def cached(encoder: Encoder, embedder: Embedder, items: Items, cache: Cache, context: Context) -> Encoder:
    """Put the cache before an encoder, if its ``fingerprint`` says that a vector depends on its item alone."""
    name = registry.name_of(embedder)
    if (fingerprint := getattr(encoder, "fingerprint", None)) is None:
        context.note(f"{name} is fitted to the whole input, so its vectors are not cached")
        return encoder
    options = [(setting.name, getattr(embedder, setting.name)) for setting in settings(embedder.__class__)]
    headers = list(items.fields) if isinstance(items, Rows) else None
    scope = ascii((name, options, fingerprint, items.unit, items.evidence, headers))
    return _Cached(encoder, cache, blake2b(scope.encode()).digest())
