from contextlib import closing

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from webapp.storage import exercises  # noqa: F401 (its tables join the metadata)
from webapp.storage.database import Database
from webapp.storage.schema import metadata


def test_the_migrations_build_the_schema_that_the_code_uses(tmp_path):
    with closing(Database(tmp_path / "100% new")) as database:
        database.migrate()
        secret = database.secret("cookie")
        database.migrate()
        with database.engine.connect() as connection:
            assert compare_metadata(MigrationContext.configure(connection), metadata) == []
        assert database.secret("cookie") == secret
