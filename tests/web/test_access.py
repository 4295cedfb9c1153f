"""Who may see what."""

import io
import sqlite3
from contextlib import closing
from urllib.error import HTTPError

import pytest

from gaintree.formats.registry import FORMATS
from tests.support import fetch, serving, tsv

PATIENTS = " / ".join(
    ["name|fever|ill", *(f"Secret{n}x|{'yn'[n % 2]}|{'yn'[n % 2]}" for n in (5, 3, 8, 1, 9, 2, 4, 6))]
)
VIEWS = [
    "",
    "?node=1",
    "?show=json",
    "?show=picture",
    "?row.fever=y",
    "/gains",
    "/share",
    "/d3.html",
    "/evaluation",
    "/ask",
    "/steps/1",
    "/nodes/0/features/0",
    "/compare",
]


def test_a_trees_link_gives_away_no_row_and_nothing_of_the_table(client, stranger):
    table = client.send("/", file=(io.BytesIO(tsv(PATIENTS)), "ward-7.tsv")).request.path.removeprefix("/d/")
    tree = client.post("/api/trees", json={"table": table}).json["id"]
    paths = [f"/t/{tree}{view}" for view in [*VIEWS, *(f".{name}" for name in FORMATS)]]
    for path in [*paths, f"/api/trees/{tree}", f"/api/trees/{tree}/nodes/1", "/"]:
        reply = stranger.get(path, follow_redirects=True)
        assert reply.status_code == 200, path
        assert not any(secret.encode() in reply.data for secret in (table, "Secret", "ward-7")), path


def test_a_tables_link_opens_the_rows_on_its_trees(client, stranger):
    table, tree = client.grow(PATIENTS)
    page = stranger.get(f"/d/{table['id']}/t/{tree}", follow_redirects=True)
    assert (page.request.path, "Secret5x" in page.text) == (f"/t/{tree}", True)
    assert "private" in page.headers["Cache-Control"]
    assert "Secret5x" not in client.get(f"/t/{tree}").text


def test_only_the_uploader_deletes_and_nothing_is_left(site, client, stranger):
    path = client.send("/", text=tsv(PATIENTS).decode()).request.path
    again = stranger.send(path, stay="1", name0="who").request.path
    tree = client.send(path, target="2", use1="on").request.path
    assert stranger.send(f"{again}/delete").status_code == 403
    assert client.get(f"{tree}.png").status_code == 200
    client.send(f"{path}/delete")
    assert [client.get(gone).status_code for gone in (path, again, tree, f"{tree}.png")] == [404] * 4
    assert not any(b"Secret" in file.read_bytes() for file in site.settings.home.iterdir())


def test_the_owner_key_deletes(client):
    table, tree = client.grow(PATIENTS)
    path = f"/api/tables/{table['id']}"
    assert "owner_key" not in client.get(path).json
    for key, status in (("", 403), ("é", 403), (table["id"], 403), (table["owner_key"], 204)):
        assert client.delete(path, headers={"Authorization": f"Bearer {key}"}).status_code == status
    assert client.get(f"/api/trees/{tree}").status_code == 404


def test_an_example_shows_its_rows_to_all_and_cannot_be_deleted(client, stranger):
    page = stranger.get(client.get("/examples/tennis").location).text
    assert "D14" in page
    table = page.split('href="/d/')[1][:32]
    assert client.send(f"/d/{table}/delete").status_code == 403


def test_a_tables_link_opens_no_other_sheet(client, stranger):
    import xlsxwriter

    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        for name, cell in (("Open", "sun"), ("Grades", "Secret")):
            sheet = book.add_worksheet(name)
            for number, row in enumerate([("sky", "y"), (cell, "go"), ("rain", "stay")]):
                sheet.write_row(number, 0, row)
    path = client.send("/", file=(io.BytesIO(file.getvalue()), "book.xlsx")).request.path
    assert "Grades" not in stranger.get(path).text
    assert "Secret" not in stranger.send(path, stay="1", sheet="Grades").text
    assert "Secret" in client.send(path, stay="1", sheet="Grades").text


