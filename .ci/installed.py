"""Do the main job with the gaintree that is installed beside this Python."""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

COMMAND = Path(sys.executable).with_name("gaintree")
fetch = build_opener(ProxyHandler({})).open


@contextmanager
def serving(home: str) -> Iterator[str]:
    options = ["--port", "0", "--home", home, "--no-browser"]
    with subprocess.Popen([COMMAND, *options], stderr=subprocess.PIPE, text=True) as server:
        try:
            yield next(filter(None, (re.search(r"http://[\d.:]+", line) for line in server.stderr)))[0]
        finally:
            server.terminate()


with tempfile.TemporaryDirectory() as home:
    with serving(home) as address:
        page = fetch(f"{address}/examples/watermelon-2")
        tree_id = page.url.rpartition("/")[2]
        assert "0.381" in page.read().decode()
        assert "信息增益" in fetch(Request(page.url, headers={"Accept-Language": "zh"})).read().decode()
        assert b"TreeView" in fetch(f"{address}/static/tree-view.js").read()
        assert fetch(f"{page.url}.png").read().startswith(b"\x89PNG")
        assert fetch(f"{page.url}.pdf").read().startswith(b"%PDF")
        assert "/api/trees" in json.load(fetch(f"{address}/api/openapi.json"))["paths"]
    with serving(home) as address:  # the table and the tree now come from the database
        assert json.load(fetch(f"{address}/api/trees/{tree_id}/nodes/1"))["features"]
        rows = json.dumps({"rows": [{"纹理": "模糊"}]}).encode()
        answer = fetch(
            Request(f"{address}/api/trees/{tree_id}/classify", rows, {"Content-Type": "application/json"})
        )
        assert json.load(answer)["results"][0]["prediction"] == "否"

small = subprocess.check_output([COMMAND, "grow", "-"], input=b"sky,y\nsun,go\nrain,stay\n")
assert b"sky = sun: go" in small
# So many rows that the engine is compiled.
lines = (f"{row % 997 / 10},{row % 89},{'low' if row % 997 < 500 else 'high'}\n" for row in range(400_000))
large = subprocess.check_output([COMMAND, "grow", "-"], input=f"x,z,y\n{''.join(lines)}".encode())
assert b"x <= 49.95: low" in large.replace("≤".encode(), b"<=")
print(f"{COMMAND.parent.parent.name}: the main job runs")
