"""Which browser has the link of which table, and which trees it grew."""

import time
from collections.abc import Callable
from typing import Any, TypeVar

from sqlalchemy import Column, Select, bindparam, select

from webapp.storage.database import Database
from webapp.storage.schema import table_holders, tree_holders

T = TypeVar("T")


class Holders:
    def __init__(self, thing: Column[str]) -> None:
        self._thing = thing
        self._one = select(thing).filter_by(browser=bindparam("browser")).where(thing == bindparam("id"))

    def holds(self, database: Database, browser: str, thing_id: str) -> bool:
        return database.row(self._one, browser=browser, id=thing_id) is not None

    def add(self, database: Database, browser: str, thing_id: str) -> None:
        if not self.holds(database, browser, thing_id):
            database.add(
                self._thing.table, browser=browser, since=time.time(), **{self._thing.name: thing_id}
            )

    def held(
        self, database: Database, browser: str, records: Select[*tuple[Any, ...]], build: Callable[..., T]
    ) -> list[tuple[T, float]]:
        """The newest first, each with the time since which it is held. `records` selects the id first."""
        thing, holders = self._thing, self._thing.table
        query = records.add_columns(holders.c.since).join(holders, thing == records.selected_columns[0])
        rows = database.rows(query.where(holders.c.browser == browser).order_by(holders.c.since.desc()))
        return [(build(*record), since) for *record, since in rows]


OF_TABLES, OF_TREES = Holders(table_holders.c.table_id), Holders(tree_holders.c.tree_id)
