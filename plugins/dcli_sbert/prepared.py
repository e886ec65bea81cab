"""The cache of prepared models. An entry is named by the model's content, and is whole or absent."""

from __future__ import annotations

import os
import shutil
from contextlib import suppress
from pathlib import Path

from dcli import Context
from dcli_models.digest import digest
from dcli_sbert.files import Model
from dcli_sbert.runtime import NETWORK, OnnxRunner

_FORMAT = 1
_CHECKSUM = "checksum"


def cache_home() -> Path:
    """Return the folder of prepared models."""
    if chosen := os.environ.get("DCLI_CACHE_DIR"):
        return Path(chosen, "sbert")
    from platformdirs import user_cache_path

    return user_cache_path("dcli", appauthor=False) / "sbert"


def _checksum(entry: Path) -> bytes:
    return digest(sorted(path for path in entry.iterdir() if path.name != _CHECKSUM)).encode()


def _intact(entry: Path) -> bool:
    with suppress(OSError):
        return (entry / _CHECKSUM).read_bytes() == _checksum(entry)
    return False


def _prepare(model: Model, entry: Path, context: Context) -> None:
    from filelock import FileLock

    entry.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(entry.with_suffix(".lock")):
        if _intact(entry):  # Another run prepared it while this one waited.
            return
        draft = entry.with_suffix(".part")
        try:
            for stale in (entry, draft):
                shutil.rmtree(stale, ignore_errors=True)
            draft.mkdir()
            for _ in context.progress([model], "Preparing the model (once)"):
                from dcli_sbert.export import export

                if not export(model, draft, context):  # An entry with no network records that there is none.
                    for path in draft.iterdir():
                        path.unlink()
            (draft / _CHECKSUM).write_bytes(_checksum(draft))
            draft.rename(entry)
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def load_prepared(model: Model, content: str, context: Context) -> OnnxRunner | None:
    """Return the prepared model, preparing it if it is absent or damaged; None if it cannot be prepared."""
    entry = cache_home() / f"{content}-{_FORMAT}"
    if not _intact(entry):
        try:
            _prepare(model, entry, context)
        except OSError as error:
            context.note(f"Cannot keep a prepared model in {entry.parent} ({error.strerror}); set DCLI_CACHE_DIR.")
            return None
    return OnnxRunner(entry, context) if (entry / NETWORK).exists() else None
