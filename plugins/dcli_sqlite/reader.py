"""Reads a database's ordinary tables. A view, which is a program, runs only when it is named."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import closing

from dcli import InputError, Reading, Source, Table, limits
from dcli.errors import suggest
from dcli.tables import distinct_names


def _connect(source: Source) -> sqlite3.Connection:
    local = source.local()
    if isinstance(local, bytes):
        connection = sqlite3.connect(":memory:")
        connection.deserialize(local[:18] + b"\1\1" + local[20:])  # These bytes say that there is no write-ahead log.
        return connection
    path = local.resolve()
    # Even a reader makes the files of a write-ahead log, unless it is told that nobody is writing.
    settled = source.head()[18:19] == b"\2" and not path.with_name(f"{path.name}-wal").exists()
    return sqlite3.connect(f"{path.as_uri()}?mode=ro&immutable={settled:d}", uri=True)


def _chosen(connection: sqlite3.Connection, wanted: str | None, label: str) -> list[str]:
    entries = connection.execute("SELECT name, rootpage FROM sqlite_master WHERE type IN ('table', 'view')").fetchall()
    names = [name for name, _ in entries if not name.startswith("sqlite_")]
    if wanted is not None:
        if found := [name for name in names if name.casefold() == wanted.casefold()]:
            return found[:1]
        raise InputError(f"{label} has no table {wanted!r}", hint=suggest(wanted, names, "tables"))
    stored = {name for name, page in entries if page}
    # A search index keeps its insides in tables of its own, which older versions of SQLite do not mark.
    stored -= {name for _, name, kind, *_ in connection.execute("PRAGMA table_list") if kind == "shadow"}
    if not stored.intersection(names):
        raise InputError(f"{label} holds no tables", hint="name a view with --table" if names else None)
    return [name for name in names if name in stored]


def _parts(connection: sqlite3.Connection, table: str, name: str, source: Source, reading: Reading) -> Iterator[Table]:
    quoted = table.replace('"', '""')
    cursor = connection.execute(f'SELECT * FROM "{quoted}" LIMIT ?', [reading.limit or -1])
    headers = distinct_names(column[0] for column in cursor.description)
    total = 0
    while (rows := cursor.fetchmany(4096)) or not total:
        total += len(rows) or 1
        limits.check_shape(total, len(headers), source.size, source.label)
        yield Table.from_typed(name, {header: [row[i] for row in rows] for i, header in enumerate(headers)})


def read(source: Source, reading: Reading, wanted: str | None) -> Iterator[Table]:
    """Yield the parts of the table that is wanted, or else of every table."""
    try:
        with closing(_connect(source)) as connection:
            connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, limits.LINE)
            connection.execute("PRAGMA trusted_schema = OFF")
            tables = _chosen(connection, wanted, source.label)
            if source.size % connection.execute("PRAGMA page_size").fetchone()[0]:  # SQLite would pad it with zeros.
                raise sqlite3.DatabaseError("it is cut short")
            for table in tables:
                name = source.name if len(tables) == 1 else f"{source.name}/{table}"
                yield from _parts(connection, table, name, source, reading)
    except (sqlite3.Error, UnicodeDecodeError) as error:
        raise InputError(f"{source.label} cannot be read as SQLite: {error}", hint="is the file complete?") from None
