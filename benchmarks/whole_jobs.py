"""Time what a user waits for, over HTTP and on the command line, beside what they would write themselves."""

import shutil
import subprocess
import sys
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.report import Result, Runs, compare, timed
from benchmarks.serving import COMMAND, ENVIRONMENT, Client, bare_server, server
from benchmarks.tables import as_table, draw
from gaintree.tables.writer import to_tsv
from webapp.folders import DATA

SMALL = DATA / "lenses.tsv"
ROWS = 100_000
UPLOAD_GOALS = {"24 rows": 4, "nominal": 4, "numeric": 10}
COMMAND_GOAL, PAGE_GOAL = 3, 0.1
REQUESTS = 100
SMALL_ROUNDS, LARGE_ROUNDS = 30, 5  # each of the server's threads is 2 ms slower at its first picture
SCRIPT = "benchmarks.drivers.script"


def uploading(client: Client, kind: str, folder: Path) -> None:
    content = (
        SMALL.read_bytes() if kind == "24 rows" else to_tsv(as_table(*draw(ROWS, kind == "nominal"))).encode()
    )
    turns, file = count(), folder / "table.tsv"

    def to_picture() -> None:
        client.call(f"/t/{client.post('/api/trees', table=client.upload(file))['id']}.png")

    def ours() -> Result:
        file.write_bytes(b"x%d" % next(turns) + content)  # a new name for a column, so that nothing is cached
        return timed(to_picture)()

    ours()  # the server starts its workers at the first long job
    drawer = "plot_tree" if kind == "24 rows" else "dot"
    peers: Runs = {}
    if find_spec("pandas") and (drawer != "dot" or shutil.which("dot")):
        script = getattr(import_module(SCRIPT), f"by_{drawer}")
        script(SMALL.read_bytes())
        peers[f"pandas, scikit-learn and {drawer}"] = timed(partial(script, content))
    rounds = SMALL_ROUNDS if kind == "24 rows" else LARGE_ROUNDS
    compare({f"upload to picture, {kind}": ours}, peers, lambda _: UPLOAD_GOALS[kind], rounds)


def opening(client: Client) -> None:
    page = f"/t/{client.post('/api/trees', table=client.upload(SMALL))['id']}"

    def each(visitor: Client, path: str) -> Result:
        return Result(timed(lambda: [visitor.call(path) for _ in range(REQUESTS)])().seconds / REQUESTS)

    with bare_server() as port:
        peers: Runs = {"bare Flask": partial(each, Client(port), "/")}
        compare({"a shared tree page": partial(each, client, page)}, peers, lambda _: PAGE_GOAL, 10)


def over_http() -> None:
    with TemporaryDirectory() as folder, server(Path(folder, "home")) as port:
        client = Client(port)
        for kind in UPLOAD_GOALS:
            uploading(client, kind, Path(folder))
        opening(client)


def whole_command() -> None:
    run = partial(subprocess.run, capture_output=True, check=True, env=ENVIRONMENT)
    ours = timed(partial(run, [COMMAND, "grow", str(SMALL), "--format", "png"]))
    script = timed(partial(run, [sys.executable, "-m", SCRIPT, str(SMALL)]))
    peers = {"a pandas and scikit-learn script": script} if find_spec("pandas") else {}
    for warming in (ours, *peers.values()):
        warming()
    compare({"gaintree grow to a PNG, 24 rows": ours}, peers, lambda _: COMMAND_GOAL)
