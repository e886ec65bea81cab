"""The rows with their clusters, as a table and as a summary."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from dcli import Assignments, Rows, Table

DOUBTFUL = 0.5


@dataclass(frozen=True)
class Result:
    rows: Rows
    assignments: Assignments

    def table(self) -> Table:
        """Return every row and cell as it was read, followed by ``cluster`` and ``score``."""
        read = self.rows.table or Table("rows", self.rows.fields).with_columns({"id": self.rows.ids}, {})
        scores = self.assignments.scores
        written = [""] * len(self.rows) if scores is None else scores.astype(np.float64).round(4).tolist()
        return read.with_columns({}, {"cluster": self.assignments.clusters.tolist(), "score": written})

    def summary(self) -> str:
        sizes, scores = np.unique(self.assignments.clusters, return_counts=True)[1], self.assignments.scores
        parts = [f"{len(self.rows):,} rows, {len(sizes):,} entities, {len(self.rows) - len(sizes):,} duplicates"]
        if scores is not None and (doubtful := int((scores < DOUBTFUL).sum())):
            parts.append(f"{doubtful:,} rows score below {DOUBTFUL}")
        if clean := self.assignments.details.get("clean_sources"):
            parts.append(f"{clean} of {len(set(self.rows.sources or ()))} sources taken to have no duplicates inside")
        return "; ".join(parts)
