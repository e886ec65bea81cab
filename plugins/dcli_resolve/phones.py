"""Spells telephone numbers by their last nine digits, which no prefix or layout changes."""

from __future__ import annotations

import numpy as np

from dcli_graph.kernels import Array, inner_kernel
from dcli_resolve.lines import Lines

_FEWEST, _KEPT = 7, 9
_SPACE, _PLUS = b" +"
_MARKS = tuple(b" ().-")


@inner_kernel
def _shorten(data: Array, bounds: Array, out: Array, ends: Array) -> int:
    """Copy the texts, and return how many are digits and marks, perhaps after a plus, that end in a digit."""
    end = count = 0
    for line in range(len(ends)):
        text, digits, fits, closed = data[bounds[line] : bounds[line + 1] - 1], 0, True, False
        for byte in text:
            digit = 48 <= byte < 58
            fits &= digit or byte in _MARKS or (byte == _PLUS and digits == 0)
            out[end + digits], digits, closed = byte, digits + digit, closed if byte == _SPACE else digit
        if fits and closed and digits >= _FEWEST:
            text, count = out[end + max(digits - _KEPT, 0) : end + digits], count + 1
        for byte in text:
            out[end], end = byte, end + 1
        out[end], end = 10, end + 1
        ends[line] = end
    return count


def shortened(texts: Lines) -> tuple[Lines, int]:
    """Respell the texts that are telephone numbers, and count them."""
    out, bounds = np.empty_like(texts.data), np.zeros_like(texts.bounds)
    count = _shorten(texts.data, texts.bounds, out, bounds[1:])
    return Lines(out[: bounds[-1]], bounds), count
