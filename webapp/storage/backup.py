"""A backup is one SQLite file, whichever database it was taken from or is restored to."""

import shutil
import tempfile
from contextlib import closing
from pathlib import Path

from sqlalchemy import delete, insert, select
from sqlalchemy.exc import DatabaseError

from webapp.errors import Refusal
from webapp.i18n import _
from webapp.storage.database import FILE, Database
from webapp.storage.schema import metadata, uploads


def back_up(database: Database, file: Path) -> None:
    """The file appears only when it is whole."""
    if file.exists():
        raise Refusal(_("{name} exists already. Choose another name.").format(name=file))
    if not file.parent.is_dir():
        raise Refusal(_("There is no folder {name}.").format(name=file.parent))
    with tempfile.TemporaryDirectory(dir=file.parent) as folder:
        with closing(Database(Path(folder))) as copy:
            copy.migrate()
            _copy(database, copy)
        Path(folder, FILE).chmod(0o600)
        Path(folder, FILE).rename(file)


def restore(database: Database, file: Path) -> None:
    """All or nothing. The backup stays as it is: a copy of it is brought to the present format."""
    if database.row(select(uploads.c.id).limit(1)):
        raise Refusal(_("This store holds tables already. Restore into an empty one."))
    with tempfile.TemporaryDirectory() as folder, closing(Database(Path(folder))) as copy:
        shutil.copyfile(file, Path(folder, FILE))
        try:
            copy.rows(select(uploads.c.id).limit(1))
            copy.migrate()
            _copy(copy, database)
        except DatabaseError as error:
            message = _("{name} could not be restored ({cause}).")
            raise Refusal(message.format(name=file, cause=error.orig)) from error


def _copy(source: Database, target: Database) -> None:
    """Every row as it stood at one moment, while others go on writing. One row is in memory at a time."""
    with source.engine.connect() as reading, target.engine.begin() as writing:
        reading.exec_driver_sql(
            "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ" if source.shared else "BEGIN"
        )
        for table in metadata.sorted_tables:
            writing.execute(delete(table))
            with reading.execute(select(table).execution_options(yield_per=1)) as rows:
                for row in rows:
                    writing.execute(insert(table), row._asdict())
