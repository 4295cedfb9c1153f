"""What Windows, macOS and a wrong clock do differently, played here."""

import mimetypes
import socket
import threading
import time
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import pytest
from flask.sessions import SecureCookieSessionInterface
from waitress.server import create_server
from waitress.wasyncore import close_all

from gaintree.errors import Refusal
from tests.programs import free_port
from tests.support import example
from webapp.folders import STATIC
from webapp.settings import Settings
from webapp.web import server, waitress_channel

DAY = 24 * 3600


def test_static_files_have_our_types_whatever_the_registry_says(start, monkeypatch):
    monkeypatch.setattr(mimetypes, "guess_type", lambda *_, **__: ("text/plain", None))
    client = start()
    found = {
        (file.suffix, client.get(f"/static/{file.name}", buffered=True).mimetype) for file in STATIC.iterdir()
    }
    assert found == {(".js", "text/javascript"), (".css", "text/css"), (".svg", "image/svg+xml")}
    table = client.upload(example("fish")).json["id"]
    assert client.get(f"/d/{table}/table.csv").mimetype == "text/csv"


@pytest.mark.parametrize(
    ("allowed", "ceiling", "granted", "connections_"),
    [(256, None, 10_240, 3413), (256, None, 5000, 1365), (1024, 2048, 2048, 682), (1024, None, 10**6, 4000)],
)
def test_as_many_files_are_taken_as_the_system_grants(monkeypatch, allowed, ceiling, granted, connections_):
    resource = pytest.importorskip("resource")

    def set_limit(_kind, limits):
        if limits[0] > granted:
            raise ValueError("current limit exceeds maximum limit")

    monkeypatch.setattr(resource, "getrlimit", lambda _kind: (allowed, ceiling or resource.RLIM_INFINITY))
    monkeypatch.setattr(resource, "setrlimit", set_limit)
    assert server.connection_limit() == connections_


def test_without_poll_the_connections_fit_in_one_select(monkeypatch):
    monkeypatch.delattr("select.poll", raising=False)
    assert server.connection_limit() == 500


def test_idle_connections_make_way_and_an_upload_that_falters_does_not(monkeypatch):
    """This fails if waitress changes anything that `waitress_channel` relies on."""

    def echo(environ, start_response):
        start_response("200 OK", [("Content-Length", environ.get("CONTENT_LENGTH", "0"))])
        return [environ["wsgi.input"].read()]

    monkeypatch.setattr(waitress_channel, "IDLE_SECONDS", 0.5)
    running = create_server(echo, channels := {}, host="127.0.0.1", port=0, connection_limit=30)
    waitress_channel.install(channels.values())
    (thread := threading.Thread(target=running.run)).start()
    with ExitStack() as stack:
        stack.callback(running.task_dispatcher.shutdown)
        stack.callback(thread.join)
        stack.callback(running.trigger.pull_trigger, lambda: close_all(channels))
        slow, *crowd = (
            stack.enter_context(closing(HTTPConnection("127.0.0.1", running.effective_port, timeout=60)))
            for _ in range(70)
        )
        slow.request("POST", "/", b"ab", {"Content-Length": "4"})
        for visitor in crowd:
            visitor.request("POST", "/", b"hello")
            assert visitor.getresponse().read() == b"hello"
        slow.send(b"cd")
        assert slow.getresponse().read() == b"abcd"


def test_a_busy_port_is_refused_where_binding_it_would_succeed(tmp_path, monkeypatch):
    monkeypatch.setattr(server, "create_server", lambda *_, **__: pytest.fail("It was bound."))
    monkeypatch.setattr("signal.signal", lambda *_: None)
    with socket.create_server(("127.0.0.1", 0)) as other, pytest.raises(Refusal, match="--port"):
        server.serve(Settings(home=tmp_path, port=other.getsockname()[1]), print)
    server.check_port_is_free("127.0.0.1", free_port())


@pytest.mark.parametrize("shift", [-60, -3000 * DAY, 399 * DAY, 900 * DAY])
def test_a_browser_keeps_its_rights_and_its_cookie_is_renewed(start, monkeypatch, shift):
    client, now = start(), time.time
    table = client.send("/", text="a,y\n1,x\n2,z").request.path
    cookie = client.get_cookie(client.application.config["SESSION_COOKIE_NAME"])
    monkeypatch.setattr("time.time", lambda: now() + shift)
    renewed = client.get(table).headers["Set-Cookie"]
    assert f"Max-Age={400 * DAY}" in renewed
    assert renewed.startswith(f"{cookie.key}={cookie.value};")
    assert "Set-Cookie" not in client.get("/static/base.css", buffered=True).headers
    assert client.send(f"{table}/delete").status_code == 200
    assert client.get(table).status_code == 404


def test_a_cookie_of_flasks_own_keeps_its_rights_and_a_forged_one_has_none(start):
    client = start()
    app, ours = client.application, client.application.session_interface
    app.session_interface = SecureCookieSessionInterface()
    table = client.send("/", text="a,y\n1,x\n2,z").request.path
    app.session_interface, name = ours, app.config["SESSION_COOKIE_NAME"]
    (forger := app.test_client()).set_cookie(name, client.get_cookie(name).value[:-4] + "AAAA")
    assert [visitor.send(f"{table}/delete").status_code for visitor in (forger, client)] == [403, 200]
