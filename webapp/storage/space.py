"""The storage quota and the full disk: refuse to store more, and still allow deleting."""

import os
import shutil
import sqlite3
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from sqlalchemy import (
    JSON,
    ColumnElement,
    Connection,
    Delete,
    Insert,
    LargeBinary,
    Table,
    Text,
    cast,
    delete,
    func,
    insert,
    literal,
    select,
)
from sqlalchemy.engine import ExceptionContext

from gaintree.errors import Full, disk_full
from gaintree.i18n import _
from webapp.ids import random_id
from webapp.storage.schema import metadata, uploads

RESERVE = 64 << 20  # bytes of disk that are left free, so that reading and deleting go on
SPARE_FILE, SPARE_BYTES = "spare-room", 2 << 20  # given up for deleting, if others take even the reserve
ROW_BYTES = 100  # for the keys and numbers of a row
HOMEWORK_ALLOWANCE = 1.05  # of the quota, so that uploads cannot shut a class out of a test
MEASURED_SECONDS = 2  # for how long PostgreSQL's sum is trusted
PAGES_AT_ONCE = 100
POINTER_BYTES = 4  # of each page of a long value, which lead to the next
PAGES_IN_USE = """SELECT (page_count - freelist_count) * page_size
    FROM pragma_page_count, pragma_freelist_count, pragma_page_size"""

FREE_PAGES = "SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size"


class Space:
    def __init__(self, folder: Path | None, quota: int | None) -> None:
        """`folder` is SQLite's."""
        self._folder, self._quota = folder, quota
        self._used, self._good_until = 0, 0.0

    def used(self, connection: Connection) -> int:
        """SQLite knows it. PostgreSQL's files do not shrink on deleting, so its rows are added up."""
        if self._folder:
            return int(connection.exec_driver_sql(PAGES_IN_USE).scalar_one())
        sums = (select(func.sum(row_size(table))).select_from(table) for table in metadata.tables.values())
        return sum(int(connection.scalar(query) or 0) for query in sums)

    def claim(self, connection: Connection, size: int, homework: bool = False) -> None:
        # SQLite writes all twice: to its log, and then to the database, where deleting leaves pages free.
        if self._folder and (free := shutil.disk_usage(self._folder).free) < 2 * size + RESERVE:
            reusable = connection.exec_driver_sql(FREE_PAGES).scalar_one()
            if free < size + SPARE_BYTES or free + reusable < 2 * size + RESERVE:
                raise disk_full()
        if self._quota is None:
            return
        if self._folder or time.monotonic() > self._good_until or self._used + size > self._quota:
            self._used, self._good_until = self.used(connection), time.monotonic() + MEASURED_SECONDS
        if self._used + size > self._quota * (HOMEWORK_ALLOWANCE if homework else 1):
            message = _(
                "This server's {limit:,} MB of storage are used up. Delete a table that you no longer need, or tell the host."  # noqa: E501
            )
            raise Full(message.format(limit=self._quota // 10**6))
        self._used += size

    def set_room_aside(self) -> None:
        if self._folder and not (spare := self._folder / SPARE_FILE).exists():
            with suppress(OSError):
                if shutil.disk_usage(self._folder).free > 2 * SPARE_BYTES:
                    spare.write_bytes(os.urandom(SPARE_BYTES))  # a disk may compress zeros to nothing

    def give_up_room(self) -> None:
        if self._folder:
            (self._folder / SPARE_FILE).unlink(missing_ok=True)


def row_size(table: Table) -> ColumnElement[Any]:
    size: ColumnElement[Any] = literal(ROW_BYTES)
    for column in table.columns:
        if isinstance(column.type, LargeBinary | Text | JSON):
            part = column if isinstance(column.type, LargeBinary) else cast(column, Text)
            size = size + func.coalesce(func.length(part), 0)
    return size


def explain_full_disk(context: ExceptionContext) -> None:
    """The database has rolled the change back, so nothing is harmed."""
    error = context.original_exception
    code = getattr(error, "sqlite_errorcode", None) or getattr(error, "sqlstate", None)
    if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE, "53100"):
        raise disk_full() from error


def delete_in_steps(connection: Connection, statement: Delete) -> int:
    """Free the pages first, which writes next to nothing, and then overwrite a few at a time.

    SQLite overwrites what it deletes, through its log, and so needs as much free disk as it frees.
    """
    connection.exec_driver_sql("PRAGMA secure_delete = FAST")
    try:
        deleted = _commit(connection, statement)
        with suppress(Full):  # the rows are gone, and later work overwrites their pages
            _overwrite_free_pages(connection)
    finally:
        connection.rollback()
        connection.exec_driver_sql("PRAGMA secure_delete = ON")
    return deleted


def _overwrite_free_pages(connection: Connection) -> None:
    """With files of zeros. Any that a crash leaves are cleaned up, as is every file that was not read."""
    name = random_id()
    page_bytes = _pragma(connection, "page_size") - POINTER_BYTES
    try:
        while pages := min(_pragma(connection, "freelist_count"), PAGES_AT_ONCE):
            zeros = func.zeroblob(pages * page_bytes)
            _commit(
                connection,
                insert(uploads).values(id=random_id(), name=name, created=time.time(), content=zeros),
            )
    finally:
        connection.rollback()
        _commit(connection, delete(uploads).filter_by(name=name))


def _commit(connection: Connection, statement: Delete | Insert) -> int:
    """The log is emptied first, so that it never holds more than one step."""
    _pragma(connection, "wal_checkpoint(TRUNCATE)")
    touched = connection.execute(statement).rowcount
    connection.commit()
    return touched


def _pragma(connection: Connection, name: str) -> int:
    return int(connection.exec_driver_sql(f"PRAGMA {name}").one()[0])
