"""Exercises and attempts."""

from alembic import op
from sqlalchemy import JSON, Column, Float, Integer, String, Text

from webapp.storage.migrations.versions.format_1 import _key, _link

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.create_table(
        "exercises",
        _key(),
        _link("table_id", "tables"),
        Column("teacher_key", String(32), nullable=False, index=True, unique=True),
        Column("seed", String(32), nullable=False),
        Column("browser", String(32), index=True),
        Column("state", String(16), nullable=False),
        Column("created", Float, nullable=False),
        *(Column(name, JSON, nullable=False) for name in ("setup", "model", "cells")),
    )
    op.create_table(
        "attempts",
        _key(),
        _link("exercise_id", "exercises"),
        *(Column(name, Text, nullable=False) for name in ("student", "name_key")),
        Column("browser", String(32)),
        *(Column(name, Float, nullable=False) for name in ("created", "updated")),
        Column("version", Integer, nullable=False),
        *(Column(name, JSON, nullable=False) for name in ("cells", "entries", "tally")),
    )
