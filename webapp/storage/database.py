"""Open the database, and bring it to the present format."""

import secrets
import sqlite3
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Executable, Row, Table, create_engine, event, select
from sqlalchemy.dialects.sqlite import insert

from webapp.storage import schema

PATIENCE = 60  # seconds to wait for another writer


class Database:
    unscrubbed = False

    def __init__(self, home: Path) -> None:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        url = URL.create("sqlite", database=str(home / "gaintree.sqlite"))
        self.engine = create_engine(
            url, hide_parameters=True, pool_size=16, max_overflow=-1, connect_args={"timeout": PATIENCE}
        )
        event.listen(self.engine, "connect", _configure)

    def migrate(self) -> None:
        from alembic import command
        from alembic.config import Config

        config = Config()
        config.set_main_option(
            "script_location", str(Path(__file__).parent / "migrations").replace("%", "%%")
        )
        with self.engine.begin() as connection:
            connection.exec_driver_sql(
                "BEGIN IMMEDIATE"
            )  # or sqlite3 would commit each change of schema alone
            config.attributes["connection"] = connection
            command.upgrade(config, "head")

    def rows(self, query: Executable, **values: Any) -> Sequence[Row[*tuple[Any, ...]]]:
        with self.engine.connect() as connection:
            return connection.execute(query, values).all()

    def row(self, query: Executable, **values: Any) -> Row[*tuple[Any, ...]] | None:
        return next(iter(self.rows(query, **values)), None)

    def change(self, statement: Executable) -> int:
        """Commit one statement, and say how many rows it touched."""
        with self.engine.begin() as connection:
            return connection.execute(statement).rowcount

    def add(self, table: Table, **values: Any) -> bool:
        with self.engine.begin() as connection:
            return add_once(connection, table, **values)

    def secret(self, name: str) -> str:
        """A random text that is made on first use."""
        self.add(schema.secrets, name=name, value=secrets.token_hex(32))
        return str(self.rows(select(schema.secrets.c.value).filter_by(name=name))[0].value)

    def scrub(self) -> None:
        """Deleted rows linger in the write-ahead log until it is emptied. Emptying it holds up writers while
        it waits for readers, so it waits little, and `unscrubbed` says if it must be tried again."""
        with self.engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA busy_timeout = 250")
            self.unscrubbed = bool(connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar())
            connection.exec_driver_sql(f"PRAGMA busy_timeout = {1000 * PATIENCE}")

    def close(self) -> None:
        self.engine.dispose()


def add_once(connection: Connection, table: Table, **values: Any) -> bool:
    """Insert a row unless its key is there already, and say whether it was new."""
    return bool(connection.execute(insert(table).on_conflict_do_nothing(), values).rowcount)


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    for pragma in ("journal_mode = WAL", "foreign_keys = ON", "secure_delete = ON"):
        connection.execute(f"PRAGMA {pragma}")
