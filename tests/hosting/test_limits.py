"""Floods, a full disk, and work that is too large for a request."""

import io
import multiprocessing
import re
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from sqlalchemy import event, text

from tests.hosting.remote import noise
from tests.programs import until
from tests.support import example
from webapp.storage import schema


def test_a_flooding_browser_is_stopped_and_its_classmates_are_not(start):
    flooder = start(requests_per_minute=160)
    classmate = flooder.application.test_client()
    replies = [flooder.send("/", text="a,y\n1,x\n2,z") for _ in range(170)]
    assert [reply.status_code for reply in replies[7:9]] == [200, 429]
    assert ("Wait a minute" in replies[8].text, "1,x" in replies[8].text) == (True, True)
    assert flooder.get(replies[0].request.path).status_code == 200
    assert flooder.send(replies[0].request.path + "/delete").status_code == 200
    assert classmate.send("/", text="a,y\n1,x\n2,z").status_code == 200


def test_a_flooding_script_is_stopped_and_browsers_are_not(start):
    client = start(requests_per_minute=8)
    replies = [client.upload(b"a,y\n" + b"1,x\n2,z\n" * 20_000) for _ in range(3)]
    assert ([reply.status_code for reply in replies], replies[2].headers["Retry-After"]) == (
        [201, 201, 429],
        "60",
    )
    assert client.send("/", text="a,y\n1,x\n2,z").status_code == 200


def test_a_class_of_300_behind_one_address_is_not_refused(start):
    app, statuses = start().application, set()
    for _ in range(300):
        student = app.test_client()
        token = {"csrf_token": re.search(r'name="csrf_token" value="([^"]+)"', student.get("/").text)[1]}
        table = student.post("/", data=token | {"file": (io.BytesIO(example("fish")), "fish.tsv")})
        tree = student.post(table.location, data=token | {"target": "2", "use0": "on"})
        statuses |= {table.status_code, tree.status_code}
    assert statuses == {303}


def test_a_full_queue_refuses_long_work_alone(start, monkeypatch):
    client = start(max_jobs=2)
    monkeypatch.setattr(client.site.jobs, "_take_more", lambda: None)
    monkeypatch.setattr("webapp.actions.tasks.QUICK_TEXT_BYTES", 1000)
    replies = [client.upload(noise(100)) for _ in range(3)]
    assert [reply.status_code for reply in replies] == [202, 202, 503]
    assert len(client.site.database.rows(schema.uploads.select())) == 2
    assert client.upload(example("fish")).status_code == 201
    client.delete(replies[0].location)
    assert client.upload(noise(100)).status_code == 202


@pytest.mark.parametrize("foreseen", [True, False])
def test_a_full_disk_refuses_new_work_and_harms_nothing(start, monkeypatch, foreseen):
    client = start()
    (table, tree), database = client.grow(example("iris")), client.site.database
    before = client.get(f"/t/{tree}.json").json
    if foreseen:
        monkeypatch.setattr("shutil.disk_usage", lambda _folder: SimpleNamespace(free=1000))
    else:  # SQLite then fails as it does on a full disk
        event.listen(database.engine, "checkout", lambda raw, *_: raw.execute("PRAGMA max_page_count = 1"))
    reply = client.upload(noise(3000))
    assert (reply.status_code, "disk is full" in reply.json["message"]) == (507, True)
    client.site.cache.evict({table["id"], tree})
    assert (client.get(f"/t/{tree}.json").json, client.get(table["url"]).status_code) == (before, 200)
    assert database.rows(text("PRAGMA integrity_check")) == [("ok",)]


def take_memory(_settings, _job_id):
    hoard = b"x" * (700 << 20)
    time.sleep(600)
    return hoard


def test_a_job_past_its_memory_is_stopped_and_the_next_one_runs(start, monkeypatch):
    client = start(job_megabytes=600)
    monkeypatch.setattr("webapp.actions.tasks.QUICK_TEXT_BYTES", 0)
    with monkeypatch.context() as patch:
        patch.setattr(client.site.jobs, "_worker", take_memory)
        assert "not enough memory" in client.settle(client.upload(example("fish"))).json["message"]
    assert client.settle(client.upload(example("fish"))).status_code == 201


