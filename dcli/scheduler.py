"""Opens the input of a step, on this machine or on a cluster whose workers read it themselves."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import entry_points
from typing import Unpack

from dcli.items import Items
from dcli.loading import load
from dcli.reading import ReadOptions
from dcli.sources import Inputs


@contextmanager
def loaded(inputs: Inputs | Items, scheduler: str | None = None, **reading: Unpack[ReadOptions]) -> Iterator[Items]:
    """Like `dcli.load`. Given a Dask scheduler's address, the rows stay on its workers until the block ends."""
    if scheduler is None:
        yield load(inputs, **reading)
    else:
        on_cluster = entry_points(group="dcli.schedulers")["dask"].load()
        with on_cluster(inputs, scheduler, reading) as rows:
            yield rows
