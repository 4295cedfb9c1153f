"""PostgreSQL, two servers, a Dask scheduler and two workers, all on loopback."""

import json
import subprocess
import sys
from contextlib import ExitStack, closing

import pytest
from distributed import Client

from gaintree.engine.evaluation.cross_validation import Trial
from gaintree.engine.progress import NO_DEADLINE
from gaintree.engine.warmup import warm_up
from gaintree.formats.json_writer import document
from gaintree.growing import evaluate_tree
from gaintree.tables.options import Limits
from gaintree.wording.evaluation import report
from tests.hosting.remote import call, noise, settle, upload
from tests.programs import free_port, listens, until
from tests.support import grown, made_from, serving
from webapp.storage import jobs, schema
from webapp.storage.database import Database

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def school(new_postgres, tmp_path):
    url, scheduler = new_postgres(), f"tcp://127.0.0.1:{(port := free_port())}"
    warm_up()  # or each process would compile the engine for itself
    with ExitStack() as stack:

        def dask(program, *words):
            command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *words, *LOOPBACK]
            process = stack.enter_context(subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        dask("scheduler", "--port", str(port))
        workers = [
            dask("worker", scheduler, "--nthreads", "1", "--no-nanny", "--name", f"w{n}") for n in range(2)
        ]
        until(lambda: listens(port))
        shared = {"GAINTREE_DATABASE": url, "GAINTREE_SCHEDULER": scheduler, "GAINTREE_LEASE_SECONDS": "4"}
        servers = [stack.enter_context(serving(tmp_path / "unused", **shared)) for _ in range(2)]
        cluster = stack.enter_context(Client(scheduler, set_as_default=False))
        cluster.wait_for_workers(2, timeout=90)
        names = {at: info["name"] for at, info in cluster.scheduler_info()["workers"].items()}
        by_address = {at: workers[int(name[1])] for at, name in names.items()}
        yield servers, by_address, cluster, stack.enter_context(closing(Database(tmp_path, url)))


def test_a_school_survives_a_killed_worker_and_a_killed_server(school, tmp_path):
    ((first, one), (second, other)), workers, cluster, database = school
    content = noise(3000)
    table = settle(one, upload(one, content))["id"]
    tree = settle(other, call(f"{other}/api/trees", {"table": table}))["id"]

    def queue(task, **args):
        """Straight into the queue, since work this small would be done in a request."""
        job = jobs.Job(task, task, {"language": "en", "table": table, **args})
        jobs.add_job(database, job, None)
        return 202, f"/api/jobs/{task}", None

    figures = settle(one, queue("evaluate_stored", tree=tree, trial={}))
    here = grown(content).tree
    expected = report(here, evaluate_tree(here, made_from(content), Trial(), None, Limits(), NO_DEADLINE))
    assert figures == expected.model_dump(mode="json")
    assert all(
        count > 0 for count in cluster.run(lambda dask_worker: dask_worker.state.executed_count).values()
    )
    assert sum(cluster.run(lambda dask_worker: dask_worker.state.executed_count).values()) >= 10

    # While the trees are locked, the job cannot end, so it is surely cut off in its middle.
    with database.engine.begin() as lock:
        lock.exec_driver_sql("LOCK TABLE trees IN EXCLUSIVE MODE")
        started = queue("grow_stored", recipes=[{"preset": "cart"}])
        attempts = lambda: jobs.find_job(database, "grow_stored").attempts  # noqa: E731
        until(lambda: attempts() == 1)
        busy = until(lambda: [at for at, keys in cluster.processing().items() if keys])
        workers[busy[0]].kill()
        until(lambda: attempts() == 2)

        owner = lambda: database.row(schema.jobs.select().filter_by(id="grow_stored")).owner  # noqa: E731
        before = owner()
        second.kill()
        first.kill()
        with serving(tmp_path / "unused", GAINTREE_DATABASE=database.engine.url.render_as_string(False)) as (
            _,
            third,
        ):
            until(lambda: owner() not in (before, None))
            lock.rollback()
            again = call(f"{third}/t/{settle(third, started)['id']}.json")[2]
    assert again == json.loads(document(grown(content, preset="cart").tree))
    assert not (tmp_path / "unused").exists()