def test_jobs_go_on_after_an_idle_worker_is_killed(start, monkeypatch):
    others, client = set(multiprocessing.active_children()), start()
    monkeypatch.setattr("webapp.actions.tasks.QUICK_TEXT_BYTES", 0)
    client.settle(client.upload(example("fish")))
    until(lambda: not client.site.jobs._leased)
    (worker,) = set(multiprocessing.active_children()) - others
    worker.kill()
    assert client.settle(client.upload(example("fish"))).status_code == 201


def test_a_large_view_is_made_once_by_a_job_and_is_the_same(start, monkeypatch):
    client = start()
    _, tree = client.grow(example("iris"))
    views = [f"/t/{tree}.svg?fold=2&decimals=5", f"/t/{tree}.json", f"/api/trees/{tree}/nodes/2"]
    quick = [client.get(view).data for view in views]
    client.site.cache.evict({tree})
    for limit in ("exporting.QUICK_BOXES", "exporting.QUICK_NODES", "trees.QUICK_NODE_CELLS"):
        monkeypatch.setattr(f"webapp.actions.{limit}", 0)
    with monkeypatch.context() as patch, ThreadPoolExecutor(6) as pool:
        patch.setattr(client.site.jobs, "_take_more", lambda: None)
        replies = list(pool.map(lambda view: client.application.test_client().get(view), views * 4))
        page = client.get(f"/t/{tree}", headers={"Accept": "text/html"})
    assert ({reply.status_code for reply in replies}, page.status_code, "<progress" in page.text) == (
        {202},
        202,
        True,
    )
    assert [client.settle(reply).data for reply in replies] == quick * 4
    assert "<table" in client.settle(page).text
    made = client.site.database.rows(schema.jobs.select())
    assert [job.attempts for job in made] == [1] * 4
    assert {client.get(f"/api/jobs/{job.id}").status_code for job in made} == {404}


def test_a_small_form_with_a_file_field_counts_once(start):
    client = start(requests_per_minute=8)
    assert [client.upload(example("fish")).status_code for _ in range(9)] == [201] * 8 + [429]


def test_a_form_says_that_the_server_is_busy_and_keeps_what_was_typed(start, monkeypatch):
    client = start(max_jobs=1)
    monkeypatch.setattr(client.site.jobs, "_take_more", lambda: None)
    monkeypatch.setattr("webapp.actions.tasks.QUICK_TEXT_BYTES", 0)
    client.upload(example("fish"))
    reply = client.send("/open", tree=str({"wings": {f"kind {n}": "x" for n in range(40_000)}}))
    assert (reply.status_code, "kind 39999" in reply.text) == (503, True)
    assert reply.headers["Retry-After"] == "60"


def test_the_forms_of_a_trees_page_say_that_the_server_has_no_room(start, monkeypatch):
    client = start(max_jobs=1)
    table, tree = client.grow(example("fish"))
    client.get(table["url"])
    monkeypatch.setattr(client.site.jobs, "_take_more", lambda: None)
    monkeypatch.setattr("webapp.actions.tasks.QUICK_TEXT_BYTES", 0)
    client.upload(example("fish"))
    busy = client.send(f"/t/{tree}", file=(io.BytesIO(example("fish")), "fish.tsv"))
    monkeypatch.setattr("shutil.disk_usage", lambda _folder: SimpleNamespace(free=1000))
    full = client.send(f"/t/{tree}/nodes/0", leaf="")
    assert (busy.status_code, busy.headers["Retry-After"], full.status_code) == (503, "60", 507)


def test_only_the_browser_that_started_a_job_may_cancel_it(start, monkeypatch):
    client = start()
    classmate = client.application.test_client()
    monkeypatch.setattr(client.site.jobs, "_take_more", lambda: None)
    monkeypatch.setattr("webapp.actions.tasks.QUICK_TEXT_BYTES", 0)
    job = client.send("/", text="a,y\n1,x\n2,z").request.path
    assert ["/cancel" in visitor.get(job).text for visitor in (client, classmate)] == [True, False]
    assert classmate.send(f"{job}/cancel").status_code == 403
    assert "cancelled" in client.send(f"{job}/cancel").text
