"""Jobs that an earlier release stored still finish, and lead to their results."""

import json
import re
import sqlite3
from contextlib import closing
from contextvars import copy_context

from tests.hosting.test_format_1 import FILES
from webapp.jobs.queue import JobQueue
from webapp.storage import schema
from webapp.storage.database import FILE
from webapp.web.pages.jobs import HANDLERS
from webapp.worker import TASKS, run_job

# Where each led in that release, except that a refused file of rows now leads back to its form.
KNOWN = json.loads((FILES / "jobs-690d890.json").read_text("utf-8"))


def parts_of(url):
    """Without the value of `was`, which is now masked for each browser."""
    return set(re.split("[?&]", re.sub(r"was=\w+", "was", url.removesuffix("?"))))


def test_stored_jobs_finish_and_lead_to_their_results(start, tmp_path, monkeypatch):
    with closing(sqlite3.connect(tmp_path / FILE)) as database:
        database.executescript((FILES / "jobs-690d890.sql").read_text("utf-8"))
        database.executescript("UPDATE jobs SET created = 1e12; UPDATE uploads SET created = 1e12")
    monkeypatch.setattr(JobQueue, "_take_more", lambda _self: None)
    client = start(home=tmp_path)
    client.set_cookie(*KNOWN["cookie"])
    for job in client.site.database.rows(schema.jobs.select().filter_by(state="running")):
        if job.task in HANDLERS:
            assert "<progress" in client.get(f"/jobs/{job.id}").text, job.task
        copy_context().run(run_job, client.site.settings, job.id)

    for job in KNOWN["jobs"]:
        reply = client.get(job["url"], follow_redirects=True)
        assert (reply.status_code, reply.mimetype) == (job["status"], job["type"]), job["what"]
        assert parts_of(reply.request.full_path) == parts_of(job["leads_to"]), job["what"]
        assert reply.text == job.get("text", reply.text), job["what"]


def test_every_task_has_a_result_page_unless_it_makes_a_view_or_a_part_of_a_job():
    views = {"write_tree", "score_node", "find_parting", "mark_drafts", "explain_difference"}
    assert TASKS.keys() - HANDLERS.keys() == views | {"try_some_folds"}
