"""Do the main job with the gaintree that is installed beside this Python."""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

COMMAND = Path(sys.executable).with_name("gaintree")
fetch = build_opener(ProxyHandler({})).open

with tempfile.TemporaryDirectory() as home:
    options = ["--port", "0", "--home", home, "--no-browser"]
    with subprocess.Popen([COMMAND, *options], stderr=subprocess.PIPE, text=True) as server:
        try:
            address = next(filter(None, (re.search(r"http://[\d.:]+", line) for line in server.stderr)))[0]
            page = fetch(f"{address}/examples/watermelon-2")
            assert "0.381" in page.read().decode()
            assert b"TreeView" in fetch(f"{address}/static/tree-view.js").read()
            assert fetch(f"{page.url}.png").read().startswith(b"\x89PNG")
            rows = json.dumps({"rows": [{"纹理": "模糊"}]}).encode()
            answer = fetch(Request(page.url.replace("/t/", "/api/trees/") + "/classify", rows))
            assert json.load(answer)["results"][0]["prediction"] == "否"
        finally:
            server.terminate()
tree = subprocess.check_output([COMMAND, "grow", "-"], input=b"sky,y\nsun,go\nrain,stay\n")
assert b"sky = sun: go" in tree
print(f"{COMMAND.parent.parent.name}: the main job runs")
