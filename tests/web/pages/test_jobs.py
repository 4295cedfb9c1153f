"""Long work, in real worker processes."""

import io
import multiprocessing
import os
import re
import time

import pytest

from gaintree.engine.progress import DeadlineExceeded
from tests.programs import until
from tests.support import example
from webapp.actions import hosting, tasks
from webapp.storage import jobs, schema
from webapp.worker import open_site


@pytest.fixture(autouse=True)
def nothing_is_quick(monkeypatch):
    for name in ("trees.QUICK_CELLS", "batches.QUICK_STEPS", "tasks.QUICK_TEXT_BYTES"):
        monkeypatch.setattr(f"webapp.actions.{name}", 0)


def test_long_work_answers_202_and_then_what_the_call_would_have(client):
    started = client.upload(example("fish"))
    table = client.settle(started)
    assert (started.status_code, table.status_code, table.json["rows"], len(table.json["owner_key"])) == (
        202,
        201,
        5,
        32,
    )
    started = client.post("/api/trees", json={"table": table.json["id"]})
    tree = client.settle(started).json
    assert (started.status_code, tree["leaves"]) == (202, 3)
    started = client.post(f"/api/trees/{tree['id']}/classify", json={"rows": [{"no surfacing": 0}] * 2})
    assert (started.status_code, client.settle(started).json["results"][1]["prediction"]) == (202, "no")


def test_a_refusal_in_a_job_reaches_the_caller_and_the_form(client):
    table = client.settle(client.upload(example("fish"))).json["id"]
    started = client.post("/api/trees", json={"table": table, "target": "fsh", "max_depth": 7})
    assert "Did you mean" in client.settle(started).json["message"]
    page = client.get(started.location.removeprefix("/api")).text
    assert ("Did you mean" in page, 'value="7"' in page) == (True, True)


def test_a_page_shows_progress_and_then_goes_on(client):
    page = client.send("/", file=(io.BytesIO(example("fish")), "fish.tsv"))
    assert "<progress" in page.text
    job = page.request.path
    ended = client.get(f"/api{job}")
    assert "owner_key" not in client.settle(ended).json
    assert client.get(job).location.startswith("/d/")


def test_cancelled_work_stays_undone_until_it_is_asked_for_again(client, monkeypatch, site):
    table = client.settle(client.upload(example("fish"))).json["id"]
    with monkeypatch.context() as patch:
        patch.setattr(site.jobs, "_take_more", lambda: None)
        job = client.post("/api/trees", json={"table": table}).location
        assert client.delete(job).status_code == 204
    assert "cancelled" in client.get(job).json["message"]
    assert client.settle(client.post("/api/trees", json={"table": table})).json["leaves"] == 3


@pytest.mark.parametrize(("attempts", "status"), [(1, 201), (3, 400)])
def test_work_that_was_cut_off_starts_again_a_few_times(client, monkeypatch, site, attempts, status):
    monkeypatch.setattr(site.jobs, "_take_more", lambda: None)
    started = client.upload(example("fish"))
    jobs.advance(site.database, started.location[-32:], attempts=attempts)
    with open_site(site.settings):
        assert client.settle(started).status_code == status


@pytest.mark.parametrize("owner", ["living", "gone", "this process", "an older gaintree"])
def test_a_server_that_starts_leaves_a_living_servers_jobs_alone(client, monkeypatch, site, owner):
    process = {"living": f"{os.getppid()}-", "gone": "99999999-", "this process": f"{os.getpid()}-"}
    monkeypatch.setattr(site.jobs, "_take_more", lambda: None)
    client.upload(example("fish"))
    assert jobs.lease_next(site.database, process.get(owner, "") + "other", 600, [])
    site.jobs.take_over()
    assert bool(jobs.owners(site.database)) == (owner == "living")


def stay_busy(settings, job_id):
    """A worker that says who it is, and then never ends."""
    (settings.home / f"{os.getpid()}.pid").touch()
    time.sleep(600)


def busy_workers(site):
    return {int(file.stem) for file in site.settings.home.glob("*.pid")}


def test_cancelling_ends_the_workers_process(client, site, monkeypatch):
    monkeypatch.setattr(site.jobs, "_worker", stay_busy)
    job = client.upload(example("fish")).location
    (worker,) = until(lambda: busy_workers(site))
    client.delete(job)
    assert until(lambda: worker not in [child.pid for child in multiprocessing.active_children()])


