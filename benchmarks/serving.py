"""Real servers on loopback, and those who visit them."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection, HTTPResponse
from io import BytesIO
from pathlib import Path
from time import sleep
from typing import Any

from werkzeug.datastructures import FileStorage
from werkzeug.test import stream_encode_multipart

from gaintree.engine.warmup import warm_up

COMMAND = str(Path(sys.executable).with_name("gaintree"))
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
WARMING_SECONDS = 6


class Refused(RuntimeError):
    """gaintree will not do this with such an input."""


class Client:
    """A script, which keeps no cookie."""

    pause = 0.02  # seconds between two looks at long work

    def __init__(self, port: int) -> None:
        self.connection = HTTPConnection("127.0.0.1", port)
        self.headers: dict[str, str] = {}
        self.path = ""  # of the last request

    def request(self, path: str, body: bytes | None, kind: str) -> tuple[HTTPResponse, bytes]:
        headers = self.headers if body is None else self.headers | {"Content-Type": kind}
        self.connection.request("GET" if body is None else "POST", path, body, headers)
        reply, self.path = self.connection.getresponse(), path
        return reply, reply.read()

    def call(self, path: str, body: bytes | None = None, kind: str = "application/json") -> bytes:
        """Waits for long work, and follows redirects."""
        while True:
            (reply, content), body = self.request(path, body, kind), None
            if reply.status >= 400:
                raise (Refused if reply.status == 400 else RuntimeError)(
                    f"{reply.status} at {path}: {content[:200]!r}"
                )
            if reply.status == 202 or (path.startswith("/jobs/") and b"data-job" in content):
                sleep(self.pause)
            elif reply.status not in (302, 303):
                return content
            path = reply.headers.get("Location", path).partition("#")[0]

    def post(self, path: str, **fields: Any) -> Any:
        return json.loads(self.call(path, json.dumps(fields).encode()))

    def send(self, path: str, file: Path | None = None, **fields: str) -> bytes:
        files = {"file": FileStorage(BytesIO(file.read_bytes()), file.name)} if file else {}
        body, _length, edge = stream_encode_multipart(fields | files, use_tempfile=False)
        return self.call(path, body.read(), f"multipart/form-data; boundary={edge}")

    def upload(self, file: Path) -> str:
        return str(json.loads(self.send("/api/tables", file))["id"])


class Browser(Client):
    token = ""

    def request(self, path: str, body: bytes | None, kind: str) -> tuple[HTTPResponse, bytes]:
        reply, content = super().request(path, body, kind)
        if cookie := reply.headers.get("Set-Cookie"):
            self.headers["Cookie"] = cookie.partition(";")[0]
        return reply, content

    def arrive(self) -> None:
        (self.token,) = set(re.findall(r'name="csrf_token" value="([^"]+)"', self.call("/").decode()))

    def send(self, path: str, file: Path | None = None, **fields: str) -> bytes:
        return super().send(path, file, csrf_token=self.token, **fields)


def run_command(*words: object) -> None:
    ended = subprocess.run([COMMAND, *map(str, words)], capture_output=True, check=False, env=ENVIRONMENT)
    if ended.returncode:
        said = ended.stderr.decode(errors="replace")
        raise (RuntimeError if ended.returncode < 0 or "Traceback" in said else Refused)(said)


@contextmanager
def just_started(home: Path, **variables: str) -> Iterator[int]:
    """Gives its port as soon as it has one."""
    words = [COMMAND, "--port", "0", "--home", str(home), "--no-browser"]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True, env=ENVIRONMENT | variables) as process:
        try:
            found = (re.search(r"http://[\d.]+:(\d+)", line) for line in process.stderr or ())
            yield int(next(filter(None, found))[1])
        finally:
            process.terminate()


@contextmanager
def server(home: Path) -> Iterator[int]:
    """Gives its port, once it has loaded the engine."""
    warm_up()
    with just_started(home) as port:
        sleep(WARMING_SECONDS)
        yield port


@contextmanager
def bare_server() -> Iterator[int]:
    """Its page at / does nothing."""
    command = [sys.executable, "-m", "benchmarks.drivers.bare_page"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout
            yield int(process.stdout.readline())
        finally:
            process.terminate()
