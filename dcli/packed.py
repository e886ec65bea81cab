"""Long columns of cells, held as Arrow text. A Python string a cell takes five times the memory, and time to match."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain
from typing import Any, overload

LONG = 8192
"""Fewer cells than this are not worth packing."""


class Packed(Sequence[str]):
    """Cells that read like a list of strings. ``array`` is a chunked Arrow array of ``large_string``, without nulls.

    Slices and loops unpack only what they reach. The first use of an index unpacks all, and keeps them.
    """

    def __init__(self, *arrays: Any) -> None:
        """Put Arrow arrays of text or whole numbers end to end. A null becomes a blank."""
        import pyarrow as pa

        chunks = [chunk.cast("large_string") for array in arrays for chunk in getattr(array, "chunks", [array])]
        array = pa.chunked_array(chunks, pa.large_string())
        self.array = array.fill_null(scalar("")) if array.null_count else array

    @classmethod
    def of(cls, cells: Sequence[str], errors: str = "strict") -> Packed:
        """Pack any cells. ``errors`` is for half of a surrogate pair, which JSON can spell and UTF-8 cannot."""
        if isinstance(cells, cls):
            return cells
        import numpy as np

        text = "".join(cells)
        lengths = map(len, cells if text.isascii() else (cell.encode(errors=errors) for cell in cells))
        ends = np.fromiter(chain([0], lengths), np.int64, len(cells) + 1).cumsum()
        return cls(_array("large_string", len(cells), ends, text.encode(errors=errors)))

    @classmethod
    def spelling(cls, numbers: Any) -> Packed:
        """Spell a NumPy array of numbers as `str` would."""
        import numpy as np

        if numbers.dtype.kind == "i":
            return cls(_array("int64", len(numbers), np.ascontiguousarray(numbers, np.int64)))
        coded = _array("float64", len(numbers), np.ascontiguousarray(numbers, np.float64)).dictionary_encode()
        return cls(cls.of(list(map(str, coded.dictionary.to_pylist()))).array.take(coded.indices))

    def buffers(self) -> tuple[memoryview, memoryview]:
        """Return the UTF-8 of the cells end to end, and offsets that are as far apart as the cells are long."""
        whole = _whole(self.array)
        _, offsets, data = whole.buffers()
        bounds = memoryview(offsets[8 * whole.offset :][: 8 * len(self) + 8]).cast("q")
        return memoryview(data[bounds[0] : bounds[-1]]), bounds

    @cached_property
    def _cells(self) -> list[str]:
        return list(self)

    def __len__(self) -> int:
        return len(self.array)

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(self.array[start : start + LONG].to_pylist() for start in range(0, len(self), LONG))

    @overload
    def __getitem__(self, place: int) -> str: ...
    @overload
    def __getitem__(self, place: slice) -> Sequence[str]: ...
    def __getitem__(self, place: int | slice) -> str | Sequence[str]:
        if isinstance(place, slice) and place.step is None:
            return Packed(self.array[place])
        return self._cells[place]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list | Packed) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"Packed({len(self):,} cells)"


def _array(kind: str, length: int, *buffers: Any) -> Any:
    """Wrap buffers as an array. `pyarrow.array` and `pyarrow.scalar` would first import pandas, if it is there."""
    import pyarrow as pa

    return pa.Array.from_buffers(pa.type_for_alias(kind), length, [None, *map(pa.py_buffer, buffers)])


def _whole(array: Any) -> Any:
    """Return the chunks as one array. Arrow's own pool would keep the memory of that from all other uses."""
    import pyarrow as pa

    return array.chunk(0) if array.num_chunks == 1 else array.combine_chunks(pa.system_memory_pool())


def scalar(text: str) -> Any:
    """Return a text as an argument for Arrow's functions."""
    return Packed.of([text]).array[0]


def joined(pieces: Sequence[Sequence[str]]) -> Sequence[str]:
    """Put cells end to end: packed if some are, or else as a new list."""
    if any(isinstance(piece, Packed) for piece in pieces):
        with suppress(UnicodeEncodeError):
            return Packed(*(Packed.of(piece).array for piece in pieces))
    cells: list[str] = []
    for piece in pieces:
        cells += piece
    return cells


def picked(cells: Sequence[str], positions: Sequence[int]) -> Sequence[str]:
    """Return the cells at these positions."""
    if not isinstance(cells, Packed):
        return list(map(cells.__getitem__, positions))
    import numpy as np

    cells.array = Packed(_whole(cells.array)).array  # Once, or Arrow might do so for each call.
    places = np.array(positions, np.int64)
    places[places < 0] += len(cells)
    return packed_if_long(cells.array.take(_array("int64", len(places), places)))


def packed_if_long(array: Any) -> Sequence[str]:
    """Return an Arrow array of text or whole numbers as cells."""
    cells = Packed(array)
    return cells if len(cells) >= LONG else list(cells)
