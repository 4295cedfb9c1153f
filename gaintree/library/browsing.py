"""Send a tree and its table to a site, and open their page."""

import webbrowser
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from gaintree.engine.model import Model
from gaintree.engine.tree import Tree
from gaintree.fields import fields
from gaintree.formats.json_writer import document
from gaintree.library import local_site
from gaintree.library.arff import to_arff
from gaintree.library.client import Client
from gaintree.library.files import File
from gaintree.library.tables import Table
from gaintree.tables.datasets.conversion import as_nominal
from gaintree.tables.options import Reading
from gaintree.wording.forms import to_form

if TYPE_CHECKING:
    from gaintree.library.tree import Basis


def browse(tree: Tree, basis: "Basis | None", site: str | None) -> str:
    client = Client(local_site.address() if site is None else site)
    if basis is None:
        page = f"t/{_import(client, tree, {})}"
    elif tree.model.source:
        table = _upload(client, basis.table, tree.model)
        page = f"d/{table}/t/{_import(client, tree, {'table': table})}"
    else:
        table = _upload(client, basis.table)
        recipe = _recipe(basis, tree.model) | {"table": table}
        if basis.validation:
            recipe["validation"] = _upload(client, basis.validation)
        page = f"d/{table}/t/{client.send('api/trees', recipe)}"
    webbrowser.open(link := client.site + page)
    return link


def _import(client: Client, tree: Tree, form: dict[str, str]) -> str:
    return client.upload("api/trees/import", File("tree.json", document(tree).encode()), form)


def _upload(client: Client, table: Table, kinds: Model | None = None) -> str:
    """Where no recipe will follow, a frame's integers are declared as categories if `kinds` has them so."""
    if table._file is None:
        nominal = _integer_categories(kinds) if kinds else []
        columns = tuple(as_nominal(c) if c.name in nominal else c for c in table._table.columns)
        return client.upload(
            "api/tables", File("data.arff", to_arff(replace(table._table, columns=columns))), {}
        )
    # The site would guess the encoding by another computer's language.
    reading = dict(table._reading) | {"encoding": table._table.decided.encoding}
    return client.upload("api/tables", table._file, to_form(fields(Reading).values(), reading))


def _recipe(basis: "Basis", model: Model) -> dict[str, Any]:
    """ARFF declares all numbers, so the recipe must name the integers that were taken as categories."""
    given = basis.recipe.given()
    if basis.table._file:
        return given
    nominal = _integer_categories(model)
    if model.classes and not any(c.declared for c in basis.table._table.columns if c.name == model.target):
        nominal.append(model.target)
    return given | {"nominal": list(dict.fromkeys([*basis.recipe.nominal, *nominal]))}


def _integer_categories(model: Model) -> list[str]:
    return [feature.name for feature in model.unbinned.features if feature.notation and not feature.numeric]
