"""Keeps rows on the workers of a Dask cluster, and runs the steps' own functions there.

with dcli.loaded("parts/", scheduler="tcp://10.0.0.5:8786", id="id") as rows:
    dcli.embed_to("rows.npy", rows, "sbert")
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import TYPE_CHECKING

from dcli import Context, UsageError

if TYPE_CHECKING:
    from dcli import Inputs, ReadOptions, Rows


@contextmanager
def loaded(inputs: Inputs, address: str, reading: ReadOptions) -> Iterator[Rows]:
    """Have the workers read the files, and yield their rows. The workers forget them when the block ends."""
    if find_spec("distributed") is None:
        raise UsageError(
            "--scheduler needs Dask, which is not installed", hint="in dcli's checkout, run pip install '.[dask]'"
        )
    from dcli_dask.cluster import connected
    from dcli_dask.parts import files
    from dcli_dask.rows import read_rows

    sources = files(inputs, reading)
    with connected(address, Context(quiet=not reading.get("notes", True))) as cluster:
        yield read_rows(cluster, sources, reading)
