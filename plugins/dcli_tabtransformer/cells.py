"""Cells as hashed features, so that one network reads any table."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from zlib import crc32

import numpy as np
import torch
from torch import Tensor

from dcli.arrays import unit_length
from dcli_tabular.training import Batches
from dcli_text.records import DECIMAL, Record
from dcli_text.tfidf import Tfidf

FEATURES = 256
SLOTS = 8
"""Places for a record's numbers. A header's hash picks the place."""


def _number(value: str) -> float | None:
    """Return a measurement on a signed log scale."""
    return math.asinh(float(value)) if DECIMAL.fullmatch(value) else None


def _category(value: str) -> str:
    """Return what attention sees of a value: of a number, only that it is one."""
    return "#.#" if DECIMAL.fullmatch(value) else value


class CellReader:
    def __init__(self, found: Sequence[Record], seed: int) -> None:
        cells = [cell for record in found for cell in record]
        self.headers = Tfidf.fit(sorted({header for header, _ in cells}), 3, FEATURES, seed)
        self.values = Tfidf.fit(sorted({_category(value) for _, value in cells}), 3, FEATURES, seed)
        numbers = defaultdict(list)
        for header, value in cells:
            if (number := _number(value)) is not None:
                numbers[header].append(number)
        self.scales = {header: (np.mean(seen), np.std(seen) or 1.0) for header, seen in numbers.items()}

    def __call__(self, found: Sequence[Record]) -> Batches:
        """A batch is: its distinct headers and values, each cell's place among both, the real cells, the numbers."""
        headers: dict[str, int] = {}
        values: dict[str, int] = {}
        cells = np.full((2, len(found), max(map(len, found))), -1)
        numbers = np.zeros((len(found), SLOTS), np.float32)
        for row, record in enumerate(found):
            # A record of numbers alone keeps its cells, or it would have no header to be known by.
            for place, (header, value) in enumerate([cell for cell in record if _number(cell[1]) is None] or record):
                cells[0, row, place] = headers.setdefault(header, len(headers))
                cells[1, row, place] = values.setdefault(_category(value), len(values))
            for header, value in record:
                if header in self.scales and (number := _number(value)) is not None:
                    mean, spread = self.scales[header]
                    numbers[row, crc32(header.encode()) % SLOTS] += (number - mean) / spread
        header_table = torch.from_numpy(unit_length(self.headers.encode(list(headers))))
        value_table = torch.from_numpy(unit_length(self.values.encode(list(values))))

        def batch(positions: Tensor) -> tuple[Tensor, ...]:
            own = torch.from_numpy(cells)[:, positions]
            real = own[0] >= 0
            (header_ids, header_of), (value_ids, value_of) = (part[real].unique(return_inverse=True) for part in own)
            real = real[:, : int(real.sum(1).max())]
            scaled = torch.from_numpy(numbers)[positions].clamp(-3, 3)
            return header_table[header_ids], value_table[value_ids], header_of, value_of, real, scaled

        return batch
