"""What was acknowledged survives kill -9."""

import multiprocessing
import os
import random
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException
from urllib.error import HTTPError

import pytest
from sqlalchemy import text

from tests.hosting.remote import call, upload
from webapp.settings import Settings
from webapp.storage import jobs

KILLS, WRITERS, MOST_WRITES = 50, 3, 200
LOADED_ONCE = ["webapp.web.server", "webapp.web.api", "alembic.command", "tests.hosting.test_kills"]


def serve(home, pipe):
    """The real server, but for warming up. Every third table is read by a job.

    A job that is cut off three times is given up, which has a test of its own. Here any job may be.
    """
    from webapp.actions import tasks
    from webapp.web import server

    os.setsid()
    tasks.QUICK_TEXT_BYTES = 100
    server.warm = lambda site: site.database.change(text("UPDATE jobs SET attempts = 0"))
    server.serve(Settings(home=home, port=0, workers=1), lambda address, _others: pipe.send(address[:-1]))


def write(address, name, acknowledged, begun):
    """Until the server is gone. Each table has a class of its own."""
    try:
        for number in range(MOST_WRITES):
            label, rows = f"{name}-{number}", 40 if number % 3 == 2 else 2
            status, job, table = upload(
                address, ("sky\ty\n" + f"sun\t{label}\nrain\tno\n" * (rows // 2)).encode()
            )
            acknowledged.append((job or f"/api/tables/{table['id']}", "rows", rows))
            begun.set()
            if status == 201:
                _, job, tree = call(f"{address}/api/trees", {"table": table["id"]})
                acknowledged.append(
                    (job, "leaves", 2)
                    if job
                    else (f"/t/{tree['id']}.nested", "sky", {"sun": label, "rain": "no"})
                )
    except HTTPError:
        raise
    except (OSError, HTTPException, ValueError):
        return


@pytest.mark.skipif(os.name != "posix", reason="It kills process groups.")
def test_a_server_that_is_killed_at_50_random_moments_loses_nothing(tmp_path, start):
    context, dice, acknowledged = multiprocessing.get_context("forkserver"), random.Random(7), []
    context.set_forkserver_preload(LOADED_ONCE)
    for life in range(KILLS):
        ours, theirs = context.Pipe()
        (server := context.Process(target=serve, args=[tmp_path, theirs])).start()
        with ours, theirs, ThreadPoolExecutor(WRITERS) as pool:
            try:
                assert ours.poll(90)
                address, begun = ours.recv(), threading.Event()
                writers = [
                    pool.submit(write, address, f"c{life}-{n}", acknowledged, begun) for n in range(WRITERS)
                ]
                assert begun.wait(90)
                time.sleep(dice.uniform(0, 0.2))
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(server.pid, signal.SIGKILL)
                server.kill()
                server.join()
        for writer in writers:
            writer.result()

    client = start(home=tmp_path)
    assert {key for _, key, _ in acknowledged} >= {"rows", "sky"}
    assert any("/jobs/" in path for path, _, _ in acknowledged)
    for path, key, value in acknowledged:
        assert client.settle(client.get(path)).json.get(key) == value, path
    assert client.site.database.rows(text("PRAGMA integrity_check")) == [("ok",)]
    assert client.site.database.rows(text("PRAGMA foreign_key_check")) == []


def test_a_job_that_was_cut_off_three_times_is_given_up(start):
    client = start()
    job = jobs.Job("a" * 32, "write_table", {"language": "en"}, attempts=3)
    client.site.database.add(jobs.jobs, **vars(job), created=time.time(), lease=0)
    assert "cut off again and again" in client.settle(client.get(f"/api/jobs/{job.id}")).json["message"]
