"""The database connection: open SQLite or PostgreSQL, migrate it, run statements, and report damage."""

import secrets
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from sqlalchemy import (
    URL,
    Connection,
    Delete,
    Engine,
    Executable,
    Insert,
    Row,
    Table,
    create_engine,
    event,
    make_url,
    select,
)
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import ArgumentError, DataError, OperationalError

from gaintree.errors import Full, NoRoom, Refusal, missing_extra
from gaintree.i18n import _
from webapp.storage import schema
from webapp.storage.space import Space, delete_in_steps, explain_full_disk

FILE, LOCK_FILE = "gaintree.sqlite", "servers.lock"
BUSY_TIMEOUT = 60  # seconds to wait for another writer
LOG_PAGES = 10_000  # 40 MB; past these, a writer itself copies the write-ahead log into the database
APPLICATION = "gaintree"  # how PostgreSQL lists our connections, before the name of their pool
MIGRATING = 0x6761696E  # names the lock that servers which start together take in turn
SQLITE_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
POSTGRES_DAMAGE = ("XX001", "XX002")  # data_corrupted, index_corrupted


class Database:
    def __init__(self, home: Path, url: str | None = None, quota: int | None = None) -> None:
        """PostgreSQL at `url`, or else SQLite in `home`. `quota` is in bytes."""
        self.home, self.shared, self._checkpointing = home, bool(url), threading.Lock()
        self.engine = _postgres(url) if url else _sqlite(home)
        self.space = Space(None if url else home, quota)
        self.engine.update_execution_options(space=self.space, preserve_rowcount=True)
        event.listen(self.engine, "handle_error", explain_full_disk)
        event.listen(self.engine, "handle_error", explain_damage)

    @contextmanager
    def serving(self) -> Iterator[None]:
        """Tell `restore` that a server is running, by a read lock on an empty database beside ours. That
        works on every system, ends with the process, and does not depend on ours being sound."""
        with closing(sqlite3.connect(":memory:" if self.shared else self.home / LOCK_FILE)) as lock:
            lock.executescript("BEGIN; SELECT * FROM sqlite_master")
            yield

    def migrate(self) -> None:
        try:
            self._migrate()
        except Full:  # SQLite needs a little room even to open its file
            self.space.give_up_room()
            self._migrate()

    def _migrate(self) -> None:
        from alembic import command
        from alembic.config import Config
        from alembic.util import CommandError

        config = Config()
        config.set_main_option(
            "script_location", str(Path(__file__).parent / "migrations").replace("%", "%%")
        )
        # Without its own BEGIN, sqlite3 would commit each change of schema alone.
        lock = f"SELECT pg_advisory_xact_lock({MIGRATING})" if self.shared else "BEGIN IMMEDIATE"
        try:
            with self.engine.begin() as connection:
                connection.exec_driver_sql(lock)
                config.attributes["connection"] = connection
                command.upgrade(config, "head")
        except OperationalError as error:
            message = _("Cannot open the database ({cause}).")
            raise Refusal(message.format(cause=str(error.orig).partition("\n")[0])) from error
        except CommandError as error:
            raise Refusal(_("This database was written by a newer gaintree. Upgrade to open it.")) from error

    def rows(self, query: Executable, **values: Any) -> Sequence[Row[*tuple[Any, ...]]]:
        with self.engine.connect() as connection:
            try:
                return connection.execute(query, values).all()
            except DataError as error:
                if "NUL" in str(error.orig):  # PostgreSQL holds no such text, and will not look for one
                    return []
                raise

    def row(self, query: Executable, **values: Any) -> Row[*tuple[Any, ...]] | None:
        return next(iter(self.rows(query, **values)), None)

    def change(self, statement: Executable) -> int:
        """Commit one statement, and say how many rows it touched."""
        try:
            with self.engine.begin() as connection:
                if isinstance(statement, Insert):
                    self.space.claim(connection, len(repr(statement.compile().params)), homework=True)
                return connection.execute(statement).rowcount
        except Full:
            if self.shared or not isinstance(statement, Delete):
                raise
            self.space.give_up_room()
            with self._checkpointing, self.engine.connect() as connection:
                return delete_in_steps(connection, statement)

    def add(self, table: Table, **values: Any) -> bool:
        with self.engine.begin() as connection:
            return add_once(connection, table, **values)

    def secret(self, name: str) -> str:
        """A random text that is made on first use."""
        self.add(schema.secrets, name=name, value=secrets.token_hex(32))
        return str(self.rows(select(schema.secrets.c.value).filter_by(name=name))[0].value)

    def checkpoint(self) -> None:
        """Copy SQLite's write-ahead log into the database, so that no request has to. It holds up nobody."""
        if not self.shared:
            with self._checkpointing, self.engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)").all()

    def truncate_log(self) -> None:
        """Deleted rows linger in SQLite's write-ahead log until it is emptied. That holds up writers while
        it waits for readers, so it waits little, and every cleanup does it again."""
        if self.shared:
            return
        with self._checkpointing, self.engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA busy_timeout = 250")
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").all()
            connection.exec_driver_sql(f"PRAGMA busy_timeout = {1000 * BUSY_TIMEOUT}")

    def close(self) -> None:
        self.engine.dispose()


