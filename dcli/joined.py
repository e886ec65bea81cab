"""Several embedders side by side, as ``--with a+b`` or, with weights, ``--with a:2+b``."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from dcli import registry
from dcli.errors import UsageError

if TYPE_CHECKING:
    from dcli.context import Context
    from dcli.data import Floats
    from dcli.items import Items
    from dcli.protocols import Embedder, Encoder


@dataclass(frozen=True)
class Joined:
    """Joins unit vectors, so that the cosine of two items is the weighted mean of the parts' cosines."""

    parts: Sequence[Embedder]
    weights: Sequence[float]

    @property
    def plugin_name(self) -> str:
        return "+".join(registry.name_of(part) for part in self.parts)

    def fit(self, items: Items, context: Context) -> Encoder:
        from dcli.embedding import fit

        scales = [math.sqrt(weight / sum(self.weights)) for weight in self.weights]
        return _JoinedEncoder([fit(part, items, context) for part in self.parts], scales)


@dataclass(frozen=True)
class _JoinedEncoder:
    parts: Sequence[Encoder]
    scales: Sequence[float]

    def transform(self, items: Items) -> Floats:
        import numpy as np

        from dcli.arrays import unit_length

        blocks = (np.asarray(part.transform(items), np.float32) for part in self.parts)
        return np.hstack([unit_length(block) * scale for block, scale in zip(blocks, self.scales, strict=True)])

    def types(self, items: Items) -> Sequence[str] | None:
        return next((part.types(items) for part in self.parts if hasattr(part, "types")), None)


def parse_embedder(spec: str, make: Callable[[str], Embedder]) -> Embedder:
    """Build the embedder that a ``--with`` value describes. ``make`` builds one from its name."""
    parts, weights = [], []
    for term in spec.split("+"):
        name, _, number = term.partition(":")
        try:
            weight = float(number or 1)
        except ValueError:
            weight = 0
        if not 0 < weight < math.inf:
            raise UsageError(f"the weight in {term!r} is not a positive number", hint="write --with sbert:2+ngram")
        parts.append(make(name))
        weights.append(weight)
    return parts[0] if len(parts) == 1 else Joined(parts, weights)
