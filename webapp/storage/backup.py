"""Backup and restore. A backup is one SQLite file, whichever database it comes from or goes to."""

import shutil
import sqlite3
import tempfile
from contextlib import closing, suppress
from pathlib import Path

from sqlalchemy import delete, inspect, select, text
from sqlalchemy.exc import DatabaseError

from gaintree.errors import Refusal
from gaintree.i18n import _
from webapp.storage import codec
from webapp.storage.database import APPLICATION, FILE, LOCK_FILE, Damaged, Database, insert_once
from webapp.storage.schema import exercises, metadata, secrets, uploads
from webapp.storage.tables import UNREAD

OTHER_POOLS = f"""SELECT 1 FROM pg_stat_activity WHERE datname = current_database()
    AND application_name LIKE '{APPLICATION} %' AND application_name <> current_setting('application_name')"""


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
            if not _is_sound(copy):
                raise Refusal(_("The database is damaged, so no backup was made. Keep the earlier ones."))
        Path(folder, FILE).chmod(0o600)
        Path(folder, FILE).rename(file)


def restore(database: Database, file: Path) -> Path | None:
    """All or nothing. Gives the folder to which a damaged database was moved, if there was one."""
    if _is_in_use(database):
        raise Refusal(_("A server is using this store. Stop it, and restore again."))
    with tempfile.TemporaryDirectory() as folder, closing(Database(Path(folder))) as copy:
        shutil.copyfile(file, Path(folder, FILE))  # the backup stays as it is, whatever its format
        failed = _("{name} could not be restored ({cause}).")
        try:
            if not _is_sound(copy):
                raise Refusal(failed.format(name=file, cause=_("it is damaged, or is no backup")))
            copy.rows(select(uploads.c.id).limit(1))
            copy.migrate()
            moved_to = None if database.shared or _is_sound(database) else _move_away(database)
            database.migrate()
            if _holds_work(database):
                raise Refusal(_("This store holds tables already. Restore into an empty one."))
            _copy(copy, database)
        except DatabaseError as error:
            raise Refusal(failed.format(name=file, cause=error.orig)) from error
    return moved_to


def _is_in_use(database: Database) -> bool:
    if database.shared:
        database.migrate()  # it says why, if the database cannot be reached
        return bool(database.rows(text(OTHER_POOLS)))
    try:
        with closing(sqlite3.connect(database.home / LOCK_FILE, timeout=0)) as lock:
            lock.executescript("BEGIN EXCLUSIVE; ROLLBACK")
    except sqlite3.OperationalError as error:
        return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False


def _is_sound(database: Database) -> bool:
    """SQLite checks its pages, and reading each archive checks what is in them."""
    with suppress(Damaged):
        if database.rows(text("PRAGMA quick_check(1)"))[0][0] == "ok":
            _read_every_archive(database)
            return True
    return False


def _read_every_archive(database: Database) -> None:
    with database.engine.connect() as connection:
        for table in filter(lambda table: "arrays" in table.c, metadata.sorted_tables):
            if inspect(connection).has_table(table.name):  # an older format may lack it
                with connection.execute(select(table.c.facts, table.c.arrays)) as rows:
                    for row in rows:
                        codec.unpack(*row)


def _move_away(database: Database) -> Path:
    """With its log, and to be kept: it may hold work that is newer than the backup."""
    database.close()
    folder = Path(tempfile.mkdtemp(prefix="damaged-", dir=database.home))
    for name in (FILE, f"{FILE}-wal", f"{FILE}-shm"):
        with suppress(FileNotFoundError):
            (database.home / name).rename(folder / name)
    return folder


def _holds_work(database: Database) -> bool:
    """Examples and refused files do not count. They stay, beside what is restored."""
    files = select(uploads.c.id).where(uploads.c.example.is_(None), ~UNREAD)
    return any(database.row(query.limit(1)) for query in (files, select(exercises.c.id)))


def _copy(source: Database, target: Database) -> None:
    """Every row as it stood at one moment, while others go on writing. One row is in memory at a time."""
    with source.engine.connect() as reading, target.engine.begin() as writing:
        reading.exec_driver_sql(
            "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ" if source.shared else "BEGIN"
        )
        writing.execute(delete(secrets))
        for table in metadata.sorted_tables:
            with reading.execute(select(table).execution_options(yield_per=1)) as rows:
                for row in rows:
                    writing.execute(insert_once(writing.dialect.name, table), row._asdict())
