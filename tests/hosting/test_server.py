"""The real server's connections."""

from contextlib import ExitStack, closing
from http.client import HTTPConnection

from tests.support import serving


def test_a_class_holds_more_connections_open_than_waitress_would(tmp_path):
    with serving(tmp_path) as (_, address), ExitStack() as stack:
        held = [stack.enter_context(closing(HTTPConnection(address[7:], timeout=60))) for _ in range(300)]
        for _round in range(2):
            for connection in held:
                connection.request("GET", "/healthz")
            assert {connection.getresponse().read() for connection in held} == {b"ok\n"}
