"""Say that the database is damaged, and what mends it."""

import sqlite3

from sqlalchemy.engine import ExceptionContext

from gaintree.errors import NoRoom
from gaintree.i18n import _

SQLITE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
POSTGRES_STATES = ("XX001", "XX002")  # data_corrupted, index_corrupted


class Damaged(NoRoom):
    """What was stored cannot be read back."""

    status = 503


def damaged() -> Damaged:
    return Damaged(_("The database is damaged. Its host can bring back a backup with: gaintree restore FILE"))


def explain_damage(context: ExceptionContext) -> None:
    error = context.original_exception
    primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if primary_code in SQLITE_CODES or getattr(error, "sqlstate", None) in POSTGRES_STATES:
        raise damaged() from error
