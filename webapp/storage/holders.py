"""The tables whose link a browser has, and the trees that it grew."""

import time
from collections.abc import Callable
from typing import Any, TypeVar

from sqlalchemy import Column, Select, bindparam, select

from webapp.storage.database import Database
from webapp.storage.facts import fact, settled
from webapp.storage.schema import table_holders, tree_holders

T = TypeVar("T")


class Holders:
    def __init__(self, thing: Column[str]) -> None:
        self._thing, since = thing, thing.table.c.since
        self._all = select(thing, since).filter_by(browser=bindparam("browser")).order_by(since.desc())
        self._one = self._all.where(thing == bindparam("id"))

    @fact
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
        if not (times := self._times(database, browser)):
            return []
        ours = self._all.with_only_columns(self._thing).order_by(None)
        with settled():
            rows = database.rows(records.where(records.selected_columns[0].in_(ours)), browser=browser)
        found = {row[0]: build(*row) for row in rows}
        return [(found[thing_id], since) for thing_id, since in times if thing_id in found]

    @fact
    def _times(self, database: Database, browser: str) -> list[tuple[Any, ...]]:
        return [tuple(row) for row in database.rows(self._all, browser=browser)]


OF_TABLES, OF_TREES = Holders(table_holders.c.table_id), Holders(tree_holders.c.tree_id)
