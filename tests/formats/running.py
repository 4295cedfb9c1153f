"""Run an export in Python, SQLite or PostgreSQL."""

import sqlite3
from contextlib import closing

import psycopg
from psycopg.sql import SQL, Identifier

from gaintree.formats.python import python
from gaintree.formats.sql.query import sql


def predictor(tree):
    scope = {"__builtins__": {name: value for name, value in __builtins__.items() if name != "__import__"}}
    exec(python(tree), scope)
    return scope["predict"]


def in_sqlite(tree, rows, kind=""):
    names = ["n", *('"{}" {}'.format(name.replace('"', '""'), kind) for name in rows[0])]
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"CREATE TABLE data ({', '.join(names)})")
        marks = ", ".join("?" * len(names))
        database.executemany(f"INSERT INTO data VALUES ({marks})", [[0, *row.values()] for row in rows])
        return [row[-1] for row in database.execute(sql(tree))]


def in_postgres(url, tree, rows, kinds):
    columns = [SQL("{} {}").format(Identifier(name), SQL(kind)) for name, kind in kinds.items()]
    with psycopg.connect(url) as database:
        database.execute(SQL("CREATE TEMP TABLE data ({})").format(SQL(", ").join([SQL("n int"), *columns])))
        with database.cursor().copy("COPY data FROM STDIN") as copy:
            for number, row in enumerate(rows):
                copy.write_row([number, *row.values()])
        return [row[-1] for row in sorted(database.execute(sql(tree)))]
