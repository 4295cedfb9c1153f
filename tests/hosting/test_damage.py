"""A damaged database, a disk with no byte free, and restoring a backup."""

import os
import shutil
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import pytest

from gaintree.errors import Full, Refusal
from tests.hosting.remote import call, upload
from tests.support import COMMAND, ROOT, example, fetch, serving, unavailable
from webapp.actions import hosting
from webapp.actions.site import Site
from webapp.settings import Settings
from webapp.storage import backup, tables
from webapp.storage.database import FILE, Database


def command(*words):
    done = subprocess.run(
        [*COMMAND, *map(str, words)], capture_output=True, text=True, timeout=120, check=False
    )
    return done.returncode, done.stderr.splitlines()


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """A stopped server's folder with its backup, and the address of a tree in it."""
    folder = tmp_path_factory.mktemp("saved")
    with serving(folder / "home") as (_, address):
        table = upload(address, example("iris"))[2]
        tree = call(f"{address}/api/trees", {"table": table["id"]})[2]
    assert command("backup", folder / "backup", "--home", folder / "home")[0] == 0
    return folder, f"/t/{tree['id']}"


DAMAGES = {
    "header": lambda whole: b"x" * 100 + whole[100:],
    "truncated": lambda whole: whole[: len(whole) // 2],
    "pages": lambda whole: whole[:4096] + b"x" * (len(whole) - 4096),
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_database_gives_one_line_whose_command_mends_it(saved, tmp_path, start, damage):
    (folder, tree), home = saved, tmp_path / "home"
    home.mkdir()
    (home / FILE).write_bytes(broken := DAMAGES[damage]((folder / "home" / FILE).read_bytes()))
    for words in (["serve", "--port", 0, "--no-browser"], ["usage"]):
        status, (line,) = command(*words, "--home", home)
        assert (status, "gaintree restore FILE" in line) == (1, True)
    assert command("restore", folder / "backup", "--home", home)[0] == 0
    assert [file.read_bytes() for file in home.glob(f"damaged-*/{FILE}")] == [broken]
    assert start().get(tree).status_code == 200


def test_damage_inside_a_stored_array_is_named_by_the_page_and_mended(saved, tmp_path, start):
    (folder, tree), home = saved, tmp_path / "home"
    home.mkdir()
    (home / FILE).write_bytes((folder / "home" / FILE).read_bytes().replace(b"NUMPY", b"xxxxx"))
    client = start()
    reply = client.get(tree)
    assert (reply.status_code, "gaintree restore FILE" in reply.text) == (503, True)
    with pytest.raises(Refusal, match="no backup was made"):
        backup.back_up(client.site.database, tmp_path / "useless")
    assert not (tmp_path / "useless").exists()
    shutil.copytree(home, stopped := tmp_path / "stopped")
    with closing(Database(stopped)) as database:
        assert backup.restore(database, folder / "backup")
    assert start(home=stopped).get(tree).status_code == 200


@pytest.mark.parametrize("damage", [*DAMAGES.values(), lambda whole: b""], ids=[*DAMAGES, "empty"])
def test_a_damaged_backup_is_refused_before_anything_is_moved(saved, tmp_path, damage):
    (file := tmp_path / "backup").write_bytes(damage((saved[0] / "backup").read_bytes()))
    (tmp_path / FILE).write_bytes(b"x" * 5000)
    with closing(Database(tmp_path)) as database, pytest.raises(Refusal, match="could not be restored"):
        backup.restore(database, file)
    assert (tmp_path / FILE).read_bytes() == b"x" * 5000


def test_restore_waits_for_the_server_to_stop_and_keeps_the_examples(saved, store, tmp_path, start):
    (folder, tree), home = saved, tmp_path / "home"
    restore = "restore", folder / "backup", *(f"--{name}={value}" for name, value in store.items())
    with serving(home, GAINTREE_DATABASE=store.get("database", "")) as (_, address):
        with fetch(f"{address}/examples/fish") as page:
            looked_at = page.url.removeprefix(address)
        assert command(*restore) == (
            1,
            ["gaintree: A server is using this store. Stop it, and restore again."],
        )
    assert command(*restore)[0] == 0
    assert "holds tables already" in command(*restore)[1][0]
    client = start(**store)
    assert [client.get(view).status_code for view in (tree, looked_at)] == [200, 200]


def test_restore_sees_a_server_whose_database_is_damaged(saved, tmp_path):
    with serving(tmp_path):
        with (tmp_path / FILE).open("r+b") as file:
            file.write(b"x" * 100)
        assert "A server is using" in command("restore", saved[0] / "backup", "--home", tmp_path)[1][0]


def test_homework_on_an_example_is_not_restored_over(saved, tmp_path):
    with serving(tmp_path) as (_, address), closing(Database(tmp_path)) as database:
        fetch(f"{address}/examples/tennis").close()
        (table,) = database.rows(tables.tables.select())
        assert call(f"{address}/api/exercises", {"table": table.id})[0] == 201
    assert "holds tables already" in command("restore", saved[0] / "backup", "--home", tmp_path)[1][0]


def fill(disk):
    with suppress(OSError), (disk / "filler").open("ab", buffering=0) as filler:
        while True:
            filler.write(bytes(4096))


def delete_on_a_full_disk(disk):
    site = Site(Settings(home=disk / "home"))
    site.database.migrate()
    for name in ("first", "second", "third"):
        tables.add_upload(site.database, tables.Upload(name, name), name.upper().encode() * 1_000_000)
    hosting.clean_up(site)
    fill(disk)
    with pytest.raises(Full):
        tables.add_upload(site.database, tables.Upload("new", "new"), b"a,y")
    hosting.remove(site, ["first"])
    site.database.close()
    os.truncate(disk / "filler", (disk / "filler").stat().st_size - 5_000_000)
    site.database.space.set_room_aside()
    fill(disk)
    assert command("remove", "0" * 32, "--home", disk / "home")[1][0].count("nothing is stored") == 1
    hosting.remove(site, ["second"])
    stored = b"".join(file.read_bytes() for file in (disk / "home").iterdir())
    assert [word in stored for word in (b"FIRST", b"SECOND", b"THIRD")] == [False, False, True]
    assert [row.id for row in site.database.rows(tables.uploads.select())] == ["third"]
    os.truncate(disk / "filler", (disk / "filler").stat().st_size - 57_000_000)  # less than the reserve
    tables.add_upload(site.database, tables.Upload("new", "new"), b"a,y")


def test_a_disk_with_no_byte_free_still_deletes_and_overwrites(tmp_path):
    """On a small disk in memory, which only the test's own process sees."""
    private = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    mount = 'mount -t tmpfs -o size=120m tmpfs "$0"'
    if not shutil.which("unshare") or subprocess.run([*private, mount, tmp_path], check=False).returncode:
        unavailable("A small disk is made with Linux's unshare.")
    scenario = [sys.executable, "-m", "tests.hosting.test_damage", tmp_path]
    subprocess.run([*private, f'{mount} && exec "$@"', tmp_path, *scenario], cwd=ROOT, check=True)


if __name__ == "__main__":
    delete_on_a_full_disk(Path(sys.argv[1]))
