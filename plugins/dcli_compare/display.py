"""Writes a comparison as a table to read, as CSV or as JSON."""

from __future__ import annotations

import io
import json
from collections.abc import Sequence
from pathlib import Path

from dcli import Table, plugin
from dcli.output import Output, names_a_table, open_output, to_terminal, write_table
from dcli_compare.grid import Cell

_MEASURES = {
    "k": ("K", 0),
    "ari": ("ARI", 3),
    "acc": ("ACC", 3),
    "silhouette": ("Silhouette", 3),
    "embed_seconds": ("Embed s", 1),
    "seconds": ("Cluster s", 1),
}


def write_cells(cells: Sequence[Cell], output: Output, format: str | None) -> None:
    """Write the cells as ``table``, ``csv`` or ``json``. Without a format, the output's extension decides."""
    records = [{k: round(v, 6) if isinstance(v, float) else v for k, v in vars(cell).items()} for cell in cells]
    table = Table.from_typed("comparison", {key: [record[key] for record in records] for key in records[0]})
    if not format and names_a_table(output):
        return write_table(table, output)
    format = format or Path(output or "").suffix.lower()[1:]
    with open_output(output) as stream:
        if format == "json":
            stream.write(f"{json.dumps(records)}\n".encode())
        elif format == "csv":
            plugin("writer", "csv").write([table], stream)
        else:
            stream.write(_drawn(cells, to_terminal(output)).encode())


def _shown(cell: Cell, key: str, digits: int) -> str:
    mean, spread = getattr(cell, key), getattr(cell, f"{key}_std", None)
    return "-" if mean is None else f"{mean:.{digits}f}" + ("" if spread is None else f" ±{spread:.{digits}f}")


def _drawn(cells: Sequence[Cell], terminal: bool) -> str:
    from rich import box, table
    from rich.console import Console

    measures = {
        key: form for key, form in _MEASURES.items() if key == "k" or any(vars(c)[key] is not None for c in cells)
    }
    numbers = (table.Column(title, justify="right") for title, _ in measures.values())
    drawing = table.Table("Embedder", "Clusterer", *numbers, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    best = max((cell.ari for cell in cells if cell.ari is not None), default=-2)
    for cell in cells:
        shown = ["failed"] if cell.error else [_shown(cell, key, digits) for key, (_, digits) in measures.items()]
        drawing.add_row(cell.embedder, cell.algo, *shown, style="red" if cell.error else "bold" * (cell.ari == best))
    text = io.StringIO()
    console = Console(file=text, force_terminal=terminal, width=None if terminal else 1000, markup=False, emoji=False)
    console.print(drawing)
    failures = (f"{cell.embedder} with {cell.algo} failed: {cell.error}\n" for cell in cells if cell.error)
    return text.getvalue() + "".join(failures)
