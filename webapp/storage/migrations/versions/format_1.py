"""The first format."""

from alembic import op
from sqlalchemy import JSON, Column, Float, ForeignKey, Integer, LargeBinary, String, Text

revision = "1"
down_revision = None


def _key(name: str = "id") -> Column[str]:
    return Column(name, String(32), primary_key=True)


def _link(name: str, parent: str, key: bool = False, nullable: bool = False) -> Column[str]:
    target = ForeignKey(f"{parent}.id", ondelete="CASCADE")
    return Column(name, String(32), target, index=True, primary_key=key, nullable=nullable)


def upgrade() -> None:
    op.create_table("secrets", _key("name"), Column("value", Text, nullable=False))
    op.create_table(
        "uploads",
        _key(),
        Column("name", Text, nullable=False),
        Column("example", Text),
        Column("owner_key", String(32)),
        Column("browser", String(32)),
        Column("created", Float, nullable=False),
        Column("content", LargeBinary, nullable=False),
    )
    op.create_table(
        "tables",
        _key(),
        _link("upload_id", "uploads"),
        Column("rows", Integer, nullable=False),
        Column("width", Integer, nullable=False),
        Column("reading", JSON, nullable=False),
        Column("facts", Text, nullable=False),
    )
    op.create_table(
        "table_columns",
        _link("table_id", "tables", key=True),
        Column("position", Integer, primary_key=True),
        Column("kind", String(16), nullable=False),
        Column("facts", Text, nullable=False),
        Column("arrays", LargeBinary, nullable=False),
    )
    op.create_table(
        "trees",
        _key(),
        _link("table_id", "tables", nullable=True),
        _link("upload_id", "uploads", nullable=True),
        Column("recipe", JSON, nullable=False),
        Column("summary", JSON, nullable=False),
        Column("facts", Text, nullable=False),
        Column("arrays", LargeBinary, nullable=False),
    )
    op.create_table(
        "results",
        _link("tree_id", "trees", key=True),
        _key("name"),
        _link("table_id", "tables", nullable=True),
        Column("facts", Text, nullable=False),
        Column("arrays", LargeBinary, nullable=False),
    )
    for held in ("table", "tree"):
        op.create_table(
            f"{held}_holders",
            _key("browser"),
            _link(f"{held}_id", f"{held}s", key=True),
            Column("since", Float, nullable=False),
        )
    op.create_table(
        "jobs",
        _key(),
        _link("upload_id", "uploads", nullable=True),
        Column("task", String(32), nullable=False),
        Column("args", JSON, nullable=False),
        Column("state", String(16), nullable=False, index=True),
        Column("progress", Float, nullable=False),
        Column("attempts", Integer, nullable=False),
        Column("owner", String(32)),
        Column("lease", Float, nullable=False),
        Column("created", Float, nullable=False),
        Column("result", JSON),
        Column("content", LargeBinary),
    )
