"""The SQL schema. `migrations` brings an older database up to it."""

from sqlalchemy import JSON, Column, Float, ForeignKey, Integer, LargeBinary, MetaData, String, Table, Text

metadata = MetaData()
ID = String(32)


def _belongs_to(name: str, parent: str, **options: bool) -> Column[str]:
    return Column(name, ID, ForeignKey(f"{parent}.id", ondelete="CASCADE"), index=True, **options)  # type: ignore[arg-type]


secrets = Table(
    "secrets",
    metadata,
    Column("name", String(32), primary_key=True),
    Column("value", Text, nullable=False),
)

# A file as it was sent. Deleting it takes every reading of it, and their trees.
uploads = Table(
    "uploads",
    metadata,
    Column("id", ID, primary_key=True),
    Column("name", Text, nullable=False),
    Column("example", Text),  # which example this is: they are open to all and have no owner
    Column("owner_key", ID),
    Column("browser", ID),
    Column("created", Float, nullable=False),
    Column("content", LargeBinary, nullable=False),
)

tables = Table(
    "tables",
    metadata,
    Column("id", ID, primary_key=True),
    _belongs_to("upload_id", "uploads", nullable=False),
    Column("rows", Integer, nullable=False),
    Column("width", Integer, nullable=False),
    Column("reading", JSON, nullable=False),  # the options that were given
    Column("facts", Text, nullable=False),
)

columns = Table(
    "table_columns",
    metadata,
    _belongs_to("table_id", "tables", primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("kind", String(16), nullable=False),
    Column("facts", Text, nullable=False),
    Column("arrays", LargeBinary, nullable=False),
)

trees = Table(
    "trees",
    metadata,
    Column("id", ID, primary_key=True),
    _belongs_to("table_id", "tables"),
    _belongs_to("upload_id", "uploads"),  # in place of a table, for a tree that was opened from a file
    Column("recipe", JSON, nullable=False),  # as it was given
    Column("summary", JSON, nullable=False),
    Column("facts", Text, nullable=False),
    Column("arrays", LargeBinary, nullable=False),
)

results = Table(
    "results",
    metadata,
    _belongs_to("tree_id", "trees", primary_key=True),
    Column("name", ID, primary_key=True),
    _belongs_to("table_id", "tables"),
    Column("facts", Text, nullable=False),
    Column("arrays", LargeBinary, nullable=False),
)

# The tables whose link a browser has, and the trees that it grew.
table_holders = Table(
    "table_holders",
    metadata,
    Column("browser", ID, primary_key=True),
    _belongs_to("table_id", "tables", primary_key=True),
    Column("since", Float, nullable=False),
)

tree_holders = Table(
    "tree_holders",
    metadata,
    Column("browser", ID, primary_key=True),
    _belongs_to("tree_id", "trees", primary_key=True),
    Column("since", Float, nullable=False),
)

jobs = Table(
    "jobs",
    metadata,
    Column("id", ID, primary_key=True),
    _belongs_to("upload_id", "uploads"),
    Column("task", String(32), nullable=False),
    Column("args", JSON, nullable=False),
    Column("state", String(16), nullable=False, index=True),
    Column("progress", Float, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("owner", ID),  # the server that has leased it
    Column("lease", Float, nullable=False),  # until when; for a refused job, when that was
    Column("created", Float, nullable=False),
    Column("result", JSON),
    Column("content", LargeBinary),  # a file to work on, and when the work is done, the file that it made
)

exercises = Table(
    "exercises",
    metadata,
    Column("id", ID, primary_key=True),
    _belongs_to("table_id", "tables", nullable=False),
    Column("teacher_key", ID, nullable=False, index=True, unique=True),
    Column("seed", ID, nullable=False),
    Column("browser", ID, index=True),
    Column("state", String(16), nullable=False),  # open, closed or released
    Column("created", Float, nullable=False),
    Column("setup", JSON, nullable=False),
    Column("model", JSON, nullable=False),
    Column("cells", JSON, nullable=False),
)

attempts = Table(
    "attempts",
    metadata,
    Column("id", ID, primary_key=True),
    _belongs_to("exercise_id", "exercises", nullable=False),
    Column("student", Text, nullable=False),
    Column("name_key", Text, nullable=False),
    Column("browser", ID),
    Column("created", Float, nullable=False),
    Column("updated", Float, nullable=False),
    Column("version", Integer, nullable=False),  # counts the changes, so that two at once lose neither
    Column("cells", JSON, nullable=False),
    Column("entries", JSON, nullable=False),
    Column("tally", JSON, nullable=False),
)