def test_a_killed_workers_job_goes_to_another(client, site, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(site.jobs, "_worker", stay_busy)
        started = client.upload(example("fish"))
        (worker,) = until(lambda: busy_workers(site))
    next(child for child in multiprocessing.active_children() if child.pid == worker).kill()
    assert client.settle(started).json["rows"] == 5


def test_work_past_its_time_is_stopped(client, site, monkeypatch):
    monkeypatch.setattr(site.jobs, "_worker", stay_busy)
    monkeypatch.setattr(site.jobs, "_settings", site.settings.model_copy(update={"job_minutes": 0.002}))
    assert "stopped after" in client.settle(client.upload(example("fish"))).json["message"]


def test_ended_jobs_and_unread_files_go_after_a_day(client, site, monkeypatch):
    started = client.upload(example("fish"))
    table = client.settle(started).json
    client.settle(client.upload(b"only one column"))
    monkeypatch.setattr(hosting, "RETENTION_SECONDS", -1)
    hosting.clean_up(site)
    assert (client.get(started.location).status_code, client.get(table["url"]).status_code) == (404, 200)
    assert len(site.database.rows(schema.uploads.select())) == 1


def test_evaluations_and_curves_run_as_jobs(client):
    table, tree = client.grow(example("iris"))
    started = client.post(f"/api/trees/{tree}/evaluations", json={"folds": 3})
    assert (started.status_code, client.settle(started).json["rows"]) == (202, 150)
    assert "/evaluation/" in client.get(started.location.removeprefix("/api")).location
    points = client.settle(client.get(f"/api/tables/{table['id']}/trees/{tree}/curve")).json["points"]
    assert [point["leaves"] for point in points[:3]] == [1, 2, 3]


@pytest.mark.parametrize("view", ["/evaluation", "/pruning", "/compare/smallest/leaves", "/compare/presets"])
def test_work_that_a_trees_page_started_leads_back_to_it(client, site, monkeypatch, view):
    table, tree = client.grow(example("iris" if "smallest" not in view else "tennis"))
    client.get(f"/d/{table['id']}")
    monkeypatch.setattr(site.jobs, "_take_more", lambda: None)
    monkeypatch.setattr(tasks, "request_deadline", never_quick)
    running = client.get(f"/t/{tree}{view}", follow_redirects=True).text
    cancelled = client.send(re.search(r'action="([^"]*cancel[^"]*)"', running)[1]).text
    assert ("<progress" in running, "was cancelled" in cancelled) == (True, True)
    assert all(f'href="/t/{tree}">Back to the tree' in page for page in (running, cancelled))


def never_quick():
    raise DeadlineExceeded


def test_a_jobs_page_gives_the_tables_link_only_to_one_who_has_it(client, stranger, site, monkeypatch):
    table = client.settle(client.upload(example("fish"))).json["id"]
    client.get(f"/d/{table}")
    monkeypatch.setattr(site.jobs, "_take_more", lambda: None)
    job = client.post("/api/trees", json={"table": table}).location.removeprefix("/api")
    assert (table in client.get(job).text, table in stranger.get(job).text) == (True, False)


def test_cancelling_a_picture_that_is_already_made_leads_to_its_tree(client, monkeypatch):
    _, tree = client.grow(example("fish"))
    monkeypatch.setattr("webapp.actions.exporting.QUICK_BOXES", 0)
    client.get("/")
    waiting = client.get(f"/t/{tree}.svg?download=1", headers={"Accept": "text/html"})
    assert b"<svg" in client.settle(waiting).data
    cancel = re.search(r'action="([^"]*cancel)"', waiting.text)[1]
    assert client.send(cancel).request.path == f"/t/{tree}"


def test_a_cancelled_print_job_leads_the_teacher_alone_back_to_the_class(client, stranger, site, monkeypatch):
    table, tree = client.grow(example("tennis"))
    client.get(f"/d/{table['id']}")
    teach = client.send(f"/t/{tree}/homework").request.path
    monkeypatch.setattr(site.jobs, "_take_more", lambda: None)
    monkeypatch.setattr(tasks, "request_deadline", never_quick)
    job = client.send(f"{teach}/print", names="Ann").request.path
    assert f'href="{teach}">Back to the class' in client.send(f"{job}/cancel").text
    assert teach not in stranger.get(job).text
