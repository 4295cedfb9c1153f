"""Times the main job through HTTP and the command line, on a small and two large tables.

uv run python -m benchmarks.serving [ROWS]
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from time import perf_counter, sleep
from typing import Any

from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from benchmarks.tables import as_table, draw, race
from webapp.engine.warmup import warm_up
from webapp.folders import DATA
from webapp.tables.writer import to_tsv

COMMAND = str(Path(sys.executable).with_name("gaintree"))
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


class Client:
    def __init__(self, port: int) -> None:
        self.connection = HTTPConnection("127.0.0.1", port)

    def call(self, path: str, body: bytes | None = None, kind: str = "application/json") -> bytes:
        """Waits for long work, and follows redirects."""
        self.connection.request("GET" if body is None else "POST", path, body, {"Content-Type": kind})
        reply = self.connection.getresponse()
        content = reply.read()
        if reply.status >= 400:
            raise RuntimeError(f"{reply.status}: {content[:200]!r}")
        while reply.status == 202:
            sleep(0.02)
            self.connection.request("GET", reply.headers["Location"])
            content = (reply := self.connection.getresponse()).read()
        return self.call(reply.headers["Location"]) if reply.status in (302, 303) else content

    def post(self, path: str, **fields: Any) -> Any:
        return json.loads(self.call(path, json.dumps(fields).encode()))

    def upload(self, file: Path) -> str:
        with file.open("rb") as stream:
            edge, body = encode_multipart({"file": FileStorage(stream, file.name)})
        return str(json.loads(self.call("/api/tables", body, f"multipart/form-data; boundary={edge}"))["id"])


@contextmanager
def server(home: Path) -> Iterator[int]:
    """Gives its port, once it has loaded the engine."""
    warm_up()
    words = [COMMAND, "--port", "0", "--home", str(home), "--no-browser"]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True, env=ENVIRONMENT) as process:
        try:
            found = next(
                filter(None, (re.search(r"http://[\d.]+:(\d+)", line) for line in process.stderr or ()))
            )
            sleep(6)
            yield int(found[1])
        finally:
            process.terminate()


def first_times(client: Client, file: Path) -> dict[str, float]:
    """Each step for the first time, so that nothing comes from a cache."""
    times: dict[str, float] = {}

    def timed(name: str, work: Callable[[], Any]) -> Any:
        start = perf_counter()
        result = work()
        times[name] = perf_counter() - start
        return result

    table = timed("upload", lambda: client.upload(file))
    timed("table page", lambda: client.call(f"/d/{table}"))
    tree = timed("grow", lambda: client.post("/api/trees", table=table))["id"]
    for name, view in {
        "picture": ".png",
        "tree page": "",
        "another node": "?node=2",
        "arithmetic": "/nodes/0/features/1",
        "a step": "/steps/2",
        "a question": "/ask",
        "JSON": ".json",
    }.items():
        timed(name, partial(client.call, f"/t/{tree}{view}"))
    timed("10 folds", lambda: client.post(f"/api/trees/{tree}/evaluations"))
    times["tree page again"] = race({"page": lambda: client.call(f"/t/{tree}")}, 20)["page"]
    words = [COMMAND, "grow", str(file), "--format", "png"]
    run = partial(subprocess.run, words, capture_output=True, check=True, env=ENVIRONMENT)
    times["grow to PNG, whole command"] = race({"command": run}, 2)["command"]
    return times


def main(rows: int) -> None:
    with tempfile.TemporaryDirectory() as scratch, server(Path(scratch, "home")) as port:
        files = {"24 rows": DATA / "lenses.tsv"}
        for kind in ("nominal", "numeric"):
            files[f"{rows:,} {kind}"] = file = Path(scratch, f"{kind}.tsv")
            file.write_text(to_tsv(as_table(*draw(rows, kind == "nominal", seed=5))))
        client = Client(port)
        client.call("/examples/fish")
        results = {name: first_times(client, file) for name, file in files.items()}
    print(f"{'milliseconds':28}", *(f"{name:>18}" for name in results))
    for step in results["24 rows"]:
        print(f"{step:28}", *(f"{1000 * times[step]:18,.1f}" for times in results.values()))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