def test_a_form_from_elsewhere_is_refused_and_keeps_its_text(client):
    reply = client.post("/", data={"text": "a,b\nmy,cells"})
    assert (reply.status_code, "my,cells" in reply.text) == (400, True)


@pytest.mark.parametrize(
    ("host", "status"), [("localhost:8000", 200), ("[::1]:8000", 200), ("evil.example", 400)]
)
def test_a_local_server_checks_the_host(client, host, status):
    assert client.get("/", headers={"Host": host}).status_code == status


def test_pages_keep_their_links_to_themselves(client):
    _, tree = client.grow(PATIENTS)
    headers = client.get(f"/t/{tree}").headers
    assert (headers["Referrer-Policy"], headers["X-Robots-Tag"]) == ("same-origin", "noindex, nofollow")
    assert all(
        rule in headers["Content-Security-Policy"]
        for rule in ("script-src 'self';", "frame-ancestors 'none'")
    )
    assert "script-src" not in client.get(f"/t/{tree}.svg").headers["Content-Security-Policy"]


def test_a_real_server_logs_a_failure_without_the_link(tmp_path):
    with serving(tmp_path) as (process, address):
        with fetch(f"{address}/examples/fish") as page:
            link = page.url
        with closing(sqlite3.connect(tmp_path / "gaintree.sqlite")) as database:
            database.execute("ALTER TABLE trees RENAME TO lost").connection.commit()
        with pytest.raises(HTTPError) as failure:
            fetch(link)
        failure.value.close()
        process.terminate()
        log = process.stderr.read()
    assert ("Exception on /t/…" in log, link[-32:] in log) == (True, False)


def test_deleting_evicts_that_table_alone(site, client):
    (table, tree), (_, other) = client.grow(PATIENTS), client.grow(PATIENTS)
    client.upload(b"")
    client.delete(f"/api/tables/{table['id']}", headers={"Authorization": f"Bearer {table['owner_key']}"})
    assert [site.cache.get((name,), lambda: "gone") == "gone" for name in (table["id"], tree, other)] == [
        True,
        True,
        False,
    ]


def test_an_unticked_identifier_stays_out_even_as_the_last_feature(client):
    page = client.send(client.upload(PATIENTS).json["url"], target="2")
    assert (page.status_code, "at least one column" in page.text) == (400, True)


def test_a_validation_tables_link_stays_with_those_who_have_it(client, stranger):
    held = client.upload(PATIENTS).json["id"]
    table, tree = client.grow(PATIENTS, prune="reduced-error", validation=held)
    stranger.get(table["url"])
    for path in (
        f"{table['url']}?like={tree}",
        f"/api/trees/{tree}",
        *(f"/t/{tree}{v}" for v in (*VIEWS, ".json", "/pruning")),
    ):
        reply = stranger.get(path, follow_redirects=True)
        assert (reply.status_code, held in reply.text) == (200, False), path


def test_pruning_and_tested_rows_need_the_tables_link(client, stranger):
    _, tree = client.grow(PATIENTS, max_depth=0)
    assert {stranger.get(f"/t/{tree}/pruning{part}").status_code for part in ("", "/tree.png", "/cp/0")} == {
        403
    }
    assert stranger.get(f"/api/tables/{tree}/trees/{tree}/curve").status_code == 404
    result = client.send(f"/t/{tree}/evaluation", file=(io.BytesIO(tsv(PATIENTS)), "test.tsv"))
    assert ("Secret" in result.text, "Secret" in stranger.get(result.request.path).text) == (True, False)


def test_another_reading_belongs_to_the_one_who_asked(client, stranger):
    path = client.send("/", text=tsv(PATIENTS).decode()).request.path
    again = stranger.send(path, stay="1", name0="who").request.path
    assert (again in stranger.get("/").text, again in client.get("/").text) == (True, False)
    example = "/d/" + stranger.get("/examples/fish", follow_redirects=True).text.split('href="/d/')[1][:32]
    assert (
        stranger.send(stranger.send(example, stay="1", name0="gills").request.path + "/delete").status_code
        == 200
    )
