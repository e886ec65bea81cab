"""The rows with their clusters, as a table and as a summary."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import compress

import numpy as np

from dcli import Assignments, Rows, Table
from dcli.tables import concatenate

DOUBTFUL = 0.5


@dataclass(frozen=True)
class Result:
    rows: Rows
    assignments: Assignments

    def _with_clusters(self, place: slice, read: Table) -> Table:
        scores = self.assignments.scores
        written = [""] * len(read) if scores is None else scores[place].astype(np.float64).round(4)
        return read.with_columns({}, {"cluster": self.assignments.clusters[place], "score": written})

    def parts(self) -> Iterable[Table]:
        """Return `table` in parts: one, or for rows on a cluster one a file, each fetched when it is wanted."""
        if hasattr(self.rows, "parts"):
            return self.rows.parts(self._with_clusters)  # type: ignore[no-any-return]
        read = self.rows.table or Table("rows", self.rows.fields).with_columns({"id": self.rows.ids}, {})
        return [self._with_clusters(slice(None), read)]

    def table(self) -> Table:
        """Return every row and cell as it was read, followed by ``cluster`` and ``score``."""
        parts = list(self.parts())
        return parts[0] if len(parts) == 1 else concatenate("the input", parts)

    def summary(self) -> str:
        sizes, scores = np.unique(self.assignments.clusters, return_counts=True)[1], self.assignments.scores
        parts = [
            f"rows: {len(self.rows):,}",
            f"entities: {len(sizes):,}",
            f"duplicates: {len(self.rows) - len(sizes):,}",
        ]
        if scores is not None and (doubtful := int((scores < DOUBTFUL).sum())):
            parts.append(f"scores below {DOUBTFUL}: {doubtful:,}")
        if clean := self.assignments.details.get("clean_sources"):
            parts.append(f"sources with no duplicates inside: {clean} of {len(set(self.rows.sources or ()))}")
        return "; ".join(parts) + self._unaligned()

    def _unaligned(self) -> str:
        """Point out columns that one source alone fills, if they are many and several sources have some."""
        sources = self.rows.sources
        if sources is None or type(self.rows) is not Rows:
            return ""
        owners = {}
        for name, cells in self.rows.fields.items():
            filling = compress(sources, cells)
            if (first := next(filling, None)) is not None and all(source == first for source in filling):
                owners[name] = first
        if len(set(owners.values())) < 2 or 3 * len(owners) <= len(self.rows.fields):
            return ""
        return (
            f"\nonly one source fills each of: {', '.join(owners)}"
            "\nhint: if some hold the same thing, align them first with `dcli stack`, or in its --schema"
        )
