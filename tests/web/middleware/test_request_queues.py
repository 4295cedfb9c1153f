"""Heavy requests take turns, whatever their route, and a textbook's page does not wait for them."""

import math
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from flask import g, request

from benchmarks.routes import Walk
from tests.support import example
from webapp.actions.tasks import request_deadline
from webapp.web.middleware import request_queues
from webapp.web.middleware.request_queues import FifoSemaphore

LARGE = "".join(["x\tz\ty\n", *(f"{n}\t{n % 7:060}\t{'ab'[n % 400 < 200]}\n" for n in range(400))]).encode()
PATIENCE = 120  # seconds, after which a test that hangs fails


def held(app, path):
    """Add a route that knows nothing of queues, and holds each request until it is let go."""
    arrived, go = threading.Semaphore(0), threading.Event()

    def view(**_ids):
        arrived.release()
        assert go.wait(PATIENCE)
        return "done"

    app.add_url_rule(path, "held", view)
    return arrived, go


def queues_taken(app):
    """Says, for each request from now on, whether it ended in the large queue."""
    taken = []

    @app.after_request
    def note(response):
        taken.append((request.endpoint, g.queue is app.extensions["queues"].large))
        return response

    return taken


def test_a_queue_gives_turns_in_order_and_refuses_when_it_is_full():
    queue = FifoSemaphore(1, threading.Semaphore(9), max_waiting=2)
    *turns, refused = (queue.join() for _ in range(4))
    assert refused is None
    for running in range(3):
        assert [turn.is_set() for turn in turns] == [place <= running for place in range(3)]
        queue.release()
    assert queue.join().is_set()


def test_every_route_that_names_a_large_table_or_its_tree_takes_the_large_queue(app, monkeypatch):
    monkeypatch.setattr(request_queues, "CACHED_SECONDS", 0)
    taken = queues_taken(app)
    walk = Walk(app.test_client(), LARGE)
    large = [walk.attached, *(walk.values[name][0] for name in ("table_id", "tree_id", "upload_id"))]
    for visit in walk.visits():
        assert walk.ask(visit).status_code < 500, visit
        if any(name in visit.path for name in large) or visit.endpoint == "api.add_tree":
            assert taken[-1] == (visit.endpoint, True), visit
        elif visit.method == "GET":
            assert taken[-1] == (visit.endpoint, False), visit
    assert {endpoint for endpoint, _large in taken} == set(app.view_functions)


def test_so_does_a_request_that_sends_much_or_names_a_large_thing_in_another_place(app, client):
    taken = queues_taken(app)
    (table, _), (_, tree) = client.grow(b"x\ty\n" + b"1\ta\n2\tb\n" * 300), client.grow(example("iris"))
    taken.clear()
    client.get(f"/t/{tree}?x={'x' * 30_000}")
    client.get(f"/t/{tree}?x={table['id']}")
    client.post(f"/api/trees/{tree}/classify", json={"rows": [{"petal width": 1}] * 2000})
    client.post(f"/api/trees/{tree}/evaluations", json={"table": table["id"]})
    client.post(f"/api/trees/{tree}/classify", json={"rows": [{"petal width": 1}]})
    assert [large for _endpoint, large in taken] == [True, True, True, True, False]


@pytest.mark.parametrize(
    ("content", "slots"),
    [(LARGE, request_queues.LARGE_SLOTS), (example("fish"), request_queues.ROUTE_SLOTS)],
    ids=["large", "small"],
)
def test_eight_requests_for_a_new_page_take_turns_and_leave_the_others_alone(
    app, client, monkeypatch, content, slots
):
    arrived, go = held(app, "/new/<tree_id>")
    (_, tree), (_, textbook) = client.grow(content), client.grow(example("tennis"))
    monkeypatch.setattr(request_queues, "CACHED_SECONDS", math.inf)
    assert client.get(f"/t/{tree}").status_code == 200
    with ThreadPoolExecutor(8) as pool:
        replies = [pool.submit(app.test_client().get, f"/new/{tree}") for _ in range(8)]
        try:
            assert all(arrived.acquire(timeout=PATIENCE) for _ in range(slots))
            assert client.get(f"/t/{textbook}").status_code == 200
            assert client.get(f"/t/{tree}").status_code == 200  # whose parts are cached
            assert not arrived.acquire(blocking=False)
        finally:
            go.set()
    assert [reply.result().text for reply in replies] == ["done"] * 8


