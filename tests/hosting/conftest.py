from contextlib import ExitStack
from itertools import count

import psycopg
import pytest

from tests.web.conftest import Client
from webapp.settings import Settings
from webapp.web import create_app
from webapp.worker import open_site

NUMBERS = count()


@pytest.fixture
def new_postgres(postgres_url):
    def create():
        with psycopg.connect(postgres_url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {(name := f'store{next(NUMBERS)}')}")
        return f"{postgres_url.rpartition('/')[0]}/{name}"

    return create


@pytest.fixture(params=["sqlite", "postgres"])
def store(request, tmp_path):
    """The settings that name an empty store, of each kind in turn."""
    if request.param == "sqlite":
        return {"home": tmp_path / "home"}
    return {"database": request.getfixturevalue("new_postgres")()}


@pytest.fixture
def start(tmp_path):
    """Opens a server in this process, and gives a client that knows its `site`."""
    with ExitStack() as stack:

        def started(**settings):
            site = stack.enter_context(
                open_site(Settings(**{"home": tmp_path / "home", "workers": 1} | settings))
            )
            app = create_app(site)
            app.test_client_class = Client
            client = app.test_client()
            client.site = site
            return client

        yield started
