"""Makes an embedder of items from anything that embeds text."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from dcli import Columns, Floats, Items
from dcli.arrays import unit_length
from dcli_text.views import cell_texts, texts, views

TEXT_VERSION = 3
"""Raised whenever an item's text changes, so that vectors cached under a fingerprint lapse."""


class TextEncoder(Protocol):
    def encode(self, texts: list[str]) -> Floats:
        """Return a vector a text, with zeros for the empty text."""


@dataclass(frozen=True)
class ViewEncoder:
    """Gives an item the mean of its views' unit vectors, at unit length. A blank item gets zeros."""

    encoder: TextEncoder
    cells: bool = False
    """Whether a view's vector is the sum of its cells' vectors, not that of its whole text."""
    in_context: bool = False
    """Whether a column's header and values are also read as one text, which counts as much as both."""

    @property
    def fingerprint(self) -> str:
        """Identifies the model and settings. It is absent if the encoder has none, as one fitted to the input."""
        return f"{self.encoder.fingerprint}-{TEXT_VERSION}-{self.cells:d}{self.in_context:d}"  # type: ignore[attr-defined]

    def transform(self, items: Items) -> Floats:
        blocks = map(self._summed, cell_texts(items)) if self.cells else map(self.encoder.encode, views(items))
        total = np.mean([unit_length(block) for block in blocks], axis=0)
        if self.in_context and isinstance(items, Columns) and items.evidence == "both":
            total += unit_length(self.encoder.encode(texts(items)))
        return unit_length(total)

    def _summed(self, view: list[list[str]]) -> Floats:
        distinct = {cell: i for i, cell in enumerate(dict.fromkeys(cell for cells in view for cell in cells))}
        vectors = self.encoder.encode(list(distinct))
        return np.stack([vectors[[distinct[cell] for cell in cells]].sum(axis=0) for cells in view])
