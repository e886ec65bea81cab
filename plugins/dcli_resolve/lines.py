"""Many short texts in one buffer, so that work on millions of them is compiled and runs on several threads."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dcli.packed import Packed
from dcli_graph.kernels import Array, inner_kernel, prefetch

MIX = np.uint64(0xBF58476D1CE4E5B9)
"""An odd number, a product with which spreads any bit over all higher ones."""
_AHEAD = 24


@inner_kernel
def decoded(data: Array, at: int) -> tuple[int, int]:
    """Return the character that starts at a place in UTF-8, and the place after it."""
    code = np.int64(data[np.uint64(at)])
    if code < 128:
        return int(code), at + 1
    more = 1 + (code >= 0xE0) + (code >= 0xF0)
    code &= 63 >> more
    for i in range(more):
        code = code << 6 | data[at + 1 + i] & 63
    return int(code), int(at + 1 + more)


@inner_kernel
def _hash(data: Array, bounds: Array, hashes: Array) -> None:
    for line in range(len(hashes)):
        total = np.uint64(0)
        for byte in data[bounds[line] : bounds[line + 1] - 1]:
            total = (total + np.uint64(byte + 1)) * MIX
            total ^= total >> np.uint64(29)
        hashes[line] = total


@inner_kernel
def _gather(data: Array, starts: Array, bounds: Array, out: Array) -> None:
    for line in range(len(starts)):
        prefetch(data, starts[min(line + _AHEAD, len(starts) - 1)])
        source, target = data[starts[line] :], out[bounds[line] : bounds[line + 1]]
        for at in range(len(target)):
            target[at] = source[at]


@inner_kernel
def _end_lines(data: Array, bounds: Array, out: Array) -> None:
    """Copy texts that have no line feeds between them."""
    for line in range(len(bounds) - 1):
        source, target = data[bounds[line] - line :], out[bounds[line] : bounds[line + 1]]
        for at in range(len(target) - 1):
            target[at] = 32 if source[at] == 10 else source[at]
        target[-1] = 10


@inner_kernel
def _number(keys: Array, bits: int, table: Array, seen: Array, first: Array, numbers: Array) -> int:
    count, shift = 0, np.uint64(64 - bits)
    for at, key in enumerate(keys):
        prefetch(table, keys[min(at + _AHEAD, len(keys) - 1)] * MIX >> shift)
        prefetch(seen, table[keys[min(at + _AHEAD // 2, len(keys) - 1)] * MIX >> shift] - 1)
        slot = np.int64(key * MIX >> shift)
        while table[slot] and seen[table[slot] - 1] != key:
            slot = (slot + 1) & (len(table) - 1)
        if not table[slot]:
            if 3 * count > 2 * len(table):
                return -1
            first[count], seen[count] = at, key
            count += 1
            table[slot] = count
        numbers[at] = table[slot] - 1
    return count


def numbered(keys: Array, repeats: int = 1) -> tuple[Array, Array]:
    """Number whole keys in order of first appearance. Return where each first stands, and every key's number.

    ``repeats`` guesses how often a key stands, at the least. A good guess makes for a small, quick table.
    """
    bits = (3 * len(keys) // (2 * repeats) + 3).bit_length()
    first, numbers = np.empty(len(keys), np.int64), np.empty(len(keys), np.int32)
    keys = keys.astype(np.uint64, copy=False)
    count = _number(keys, bits, np.zeros(2**bits, np.int32), np.empty_like(keys), first, numbers)
    return numbered(keys) if count < 0 else (first[:count], numbers)


@dataclass(frozen=True)
class Lines:
    """Texts as UTF-8, each ended by a line feed. ``bounds`` has where each starts, and where the last one ends."""

    data: Array
    bounds: Array

    @classmethod
    def of(cls, texts: Sequence[str]) -> Lines:
        """Line feeds within a text become spaces."""
        if isinstance(texts, Packed):
            data, offsets = texts.buffers()
            bounds = np.asarray(offsets) + np.arange(-offsets[0], len(offsets) - offsets[0])
            lines = cls(np.empty(bounds[-1], np.uint8), bounds)
            _end_lines(np.frombuffer(data.toreadonly(), np.uint8), bounds, lines.data)
            return lines
        encoded = np.frombuffer(bytearray("\n".join([*texts, ""]), "utf-8", "surrogatepass"), np.uint8)
        lines = cls(encoded, np.append(0, np.flatnonzero(encoded == 10) + 1))
        return lines if len(lines) == len(texts) else cls.of([text.replace("\n", " ") for text in texts])

    @classmethod
    def joined(cls, parts: Sequence[Lines]) -> Lines:
        lengths = np.concatenate([[0], *(np.diff(part.bounds) for part in parts)])
        return cls(np.concatenate([part.data for part in parts]), np.cumsum(lengths))

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __str__(self) -> str:
        return str(self.data.data, "utf-8", "surrogatepass")

    def __iter__(self) -> Iterator[str]:
        return iter(str(self).split("\n")[:-1])

    @cached_property
    def hashes(self) -> Array:
        """Each text as 64 bits, by which it is known. Those of the empty text are 0."""
        hashes = np.empty(len(self), np.uint64)
        _hash(self.data, self.bounds, hashes)
        return hashes

    def take(self, places: Array) -> Lines:
        starts = self.bounds[places]
        bounds = np.append(0, np.cumsum(self.bounds[places + 1] - starts))
        data = np.empty(bounds[-1], np.uint8)
        _gather(self.data, starts, bounds, data)
        return Lines(data, bounds)

    def replace(self, places: Array, texts: Sequence[str]) -> Lines:
        if not len(places):
            return self
        order = np.arange(len(self))
        order[places] = len(self) + np.arange(len(places))
        return Lines.joined([self, Lines.of(texts)]).take(order)

    def distinct(self) -> tuple[Lines, Array]:
        """Return each text once, in order of first appearance, and every text's place among those."""
        first, places = numbered(self.hashes)
        return self.take(first), places

    def sorted(self) -> tuple[Lines, Array]:
        """Like `distinct`, in an order that content alone sets. The empty text is first, even if there is none."""
        first, numbers = numbered(np.append(np.uint64(0), self.hashes))
        order, places = np.argsort(self.hashes[first[1:] - 1]) + 1, np.zeros(len(first), np.int32)
        places[order] = np.arange(1, len(first))
        return Lines.joined([Lines.of([""]), self.take(first[order] - 1)]), places[numbers[1:]]
