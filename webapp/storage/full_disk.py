"""Delete from SQLite on a disk that is full.

SQLite overwrites what it deletes, through its log, and so needs as much free disk as it frees.
"""

import time
from contextlib import suppress

from sqlalchemy import Connection, Delete, Insert, delete, func, insert

from gaintree.errors import Full
from webapp.ids import random_id
from webapp.storage.schema import uploads

PAGES_AT_ONCE = 100
POINTER_BYTES = 4  # of each page of a long value, which lead to the next


def delete_in_steps(connection: Connection, statement: Delete) -> int:
    """Free the pages first, which writes next to nothing, and then overwrite a few at a time."""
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
    """With files of zeros. Any that a crash leaves are tidied away, as is every file that was not read."""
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
