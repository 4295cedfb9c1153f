"""The teaching tables in `data/`. They are open to all, and nobody can delete them."""

import hashlib
import tomllib
from functools import cache

from pydantic import BaseModel

from webapp.actions import tables, trees
from webapp.actions.site import Site
from webapp.engine.recipe import Recipe
from webapp.errors import NotFound
from webapp.folders import DATA
from webapp.i18n import _
from webapp.ids import derived_id
from webapp.storage import tables as stored
from webapp.storage.jobs import Job
from webapp.tables.options import Reading


class Example(BaseModel):
    title: str
    teaches: str
    source: str
    recipe: Recipe


@cache
def examples() -> dict[str, Example]:
    listed = tomllib.loads((DATA / "examples.toml").read_text("utf-8"))
    return {name: Example(**fields) for name, fields in listed.items()}


def grow_example(site: Site, name: str) -> Job:
    if name not in examples():
        raise NotFound(_("There is no such example."))
    content = (DATA / f"{name}.tsv").read_bytes()
    upload = stored.Upload(
        derived_id("example", name, hashlib.sha256(content).hexdigest()), f"{name}.tsv", name
    )
    if stored.find_upload(site.database, upload.id) is None:
        stored.add_upload(site.database, upload, content)
    table = tables.find(site, tables.read(site, upload, Reading()).result["table"])
    return trees.grow(site, table, examples()[name].recipe)
