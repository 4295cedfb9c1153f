import io
import re
import time

import pytest
from flask.testing import FlaskClient
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from tests.support import tsv
from webapp.ids import derived_id, masked
from webapp.settings import Settings
from webapp.web import create_app
from webapp.worker import open_site


class Client(FlaskClient):
    def settle(self, reply):
        """Follow a 202 until the work has ended."""
        location, deadline = reply.location, time.monotonic() + 120
        while reply.status_code == 202:
            assert time.monotonic() < deadline
            time.sleep(0.02)
            reply = self.get(location)
        return reply

    def upload(self, source, **fields):
        content = tsv(source) if isinstance(source, str) else source
        edge, body = encode_multipart({"file": FileStorage(io.BytesIO(content), "table.tsv"), **fields})
        return self.post("/api/tables", data=body, content_type=f"multipart/form-data; boundary={edge}")

    def grow(self, source, **recipe):
        """The table's JSON, and the tree's id."""
        table = self.settle(self.upload(source)).json
        return table, self.settle(self.post("/api/trees", json={"table": table["id"], **recipe})).json["id"]

    def after(self, tree, before):
        """The address that this browser is given for a tree that it made from another."""
        self.get("/")
        with self.session_transaction() as session:
            browser = derived_id("browser", session["csrf_token"])
        return f"/t/{tree}?was={masked(before, browser, tree)}"

    def send(self, path, **fields):
        """Send a form as a browser would, with its token."""
        token = re.search(r'name="csrf_token" value="([^"]+)"', self.get("/").text)[1]
        return self.post(path, data={"csrf_token": token, **fields}, follow_redirects=True)


@pytest.fixture
def site(tmp_path):
    with open_site(Settings(home=tmp_path, max_megabytes=2, workers=1)) as opened:
        yield opened


@pytest.fixture
def app(site):
    made = create_app(site)
    made.test_client_class = Client
    return made


@pytest.fixture
def client(app):
    return app.test_client()


@pytest.fixture
def stranger(app):
    return app.test_client()
