"""Finds the table in a grid of cells, for the loaders of delimited text and of spreadsheets."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from dcli import InputError, Reading
from dcli.tables import distinct_names

Row = Sequence[str]

LOOKAHEAD = 60
"""Rows that are enough to tell where the header is."""
_MOST_ABOVE = 20
_figure = re.compile(r"\s*[-+$€£(]?\d[\d.,:/ T-]*[%)]?\s*").fullmatch
_label = re.compile(r"\s*(\d|(19|20)\d\d([-/]\d\d?)?)\s*").fullmatch
"""The figures that often head columns: years, months and small counts."""
_contact = re.compile(r"\s*([\w.+-]+@[\w-]+\.[\w.-]+|\(\d{3}\) ?\d{3}[ -]\d{4})\s*").fullmatch


def _datum(cell: str) -> bool:
    """Say whether a cell is a figure, an email address or a telephone number, which seldom name a column."""
    return bool(_figure(cell) or _contact(cell))


def filled(row: Row) -> int:
    """Count the cells that hold something."""
    return len(row) - list(map(str.strip, row)).count("")


def _could_head(row: Row, body: Sequence[Row]) -> bool:
    """Say whether a row names, with distinct words, the columns that the rows below it use."""
    names = [cell.strip() for cell in row if cell.strip()]
    unnamed = {
        i for line in body for i, cell in enumerate(line) if cell.strip() and not "".join(row[i : i + 1]).strip()
    }
    return (
        len(set(names)) == len(names) > 1
        and not _figure(names[0])
        and not any(_figure(name) and not _label(name) for name in names)
        and unnamed <= {0}
        and not any(cell.strip() and cell == line[i] for line in body for i, cell in enumerate(row[: len(line)]))
    )


def _columns_of_figures(row: Row, body: Sequence[Row], test: Callable[[str], object] = _figure) -> list[str]:
    """Return the cells of a row that stand above columns of numbers or dates, or of what else passes ``test``."""
    found = []
    for i, cell in enumerate(row):
        below = [line[i] for line in body if i < len(line) and line[i].strip()]
        if below and 5 * sum(map(bool, map(test, below))) >= 4 * len(below):
            found.append(cell)
    return found


def _is_preamble(above: Sequence[Row], row: Row, body: Sequence[Row]) -> bool:
    """Say whether the rows above a possible header are a title or notes, rather than the table's own start."""
    used = [line for line in above if filled(line)]
    widest = max(map(filled, used))
    first_cells = [next(cell for cell in line if cell.strip()).strip() for line in used]
    remarks = all(cell.startswith("#") or cell.endswith(":") for cell in first_cells)
    set_apart = not filled(above[-1])
    if widest >= filled(row):
        return remarks and set_apart and _could_head(row, body)
    if not _could_head(row, body):
        return False
    if set_apart or remarks:
        return bool(body)
    if widest > max(1, filled(row) // 2) or any(cell.startswith(" ") for cell in row[1:]):
        return False
    contrast = any(not _figure(cell) and not cell[-1:].isdigit() for cell in _columns_of_figures(row, body))
    return contrast or (widest == 1 and " " in first_cells[0] and filled(row) > 2 and bool(body))


def find_header(rows: Sequence[Row], reading: Reading) -> int | None:
    """Return the position of the header, or of the first row if there is to be none. None if all rows are empty."""
    if reading.header_row:
        return reading.header_row - 1 if reading.header_row <= len(rows) else None
    used = [i for i, row in enumerate(rows) if filled(row)]
    if not used or reading.no_header:
        return used[0] if used else None
    first = rows[used[0]]
    if filled(first) == max(map(len, rows)) > 2:  # The usual file needs no closer look.
        return used[0]
    for rank, position in enumerate(used[1:_MOST_ABOVE], 1):
        body = [rows[i] for i in used[rank + 1 : rank + 21]]
        if _is_preamble(rows[used[0] : position], rows[position], body):
            return position
        if filled(rows[position]) >= max([3, *map(filled, body)]):  # The table is under way.
            break
    return used[0]


def settle_header(
    rows: Sequence[Row], start: int, width: int, reading: Reading, label: str, above: int = 0
) -> list[str]:
    """Return ``width`` headers without their padding. Say what was passed over, and refuse a header that is data.

    ``above`` counts the empty rows before ``rows``.
    """
    number = above + start + 1
    if not reading.header_row and any(map(filled, rows[:start])):
        reading.note(f"{label}: the header is taken to be row {number}; --header-row names another")
    if reading.no_header:
        return [""] * width
    header = [cell.strip() for cell in rows[start]]
    if not reading.header_row and any(map(_datum, header)):
        heads = [cell for cell in _columns_of_figures(header, rows[start + 1 :], _datum) if cell]
        counted = len(heads) > 1 or heads != [header[0]]
        if heads and all(map(_datum, heads)) and not (counted and all(map(_label, heads))):
            message = f"{label} seems to have no header: row {number} holds {heads[0]!r}, like the rows below it"
            hint = f"add --no-header, or --header-row {number} if that row is the header"
            if reading.unit == "rows":  # That row would be missing from the items.
                raise InputError(message, hint)
            reading.note(f"{message}; {hint}")
    return header + [""] * (width - len(header))


class Columns:
    """Names the columns of a table's parts. One with no header and no cells so far is left out."""

    def __init__(self, header: Sequence[str], reading: Reading) -> None:
        numbered = [f"column_{number}" for number in range(1, len(header) + 1)]
        self.names = numbered if reading.no_header else distinct_names(header)
        self.unused = {i for i, name in enumerate(header) if not name}

    def kept(self, cells: Sequence[Sequence[str]]) -> dict[str, int]:
        """Return the names and positions of the columns to keep, given the next part's cells by column."""
        self.unused = {i for i in self.unused if not filled(cells[i])}
        return {name: i for i, name in enumerate(self.names) if i not in self.unused}
