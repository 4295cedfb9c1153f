"""How much is stored under an id, found without loading any of it."""

from typing import NamedTuple

from sqlalchemy import bindparam, func, select, union_all

from webapp.storage.database import Database
from webapp.storage.schema import jobs, tables, trees, uploads


class Size(NamedTuple):
    bytes: int  # of the file that was sent
    cells: int  # of the largest table that was read from it


_ID = bindparam("id", type_=uploads.c.id.type)
_UPLOADS = union_all(
    select(uploads.c.id).where(uploads.c.id == _ID),
    select(tables.c.upload_id).where(tables.c.id == _ID),
    select(jobs.c.upload_id).where(jobs.c.id == _ID),
    select(func.coalesce(tables.c.upload_id, trees.c.upload_id))
    .outerjoin_from(trees, tables)
    .where(trees.c.id == _ID),
)
_SIZES = (
    select(func.length(uploads.c.content), tables.c.rows, tables.c.width)
    .outerjoin_from(uploads, tables)
    .where(uploads.c.id.in_(_UPLOADS))
)


def size_of(database: Database, some_id: str) -> Size:
    """For the id of an upload, a table, a tree or a job. Any other id has the size 0."""
    found = database.rows(_SIZES, id=some_id)
    sizes = (Size(length, (rows or 0) * (width or 0)) for length, rows, width in found)
    return max(sizes, default=Size(0, 0))
