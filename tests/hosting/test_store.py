"""The store, on SQLite and on PostgreSQL."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import numpy as np
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import event, inspect, text, update

from gaintree.engine.model import MISSING
from gaintree.tables.options import Reading
from gaintree.tables.table import NominalColumn, Table
from tests.hosting.remote import noise
from tests.support import example
from webapp.actions import hosting
from webapp.cli import main
from webapp.storage import backup, jobs, schema, usage
from webapp.storage import tables as stored
from webapp.storage.database import Database
from webapp.storage.tables import Upload, add_upload


@pytest.fixture
def command(monkeypatch, capsys):
    def run(store, *words):
        options = [word for name, value in store.items() for word in (f"--{name}", value)]
        monkeypatch.setattr("sys.argv", ["gaintree", *map(str, [*words, *options])])
        main()
        return capsys.readouterr().out

    return run


def delete(client, table):
    key = {"Authorization": f"Bearer {table['owner_key']}"}
    return client.delete(f"/api/tables/{table['id']}", headers=key).status_code


def test_servers_that_start_together_build_one_schema(new_postgres, tmp_path):
    url = new_postgres()

    def open_store(_):
        with closing(Database(tmp_path, url)) as database:
            database.migrate()
            with database.engine.connect() as connection:
                assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []
            return database.secret("cookie")

    with ThreadPoolExecutor(2) as pool:
        assert len(set(pool.map(open_store, range(2)))) == 1


def test_what_one_server_stores_or_deletes_holds_for_another(start, store):
    one, other = start(**store), start(**store)
    table, tree = one.grow(example("iris"), preset="j48")
    views = [f"/t/{tree}.json", f"/api/trees/{tree}/nodes/0", f"/api/tables/{table['id']}"]
    assert [other.get(view).json for view in views] == [one.get(view).json for view in views]
    assert other.get(table["url"]).status_code == other.get(f"/t/{tree}").status_code == 200
    assert tree in other.site.cache.ids()
    assert delete(one, table) == 204
    assert {other.get(view).status_code for view in views} == {404}
    hosting.clean_up(other.site)
    assert other.site.cache.ids() == set()


def test_a_page_goes_at_once_with_anything_that_another_server_deletes(start, store):
    one, other = start(**store), start(**store)
    (table, tree), (kept_table, kept_tree) = one.grow(example("fish")), one.grow(example("fish"))
    other.get(table["url"]), other.get(kept_table["url"])
    tested = other.send(f"/t/{kept_tree}/evaluation", way="table", table=table["id"]).request.path
    views = [table["url"], f"/t/{tree}", f"/t/{tree}.png", f"/t/{kept_tree}/compare/{tree}", tested]
    assert {other.get(view).status_code for view in views * 3} == {200}
    assert all(table["id"] in other.get(kept_table["url"]).text for _ in range(2))
    assert delete(one, table) == 204
    assert {other.get(view).status_code for view in views} == {404}
    assert table["id"] not in other.get(kept_table["url"]).text


@pytest.mark.parametrize("count", [2, 127, 128, 129, 40_000])
def test_a_categorys_codes_come_back_as_they_were(start, count):
    site, codes = start().site, np.arange(MISSING, count, dtype=np.int32)
    table = Table(len(codes), (NominalColumn("x", codes, tuple(map(str, range(count)))),), Reading())
    stored.add_upload(site.database, stored.Upload("upload", ""), b"")
    stored.add_table(site.database, "table", "upload", Reading(), table)
    loaded = stored.load_table(site.database, "table").columns[0].codes
    assert (loaded.dtype, loaded.tolist()) == (codes.dtype, codes.tolist())


def test_commits_are_synced_again_after_an_upload_whether_or_not_it_is_refused(start):
    client = start(quota_megabytes=1)
    for content, status in ((example("fish"), 201), (b"a,y\n" + b"1,x\n" * 300_000, 507)):
        assert client.upload(content).status_code == status
        with ExitStack() as stack:
            every = [stack.enter_context(client.site.database.engine.connect()) for _ in range(8)]
            assert {each.exec_driver_sql("PRAGMA synchronous").scalar() for each in every} == {2}


def test_an_id_that_no_database_can_hold_is_not_found(start, store):
    client = start(**store)
    replies = [
        client.get("/t/%00"),
        client.send("/jobs/%00/cancel"),
        client.post("/api/trees", json={"table": "\0"}),
    ]
    assert {reply.status_code for reply in replies} == {404}


def test_a_job_has_one_owner_until_its_lease_runs_out(store, tmp_path):
    with closing(Database(tmp_path, store.get("database"))) as database:
        database.migrate()
        assert [jobs.add_job(database, jobs.Job("j", "task", {}), None) for _ in "12"] == [True, False]
        with ThreadPoolExecutor(8) as pool:
            taken = list(pool.map(lambda owner: jobs.lease_next(database, owner, 600, []), "abcdefgh"))
        (owner,) = [owner for owner, job in zip("abcdefgh", taken, strict=True) if job]
        jobs.renew(database, owner, ["j"], -1)
        assert jobs.lease_next(database, "z", 600, []).id == "j"
        assert (jobs.leased_by(database, owner), jobs.leased_by(database, "z")) == (set(), {"j"})


def test_the_quota_refuses_new_work_until_something_is_deleted(start, store):
    client, content = start(**store, quota_megabytes=1), noise(2500)
    _, tree = client.grow(example("fish"))
    replies = [client.settle(client.upload(content)) for _ in range(12)]
    assert (replies[0].status_code, replies[-1].status_code) == (201, 507)
    assert "1 MB of storage" in replies[-1].json["message"]
    assert client.get(f"/t/{tree}").status_code == client.get(replies[0].json["url"]).status_code == 200
    assert delete(client, replies[0].json) == delete(client, replies[1].json) == 204
    assert client.settle(client.upload(content)).status_code == 201


def test_evaluations_of_an_example_count_and_the_host_can_remove_them(start, store, command):
    client = start(**store, quota_megabytes=1)
    tree = client.get("/examples/iris", follow_redirects=True).request.path[-32:]
    with client.site.database.engine.connect() as connection:
        room = 10**6 - client.site.database.space.used(connection)
    add_upload(client.site.database, Upload("filler", "filler"), bytes(room - 60_000))
    ask = lambda seed: client.post(f"/api/trees/{tree}/evaluations", json={"folds": 2, "seed": seed})  # noqa: E731
    assert any(ask(seed).status_code == 507 for seed in range(40))
    command(store, "remove", "--examples")
    assert client.get("/examples/iris", follow_redirects=True).status_code == 200
    assert client.settle(ask(1000)).status_code == 200


@pytest.mark.parametrize(("days", "status"), [(None, 200), (7, 404), (9, 200)])
def test_only_a_retention_time_deletes_and_pages_show_it(start, store, days, status):
    client = start(**store, keep_days=days)
    (_, tree), shown = client.grow(example("fish")), client.get("/examples/fish").location
    client.site.database.change(update(schema.uploads).values(created=time.time() - 8 * 24 * 3600))
    hosting.clean_up(client.site)
    assert (client.get(f"/t/{tree}").status_code, client.get(shown).status_code) == (status, 200)
    assert ("days after it was sent" in client.get("/").text) == bool(days)


def test_the_host_sees_the_largest_file_and_removes_it_while_serving(start, store, command):
    client = start(**store)
    (_, small), (_, large) = client.grow(example("fish")), client.grow(example("iris"))
    heading, first, _ = command(store, "usage").splitlines()
    assert "Files: 2. Tables: 2. Trees: 2." in heading
    command(store, "remove", first.split()[0])
    assert [client.get(f"/t/{tree}").status_code for tree in (small, large)] == [200, 404]
    command(store, "remove", f"https://school.example/t/{small}?node=1")
    assert client.get(f"/t/{small}").status_code == 404
    with pytest.raises(SystemExit):
        command(store, "remove", small)


def test_a_backup_restores_whole_into_either_database(start, store, command, tmp_path, new_postgres):
    client = start(**store)
    table, tree = client.grow(example("tennis"))
    exercise = client.post("/api/exercises", json={"table": table["id"]}).json
    attempt = client.post(f"/api/exercises/{exercise['id']}/attempts", json={"student": "s1"}).json
    client.settle(client.post(f"/api/trees/{tree}/evaluations", json={}))
    command(store, "backup", file := tmp_path / "backup.sqlite")
    for target in ({"home": tmp_path / "restored"}, {"database": new_postgres()}):
        command(target, "restore", file)
        restored = start(**target)
        for view in (f"/t/{tree}.json", f"/api/attempts/{attempt['id']}"):
            assert restored.get(view).json == client.get(view).json
        for name in set(inspect(client.site.database.engine).get_table_names()):
            sizes = [len(one.site.database.rows(text(f"SELECT 1 FROM {name}"))) for one in (client, restored)]
            assert sizes[0] == sizes[1], name
        assert restored.application.secret_key == client.application.secret_key
        assert delete(restored, table) == 204


def test_a_backup_is_of_one_moment(start, store, tmp_path):
    client = start(**store)
    client.grow(example("fish"))
    writer = threading.Thread(target=client.grow, args=[example("tennis")])

    @event.listens_for(client.site.database.engine, "before_cursor_execute")
    def write_in_between(_connection, _cursor, statement, *_):
        if statement.rstrip().endswith("FROM trees") and writer.ident is None:
            writer.start()
            writer.join()

    backup.back_up(client.site.database, file := tmp_path / "backup.sqlite")
    with closing(Database(tmp_path / "restored")) as restored:
        restored.migrate()
        backup.restore(restored, file)
        assert [usage.counts(one)["trees"] for one in (restored, client.site.database)] == [1, 2]


def set_homework(client, table_id):
    exercise = client.post("/api/exercises", json={"table": table_id}).json
    attempt = client.post(f"/api/exercises/{exercise['id']}/attempts", json={"student": "s1"}).json
    return exercise["id"], f"/api/attempts/{attempt['id']}"


def test_homework_is_removed_only_when_the_host_says_so(start, store, command):
    client = start(**store)
    tree = client.get("/examples/tennis", follow_redirects=True).request.path
    (of_example,) = client.site.database.rows(schema.tables.select())
    _, kept = set_homework(client, of_example.id)
    exercise, attempt = set_homework(client, client.grow(example("tennis"))[0]["id"])
    assert command(store, "usage").count("Exercises: 1.") == 2
    command(store, "remove", "--examples")
    with pytest.raises(SystemExit):
        command(store, "remove", f"/h/{exercise}")
    assert [client.get(view).status_code for view in (tree, kept, attempt)] == [404, 200, 200]
    command(store, "remove", f"/h/{exercise}", "--homework")
    assert [client.get(view).status_code for view in (kept, attempt)] == [200, 404]


def test_uploads_cannot_shut_a_class_out_of_its_homework(start, store):
    client = start(**store, quota_megabytes=1)
    table, _ = client.grow(example("tennis"))
    with client.site.database.engine.connect() as connection:
        room = 10**6 - client.site.database.space.used(connection)
    add_upload(client.site.database, Upload("filler", "filler"), bytes(room - 100))
    assert client.upload(example("tennis")).status_code == 507
    assert client.get(set_homework(client, table["id"])[1]).status_code == 200


def test_an_old_upload_that_waits_to_be_read_is_kept(start, store, monkeypatch):
    client = start(**store)
    monkeypatch.setattr("webapp.actions.tasks.QUICK_TEXT_BYTES", 0)
    with monkeypatch.context() as patch:
        patch.setattr(client.site.jobs, "_take_more", lambda: None)
        reply = client.upload(example("fish"))
        client.site.database.change(update(schema.uploads).values(created=time.time() - 3 * 24 * 3600))
        hosting.clean_up(client.site)
    assert client.settle(reply).status_code == 201


def test_a_second_start_leaves_the_leases_until_it_has_its_port(start):
    second = start().site
    jobs.add_job(second.database, jobs.Job("j", "task", {"language": "en"}, state="refused"), None)
    leased = update(schema.jobs).values(state="running", owner="first", lease=time.time() + 600)
    second.database.change(leased)
    assert jobs.leased_by(start().site.database, "first") == {"j"}
    second.jobs.take_over()
    assert jobs.leased_by(second.database, "first") == set()


def test_the_cleanup_leaves_no_byte_of_a_refused_file(start, tmp_path):
    client = start()
    assert client.upload(b"a,y\n" + b"PRIVATE,1\n" * 20_000 + b"x,1,2,3,4\n").status_code == 400
    hosting.clean_up(client.site)
    assert [
        file.name for file in (tmp_path / "home").glob("*sqlite*") if b"PRIVATE" in file.read_bytes()
    ] == []