def test_a_url_skips_the_large_queue_only_while_it_is_answered_quickly(app, client, stranger, monkeypatch):
    taken = queues_taken(app)
    table, tree = client.grow(LARGE)
    client.get(f"/d/{table['id']}")
    taken.clear()
    monkeypatch.setattr(request_queues, "CACHED_SECONDS", math.inf)
    assert stranger.get(f"/t/{tree}/regions").status_code == 403
    for seconds in (math.inf, 0, 0):
        monkeypatch.setattr(request_queues, "CACHED_SECONDS", seconds)
        client.get(f"/t/{tree}/regions")
    assert [large for _endpoint, large in taken] == [True, True, False, True]


def test_a_full_queue_refuses_and_keeps_what_was_typed(app, client):
    _, tree = client.grow(LARGE)
    app.extensions["queues"].large = FifoSemaphore(0, threading.Semaphore(9), max_waiting=0)
    page, pasted = client.get(f"/t/{tree}"), client.send("/", text="pasted " * 5000)
    assert (page.status_code, page.headers["Retry-After"], pasted.status_code) == (503, "60", 503)
    assert "pasted " * 5000 in pasted.text
    assert client.get("/examples/tennis", follow_redirects=True).status_code == 200


def test_a_route_that_is_stuck_cannot_take_every_thread(app, client):
    arrived, go = held(app, "/stuck")
    places = app.extensions["queues"].places
    assert all(places.acquire(blocking=False) for _ in range(request_queues.MAX_ALL_WAITING))
    with ThreadPoolExecutor() as pool:
        replies = [pool.submit(app.test_client().get, "/stuck") for _ in range(request_queues.ROUTE_SLOTS)]
        try:
            assert all(arrived.acquire(timeout=PATIENCE) for _ in replies)
            assert [client.get(path).status_code for path in ("/stuck", "/healthz")] == [503, 200]
        finally:
            go.set()


def test_a_request_that_fails_gives_up_its_place(app, client):
    app.add_url_rule("/fails/<tree_id>", "fails", lambda tree_id: str(1 / 0))
    _, tree = client.grow(LARGE)
    assert client.get(f"/fails/{tree}").status_code == 500
    assert app.extensions["queues"].large.join().is_set()


def test_all_the_work_of_a_request_shares_one_deadline(app, client):
    app.add_url_rule("/twice", "twice", lambda: [request_deadline().deadline for _ in range(2)])
    (first, second), (later, _) = client.get("/twice").json, client.get("/twice").json
    assert first == second <= later


def test_the_gain_tables_of_a_wide_tree_go_on_over_pages_and_none_is_lost(client):
    lines = ["\t".join([*(f"f{at}" for at in range(200)), "y"])]
    lines += ["\t".join([*(f"v{n >> at % 4 & 1}" for at in range(200)), "ab"[n % 3 == 0]]) for n in range(16)]
    _, tree = client.grow("\n".join(lines).encode())
    shown, pages, nodes = 0, 0, client.get(f"/api/trees/{tree}").json["nodes"]
    while shown < nodes:
        page = client.get(f"/t/{tree}/gains?node={shown}").text
        shown, pages = shown + page.count('class="card stack printed"'), pages + 1
        assert (f"/gains?node={shown}" in page) == (shown < nodes)
    assert (shown, pages > 1) == (nodes, True)
