"""The whole database as one file of plain data, which any later release can restore.

The file is gzipped JSON Lines: a heading, then each table's description followed by its rows.
"""

import gzip
import os
import zlib
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any, Literal

import msgspec
from sqlalchemy import Connection, DateTime, MetaData, Table, func, select, text
from sqlalchemy.exc import IntegrityError

from deskbell.errors import FileError, StoreError
from deskbell.store import bulk, restores, schema, tables
from deskbell.store.database import Database

ROWS_AT_ONCE = 2000
_HEADING_BYTES = 1000
_DAMAGE = (gzip.BadGzipFile, zlib.error, EOFError, msgspec.MsgspecError)


class _Heading(msgspec.Struct):
    deskbell_backup: Literal[1]
    schema: str
    made_at: datetime
    tables: int


class _Section(msgspec.Struct):
    table: str
    columns: list[str]
    rows: int
    last_id: int | None  # Ids of erased rows stand in Slack, and must not be handed out again.


def back_up(database: Database, path: Path, now: datetime) -> Counter[str]:
    """One moment's data, whoever is writing. Returns how many rows each table has."""
    path = path.resolve()
    with database.read() as db:
        if path.exists() and not (path.is_file() and not path.stat().st_size):
            if not (path.is_file() and _heading(path)):
                raise FileError(f"{path} is not a backup, so it is not replaced; give a new name.")
            if _is_empty(db):
                raise StoreError(f"The database is empty, so {path.name} is not replaced.")
        if not path.parent.is_dir():
            raise FileError(f"There is no folder {path.parent}.")
        # Only its owner can read a temporary file, and it takes the name only once it is whole.
        with NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.", delete=False) as file:
            try:
                with gzip.GzipFile("", "wb", 3, file) as packed:
                    counts = _write(db, packed, now)
                file.flush()
                os.fsync(file.fileno())
                Path(file.name).replace(path)
            finally:
                Path(file.name).unlink(missing_ok=True)
    return counts


def _write(db: Connection, stream: gzip.GzipFile, now: datetime) -> Counter[str]:
    lines, counts = msgspec.json.Encoder().encode_lines, Counter[str]()
    stream.write(lines([_Heading(1, schema.versions()[-1], now, len(tables.metadata.tables))]))
    for table in tables.metadata.sorted_tables:
        counts[table.name] = db.scalar(select(func.count()).select_from(table)) or 0
        columns = [str(column.name) for column in table.c]
        section = _Section(str(table.name), columns, counts[table.name], _last_id(db, table))
        stream.write(lines([section]))
        query = select(table).order_by(*table.primary_key).execution_options(yield_per=ROWS_AT_ONCE)
        for rows in db.execute(query).partitions():
            stream.write(lines(map(tuple, rows)))
    return counts


def restore(database: Database, path: Path, now: datetime) -> Counter[str]:
    """All or nothing. The tables are filled as they were in the backup's day, and then migrated."""
    if not (heading := _heading(path)):
        raise FileError(f"{path.name} is not a backup that this deskbell can read.")
    if heading.schema not in schema.versions():
        raise FileError(f"{path.name} was made by a newer deskbell; upgrade deskbell first.")
    with database.reshape() as db:
        if not _is_empty(db):
            raise StoreError("The database is not empty; set DESKBELL_DATABASE_URL to a new one.")
        schema.start_over(db, heading.schema)
        try:
            with gzip.open(path) as lines:
                next(lines)
                counts = _load(db, lines)
            if len(counts) != heading.tables:
                raise ValueError("Tables are missing.")
        except (*_DAMAGE, ValueError, IntegrityError) as error:
            raise FileError(f"{path.name} is damaged, so nothing was restored.") from error
        schema.upgrade(db)
        restores.record(db, heading.made_at, now)
    return counts


def _load(db: Connection, lines: Iterator[bytes]) -> Counter[str]:
    """Reading to the end has gzip check its sum of everything."""
    found, counts = MetaData(), Counter[str]()
    found.reflect(db)
    for line in lines:
        section = msgspec.json.decode(line, type=_Section)
        table = found.tables.get(section.table)
        if table is None or sorted(section.columns) != sorted(table.c.keys()):
            raise ValueError("No such table.")
        moments = [isinstance(table.c[name].type, DateTime) for name in section.columns]
        rows = (_row(line, moments) for line in islice(lines, section.rows))
        counts[section.table] = 0
        while batch := list(islice(rows, ROWS_AT_ONCE)):
            bulk.append(db, table, section.columns, batch)
            counts[section.table] += len(batch)
        if counts[section.table] != section.rows:
            raise ValueError("Rows are missing.")
        if section.last_id:
            _set_last_id(db, table, section.last_id)
    return counts


def _row(line: bytes, moments: list[bool]) -> list[Any]:
    return [
        msgspec.convert(value, datetime).replace(tzinfo=None) if moment and value else value
        for value, moment in zip(msgspec.json.decode(line, type=list), moments, strict=True)
    ]


def _heading(path: Path) -> _Heading | None:
    try:
        with gzip.open(path) as lines:
            return msgspec.json.decode(lines.readline(_HEADING_BYTES), type=_Heading)
    except _DAMAGE:
        return None


def _is_empty(db: Connection) -> bool:
    """Notes do not count, as merely starting the service leaves one."""
    others = (table for table in tables.metadata.sorted_tables if table is not tables.notes)
    return not any(db.scalar(select(select(table).exists())) for table in others)


def _last_id(db: Connection, table: Table) -> int | None:
    if "id" not in table.c:
        return None
    query = (
        "SELECT seq FROM sqlite_sequence WHERE name = :name"
        if db.dialect.name == "sqlite"
        else "SELECT pg_sequence_last_value(pg_get_serial_sequence(:name, 'id'))"
    )
    last: int | None = db.scalar(text(query), {"name": table.name})
    return last


def _set_last_id(db: Connection, table: Table, last: int) -> None:
    if db.dialect.name == "sqlite":
        statements = [
            "DELETE FROM sqlite_sequence WHERE name = :name",
            "INSERT INTO sqlite_sequence VALUES (:name, :last)",
        ]
    else:
        statements = ["SELECT setval(pg_get_serial_sequence(:name, 'id'), :last)"]
    for statement in statements:
        db.execute(text(statement), {"name": table.name, "last": last})
