"""Uploads, and the tables that were read from them."""

import time
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sqlalchemy import bindparam, delete, exists, select, update

from gaintree.tables.options import Reading
from gaintree.tables.table import Column, NominalColumn, NumericColumn, Table
from webapp.storage import codec
from webapp.storage.database import Database, add_all, add_once
from webapp.storage.holders import OF_TABLES
from webapp.storage.schema import columns, jobs, tables, trees, uploads

CELLS_AT_ONCE = 100_000  # columns are stored together up to this many cells
KINDS: dict[str, type[Column]] = {"numeric": NumericColumn, "nominal": NominalColumn}


@dataclass(frozen=True)
class Upload:
    id: str
    name: str
    example: str | None = None
    owner_key: str | None = None
    browser: str | None = None


@dataclass(frozen=True)
class TableRecord:
    id: str
    rows: int
    width: int
    reading: dict[str, Any]
    upload: Upload


UPLOAD = (uploads.c.id, uploads.c.name, uploads.c.example, uploads.c.owner_key, uploads.c.browser)
RECORD = (tables.c.id, tables.c.rows, tables.c.width, tables.c.reading, *UPLOAD)
_RECORDS = select(*RECORD).join_from(tables, uploads)
_FIND = _RECORDS.where(tables.c.id == bindparam("id"))
_HAS = select(tables.c.id).filter_by(id=bindparam("id"))
_CONTENT = select(uploads.c.content).filter_by(id=bindparam("id"))


def table_record(*row: Any) -> TableRecord:
    table_id, rows, width, reading, *upload = row
    return TableRecord(table_id, rows, width, reading, Upload(*upload))


def add_upload(database: Database, upload: Upload, content: bytes) -> None:
    database.add(uploads, **vars(upload), created=time.time(), content=content)


def find_upload(database: Database, upload_id: str) -> Upload | None:
    row = database.row(select(*UPLOAD).filter_by(id=upload_id))
    return Upload(*row) if row else None


def load_content(database: Database, upload_id: str) -> bytes | None:
    row = database.row(_CONTENT, id=upload_id)
    return row.content if row else None


def blank_upload(database: Database, upload_id: str) -> None:
    database.change(update(uploads).filter_by(id=upload_id).values(content=b""))


def delete_upload(database: Database, upload_id: str) -> set[str]:
    """Give the ids of the tables and the trees that went with it."""
    query = (
        select(tables.c.id, trees.c.id).outerjoin_from(tables, trees).where(tables.c.upload_id == upload_id)
    )
    imported = select(trees.c.id).filter_by(upload_id=upload_id)
    gone = {name for row in (*database.rows(query), *database.rows(imported)) for name in row if name}
    database.change(delete(uploads).filter_by(id=upload_id))
    database.truncate_log()
    return gone


UNREAD = (
    ~exists().where(tables.c.upload_id == uploads.c.id)
    & ~exists().where(trees.c.upload_id == uploads.c.id)
    & ~exists().where(jobs.c.upload_id == uploads.c.id, jobs.c.state == "running")
)


def delete_if_unread(database: Database, upload_id: str) -> None:
    database.change(delete(uploads).where(uploads.c.id == upload_id, UNREAD))


def delete_unread(database: Database, before: float) -> None:
    """Drop the files that were refused, and kept only so that the uploader could try other options."""
    database.change(delete(uploads).where(uploads.c.created < before, UNREAD))


def add_table(database: Database, table_id: str, upload_id: str, reading: Reading, table: Table) -> None:
    facts, _ = codec.encode(table, without="columns")
    values = {
        "rows": table.rows,
        "width": len(table.columns),
        "reading": reading.model_dump(exclude_defaults=True),
    }
    with database.engine.begin() as connection:
        if add_once(connection, tables, id=table_id, upload_id=upload_id, facts=facts, **values):
            step = max(CELLS_AT_ONCE // max(table.rows, 1), 1)
            for start in range(0, len(table.columns), step):
                some = enumerate(table.columns[start : start + step], start)
                rows = [{"table_id": table_id, "position": at, **_encoded(column)} for at, column in some]
                add_all(connection, columns, rows)


def _encoded(column: Column) -> dict[str, Any]:
    """Most categories have few values, whose codes then take a byte each."""
    if isinstance(column, NominalColumn):
        column = replace(column, codes=column.codes.astype(np.min_scalar_type(-len(column.values) - 1)))
    facts, arrays = codec.encode(column)
    kind = next(name for name, kind in KINDS.items() if isinstance(column, kind))
    return {"kind": kind, "facts": facts, "arrays": arrays}


def _decoded(kind: str, facts: str, arrays: bytes) -> Column:
    column = codec.decode(KINDS[kind], facts, arrays)
    return (
        replace(column, codes=column.codes.astype(np.int32)) if isinstance(column, NominalColumn) else column
    )


def has_table(database: Database, table_id: str) -> bool:
    return database.row(_HAS, id=table_id) is not None


def find_table(database: Database, table_id: str) -> TableRecord | None:
    row = database.row(_FIND, id=table_id)
    return table_record(*row) if row else None


def load_table(database: Database, table_id: str) -> Table | None:
    query = select(columns).filter_by(table_id=table_id).order_by(columns.c.position)
    with database.engine.connect() as connection:
        parts = tuple(_decoded(row.kind, row.facts, row.arrays) for row in connection.execute(query))
        row = connection.execute(select(tables.c.facts).filter_by(id=table_id)).first()
    return codec.decode(Table, row.facts, columns=parts) if row else None


def held_tables(database: Database, browser: str) -> list[tuple[TableRecord, float]]:
    return OF_TABLES.held(database, browser, _RECORDS, table_record)
