"""Who may see what."""

import io
import logging

import pytest

from tests.support import tsv
from webapp.render.formats import FORMATS
from webapp.web.safety import PrivateFormatter

PATIENTS = " / ".join(
    ["name|fever|ill", *(f"Secret{n}x|{'yn'[n % 2]}|{'yn'[n % 2]}" for n in (5, 3, 8, 1, 9, 2, 4, 6))]
)
VIEWS = ["", "?node=1", "?show=json", "?show=picture", "?row.fever=y", "/gains", "/share", "/d3.html"]


def test_a_trees_link_gives_away_no_row_and_nothing_of_the_table(client, stranger):
    table = client.send("/", file=(io.BytesIO(tsv(PATIENTS)), "ward-7.tsv")).request.path.removeprefix("/d/")
    tree = client.post("/api/trees", json={"table": table}).json["id"]
    paths = [f"/t/{tree}{view}" for view in [*VIEWS, *(f".{name}" for name in FORMATS)]]
    for path in [*paths, f"/api/trees/{tree}", f"/api/trees/{tree}/nodes/1", "/"]:
        reply = stranger.get(path)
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


def test_a_failure_is_logged_without_the_link(client, monkeypatch, caplog):
    _, tree = client.grow(PATIENTS)
    monkeypatch.setattr("webapp.actions.trees.gains", lambda *_: 1 / 0)
    caplog.handler.setFormatter(PrivateFormatter())
    with caplog.at_level(logging.ERROR):
        assert client.get(f"/t/{tree}").status_code == 500
    assert "ZeroDivisionError" in caplog.text
    assert tree not in caplog.text
