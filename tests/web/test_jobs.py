"""Long work, in real worker processes."""

import io

import pytest

from tests.support import example
from webapp.actions.worker import open_site
from webapp.storage import jobs


@pytest.fixture(autouse=True)
def nothing_is_quick(monkeypatch):
    for name in ("trees.QUICK_CELLS", "batches.QUICK_STEPS", "work.QUICK_TEXT_BYTES"):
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
        patch.setattr(site.jobs, "_start", lambda _job: None)
        job = client.post("/api/trees", json={"table": table}).location
    assert client.delete(job).status_code == 204
    assert "cancelled" in client.get(job).json["message"]
    assert client.settle(client.post("/api/trees", json={"table": table})).json["leaves"] == 3


@pytest.mark.parametrize(("attempts", "status"), [(1, 201), (3, 400)])
def test_work_that_was_cut_off_starts_again_a_few_times(client, monkeypatch, site, attempts, status):
    monkeypatch.setattr(site.jobs, "_start", lambda _job: None)
    started = client.upload(example("fish"))
    jobs.advance(site.database, started.location[-32:], attempts=attempts)
    with open_site(site.settings):
        assert client.settle(started).status_code == status
