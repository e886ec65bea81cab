"""Spells rows as the writer does, from columns that Arrow holds, without unpacking them."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

import pyarrow as pa
import pyarrow.compute as pc

from dcli.packed import Packed, scalar

_join = pc.binary_join_element_wise
_NOTHING = scalar("")


def _quoted(cells: Sequence[str], marks: str, always: bool) -> pa.ChunkedArray:
    packed = Packed.of(cells, "backslashreplace")
    array, text = packed.array, bytes(packed.buffers()[0])
    if not always and not any(mark in text for mark in marks.encode()):
        return array
    inner = pc.replace_substring(array, '"', '""') if b'"' in text else array
    needs = pc.match_substring_regex(array, "" if always else f"[{re.escape(marks)}]")
    return pc.if_else(needs, _join(_NOTHING, inner, _NOTHING, scalar('"')), array)


def _lines(columns: Sequence[Sequence[str]], delimiter: str, quote_all: bool) -> memoryview:
    *first, last = (_quoted(cells, delimiter + '"\r\n', quote_all) for cells in columns)
    return Packed(_join(*first, _join(last, _NOTHING, scalar("\n")), scalar(delimiter))).buffers()[0]


def encoded(batches: Iterable[Sequence[Sequence[str]]], delimiter: str, quote_all: bool) -> Iterator[memoryview]:
    """Yield the lines of each batch of columns. A few are made ahead, on threads."""
    ahead, threads = deque[Future[memoryview]](), min(pa.cpu_count(), 4)
    with ThreadPoolExecutor(threads) as pool:
        for columns in batches:
            ahead.append(pool.submit(_lines, columns, delimiter, quote_all))
            if len(ahead) > threads:
                yield ahead.popleft().result()
        yield from (lines.result() for lines in ahead)
