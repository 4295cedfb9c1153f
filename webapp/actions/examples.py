"""The teaching tables in `data/`. They are open to all, and nobody can delete them."""

import hashlib
import tomllib
from collections.abc import Mapping
from functools import cache
from typing import Any

from pydantic import BaseModel

from gaintree.engine.recipe import Recipe
from gaintree.errors import NotFound
from gaintree.i18n import _
from gaintree.tables.options import Reading
from webapp.actions import tables, trees
from webapp.actions.site import Site
from webapp.folders import DATA
from webapp.ids import derived_id
from webapp.storage import tables as stored
from webapp.storage.jobs import Job


class Example(BaseModel):
    title: str
    teaches: str
    source: str
    recipe: dict[str, Any]  # its `validation` is the name of another table in the folder
    game: bool = False  # it opens on its questions

    def shows(self, given: Mapping[str, Any]) -> bool:
        """Whether a tree with this recipe is the example's own."""
        return {**given, "validation": None} == Recipe(**self.recipe).given() | {"validation": None}


@cache
def examples() -> dict[str, Example]:
    listed = tomllib.loads((DATA / "examples.toml").read_text("utf-8"))
    return {name: Example(**fields) for name, fields in listed.items()}


def grow_example(site: Site, name: str) -> Job:
    if name not in examples():
        raise NotFound(_("There is no such example."))
    recipe = dict(examples()[name].recipe)
    if "validation" in recipe:
        recipe["validation"] = _table(site, recipe["validation"]).id
    then = trees.NextPage(example=True, page="asking.page" if examples()[name].game else None)
    return trees.grow(site, _table(site, name), recipe, then)


def example_file(name: str) -> tuple[str, bytes]:
    return f"{name}.tsv", (DATA / f"{name}.tsv").read_bytes()


def _table(site: Site, name: str) -> stored.TableRecord:
    content = example_file(name)[1]
    upload = stored.Upload(
        derived_id("example", name, hashlib.sha256(content).hexdigest()), f"{name}.tsv", name
    )
    if stored.find_upload(site.database, upload.id) is None:
        stored.add_upload(site.database, upload, content)
    return tables.find(site, tables.read(site, upload, Reading()).result["table"])
