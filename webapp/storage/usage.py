"""Storage usage: how much each upload takes, for the host and the request queues, and what has expired."""

from collections import Counter
from collections.abc import Collection
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, bindparam, delete, func, select, union_all

from webapp.storage.database import Database
from webapp.storage.schema import attempts, columns, exercises, jobs, results, tables, trees, uploads
from webapp.storage.space import row_size

IDS_IN_A_QUERY = 500


class UploadUsage(NamedTuple):
    id: str
    name: str
    example: str | None
    created: float
    size: int  # with its tables, trees, evaluations, exercises and jobs


_OF_TREE = func.coalesce(tables.c.upload_id, trees.c.upload_id)


def by_upload(database: Database) -> list[UploadUsage]:
    """The largest first."""
    sizes: Counter[str] = Counter()
    parts: list[tuple[Any, ColumnElement[Any], Any]] = [
        (uploads, uploads.c.id, uploads),
        (jobs, jobs.c.upload_id, jobs),
        (tables, tables.c.upload_id, tables),
        (columns, tables.c.upload_id, columns.join(tables)),
        (trees, _OF_TREE, trees.outerjoin(tables)),
        (results, _OF_TREE, results.join(trees).outerjoin(tables, tables.c.id == trees.c.table_id)),
        (exercises, tables.c.upload_id, exercises.join(tables)),
        (attempts, tables.c.upload_id, attempts.join(exercises).join(tables)),
    ]
    for table, owner, joined in parts:
        query = select(owner, func.sum(row_size(table))).select_from(joined).group_by(owner)
        sizes.update({name: int(size) for name, size in database.rows(query)})
    found = database.rows(select(uploads.c.id, uploads.c.name, uploads.c.example, uploads.c.created))
    uses = (UploadUsage(row.id, row.name, row.example, row.created, sizes[row.id]) for row in found)
    return sorted(uses, key=lambda use: -use.size)


def counts(database: Database) -> dict[str, int]:
    return {
        table.name: database.rows(select(func.count()).select_from(table))[0][0]
        for table in (uploads, tables, trees)
    }


def upload_behind(database: Database, some_id: str) -> str | None:
    """From the id of an upload, a table, a tree or an exercise."""
    queries = (
        select(uploads.c.id).filter_by(id=some_id),
        select(tables.c.upload_id).filter_by(id=some_id),
        select(_OF_TREE).select_from(trees.outerjoin(tables)).where(trees.c.id == some_id),
        select(tables.c.upload_id)
        .select_from(exercises.join(tables))
        .where((exercises.c.id == some_id) | (exercises.c.teacher_key == some_id)),
    )
    return next((row[0] for query in queries for row in database.rows(query)), None)


def uploaded_before(database: Database, moment: float) -> list[str]:
    query = select(uploads.c.id).where(uploads.c.created < moment, uploads.c.example.is_(None))
    return [row.id for row in database.rows(query)]


def delete_example_trees(database: Database) -> int:
    """With their evaluations and jobs. The tables stay, since homework may be set from them."""
    examples = select(uploads.c.id).where(uploads.c.example.is_not(None))
    database.change(delete(jobs).where(jobs.c.upload_id.in_(examples)))
    of_examples = select(tables.c.id).where(tables.c.upload_id.in_(examples))
    return database.change(delete(trees).where(trees.c.table_id.in_(of_examples)))


def exercises_by_upload(database: Database) -> Counter[str]:
    query = select(tables.c.upload_id).select_from(exercises.join(tables))
    return Counter(row[0] for row in database.rows(query))


def deleted_among(database: Database, ids: Collection[str]) -> set[str]:
    """Those that name neither a table nor a tree."""
    listed, missing = list(ids), set(ids)
    for start in range(0, len(listed), IDS_IN_A_QUERY):
        for table in (tables, trees):
            query = select(table.c.id).where(table.c.id.in_(listed[start : start + IDS_IN_A_QUERY]))
            missing -= {row.id for row in database.rows(query)}
    return missing


class UploadSize(NamedTuple):
    bytes: int  # of the file that was sent
    cells: int  # of the largest table that was read from it


_ID = bindparam("id", type_=uploads.c.id.type)
_UPLOADS = union_all(
    select(uploads.c.id).where(uploads.c.id == _ID),
    select(tables.c.upload_id).where(tables.c.id == _ID),
    select(jobs.c.upload_id).where(jobs.c.id == _ID),
    select(_OF_TREE).outerjoin_from(trees, tables).where(trees.c.id == _ID),
)
_SIZES = (
    select(func.length(uploads.c.content), tables.c.rows, tables.c.width)
    .outerjoin_from(uploads, tables)
    .where(uploads.c.id.in_(_UPLOADS))
)


def size_of(database: Database, some_id: str) -> UploadSize:
    """For the id of an upload, a table, a tree or a job, without loading it. Any other has the size 0."""
    found = database.rows(_SIZES, id=some_id)
    sizes = (UploadSize(length, (rows or 0) * (width or 0)) for length, rows, width in found)
    return max(sizes, default=UploadSize(0, 0))
