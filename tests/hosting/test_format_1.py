"""A store of format 1 opens whole, and gives the answers that it gave when it was written."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from webapp.actions import evaluating, trees
from webapp.storage import backup
from webapp.storage.database import FILE

FILES = Path(__file__).parent / "files"
KNOWN = json.loads((FILES / "format-1.json").read_text("utf-8"))
WORDINGS = {"message", "explanation"}  # these may be improved


def assert_holds(found, known):
    """A later version may add fields."""
    if isinstance(known, dict):
        for name in known.keys() - WORDINGS:
            assert_holds(found[name], known[name])
    elif isinstance(known, list):
        for pair in zip(found, known, strict=True):
            assert_holds(*pair)
    else:
        assert found == (pytest.approx(known) if isinstance(known, float) else known)


def test_format_1_opens_whole(start, store, tmp_path):
    (old := tmp_path / "old").mkdir()
    with closing(sqlite3.connect(old / FILE)) as database:
        database.executescript((FILES / "format-1.sql").read_text("utf-8"))
    client = start(**store) if "database" in store else start(home=old)
    if "database" in store:
        backup.restore(client.site.database, old / FILE)

    for path, answer in KNOWN["answers"].items():
        assert_holds(client.get(path).json, answer)
    assert [path for path in KNOWN["pages"] if client.get(path).status_code != 200] == []
    tested, owner = KNOWN["evaluation"], KNOWN["owner"]
    found = evaluating.find(client.site, trees.find(client.site, tested["tree"]), tested["name"])
    assert_holds(found.figures.model_dump(mode="json"), tested["figures"])
    key = {"Authorization": f"Bearer {owner['key']}"}
    assert client.delete(f"/api/tables/{owner['table']}", headers=key).status_code == 204
