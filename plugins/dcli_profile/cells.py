"""What a column's cells say: its type and its statistics."""

from __future__ import annotations

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Literal

import numpy as np

from dcli_units import quantities
from dcli_values import dates, is_blank, numbers

Kind = Literal["numerical", "date", "categorical"]
PERCENTILES = (5, 25, 50, 75, 95)
_PARSED = 0.8


def log_bin(number: float) -> int:
    """Return the natural logarithm to the nearest whole number, extended to zero and below."""
    return int(math.copysign(round(math.log1p(abs(number))), number))


class Cells:
    """The cells of a column that are not blank."""

    def __init__(self, values: Iterable[str]) -> None:
        self.counts = Counter({cell: n for cell, n in Counter(values).items() if not is_blank(cell)})
        self.total = self.counts.total()

    @cached_property
    def _numbers(self) -> dict[str, float]:
        read = ((cell, numbers.value(quantity.number)) for cell, quantity in quantities(self.counts).items())
        return {cell: number for cell, number in read if number is not None}

    def _mostly(self, cells: Iterable[str]) -> bool:
        return self.total > 0 and sum(self.counts[cell] for cell in cells) >= _PARSED * self.total

    @cached_property
    def kind(self) -> Kind:
        if self._mostly(self._numbers):
            return "numerical"
        spelt = dates.spellings(cell.strip() for cell in self.counts)
        return "date" if self._mostly(cell for cell in self.counts if cell.strip() in spelt) else "categorical"

    def type(self, min_values: int) -> str:
        """Return one of PROCLAIM's five types. ``unique`` is its word for constant."""
        return "rare" if self.total < min_values else "unique" if len(self.counts) == 1 else self.kind

    def frequent(self, top: int) -> list[str]:
        return heapq.nsmallest(top, self.counts, key=lambda cell: (-self.counts[cell], cell))

    def percentiles(self) -> list[float]:
        values = np.repeat(list(self._numbers.values()), [self.counts[cell] for cell in self._numbers])
        # Halves, so that the gap between two huge numbers does not overflow.
        return [2 * float(half) for half in np.percentile(values / 2, PERCENTILES)]

    def statistics(self, top: int) -> Sequence[str]:
        """Return the features of the statistics block: binned percentiles and count, or frequent values."""
        if self.kind == "numerical":
            figures = zip((*PERCENTILES, "count"), (*self.percentiles(), self.total), strict=True)
            return [f"{name}:{log_bin(figure)}" for name, figure in figures]
        return [f"={cell.strip().casefold()}" for cell in self.frequent(top)] if self.kind == "categorical" else []