def add_once(connection: Connection, table: Table, **values: Any) -> bool:
    """Insert a row unless its key is there already, and say whether it was new."""
    return bool(add_all(connection, table, [values]))


def add_all(connection: Connection, table: Table, rows: list[dict[str, Any]]) -> int:
    """Rows that hold bytes need space. The small ones that reading makes, such as a holder, do not."""
    values = [value for row in rows for value in row.values()]
    if any(isinstance(value, bytes) for value in values):
        size = sum(len(value) for value in values if isinstance(value, bytes | str))
        connection.get_execution_options()["space"].claim(connection, size)
    return connection.execute(insert_once(connection.dialect.name, table), rows).rowcount


@cache
def insert_once(dialect: str, table: Table) -> Executable:
    if dialect == "sqlite":
        from sqlalchemy.dialects.sqlite import insert
    else:
        from sqlalchemy.dialects.postgresql import insert  # type: ignore[assignment]
    return insert(table).on_conflict_do_nothing()


def _sqlite(home: Path) -> Engine:
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    url = URL.create("sqlite", database=str(home / FILE))
    engine = create_engine(
        url,
        hide_parameters=True,
        pool_size=16,
        max_overflow=-1,
        pool_use_lifo=True,
        connect_args={"timeout": BUSY_TIMEOUT},
    )
    event.listen(engine, "connect", _configure)
    return engine


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    for pragma in (
        "journal_mode = WAL",
        "foreign_keys = ON",
        "secure_delete = ON",
        f"wal_autocheckpoint = {LOG_PAGES}",
    ):
        connection.execute(f"PRAGMA {pragma}")


def _postgres(address: str) -> Engine:
    wrong = Refusal(_("A database is given as postgresql://USER:PASSWORD@HOST/NAME."), "database")
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        raise wrong from None
    if url.get_backend_name() not in ("postgresql", "postgres"):
        raise wrong
    try:
        url = url.set(drivername="postgresql+psycopg")
        named = {"application_name": f"{APPLICATION} {secrets.token_hex(8)}"}
        return create_engine(url, hide_parameters=True, pool_size=10, pool_pre_ping=True, connect_args=named)
    except ImportError as error:
        raise missing_extra("postgres", "database") from error


class Damaged(NoRoom):
    """What was stored cannot be read back."""

    status = 503


def damaged() -> Damaged:
    return Damaged(_("The database is damaged. Its host can bring back a backup with: gaintree restore FILE"))


def explain_damage(context: ExceptionContext) -> None:
    error = context.original_exception
    primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if primary_code in SQLITE_DAMAGE or getattr(error, "sqlstate", None) in POSTGRES_DAMAGE:
        raise damaged() from error
