"""The recipe as the table's page shows it: a line for each column, and a field for each other option."""

from collections.abc import Mapping
from typing import Any

from gaintree.engine.recipe import Recipe
from gaintree.fields import fields, parse
from gaintree.lab.choosing import finished, is_by_hand
from gaintree.tables.datasets.counts import looks_counted
from gaintree.tables.datasets.names import LISTS
from gaintree.tables.datasets.roles import Role
from gaintree.tables.table import Table
from gaintree.wording.forms import to_form
from webapp.web.forms import from_form

OPTIONS = {name: field for name, field in fields(Recipe).items() if name not in (*LISTS, "target", "weight")}


def read(names: list[str], usual: list[Role], form: Mapping[str, str]) -> dict[str, Any]:
    """The fields that depart from the defaults; `target` may be a list. `usual` has the default roles."""
    given: dict[str, Any] = {name: [] for name in LISTS}
    targets: list[str] = []
    used, counted = False, any(f"counts{at}" in form for at in range(len(names)))
    for at, (name, role) in enumerate(zip(names, usual, strict=True)):
        if (kind := form.get(f"kind{at}")) in ("nominal", "numeric"):
            given[kind].append(name)
        if form.get("weight") == str(at):
            given["weight"] = name
        elif f"counts{at}" in form:
            given["class_counts"].append(name)
        elif form.get("target") == str(at) and not counted:
            targets.insert(0, name)
        elif f"also{at}" in form:
            targets.append(name)
        elif f"use{at}" in form:
            given["keep"] += [name] if role.identifier else []
            used = True
        elif role.use != "identifier" or counted or form.get("weight"):  # written out, it is no identifier
            given["ignore"].append(name)
    if not used:  # or the last identifier would be brought back, although it was left unticked
        given["ignore"] = [name for name in names if name not in targets]
    options = from_form(OPTIONS.values(), form)
    if not options.get("splits"):  # or unticking the splits would leave a bare root
        options.pop("by_hand", None)
    recipe = parse(Recipe, given | options).given()
    return recipe | ({"target": targets if len(targets) > 1 else targets[0]} if targets else {})


def fill(table: Table, usual: list[Role], given: Mapping[str, Any]) -> dict[str, str]:
    # a depth limit of 0 is shown as the tick that it stands for
    if is_by_hand(given) and given.get("splits"):
        given = finished(given) | {"by_hand": True}
    form, names = to_form(OPTIONS.values(), given), [column.name for column in table.columns]
    weight = names[-1] if looks_counted(table) and not given else given.get("weight")
    named = given.get("target") or [name for name in names if name != weight][-1]
    targets = named if isinstance(named, list) else [named]
    for at, (name, role) in enumerate(zip(names, usual, strict=True)):
        form |= {
            field: str(at) for field, chosen in (("target", targets[0]), ("weight", weight)) if name == chosen
        }
        left_out = role.use == "identifier" or (role.use == "target" and role.identifier)
        ticks = {
            "use": name in given.get("keep", ()) or not (left_out or name in given.get("ignore", ())),
            "also": name in targets[1:],
            "counts": name in given.get("class_counts", ()),
        }
        form |= {f"{tick}{at}": "on" for tick, ticked in ticks.items() if ticked}
        form |= {f"kind{at}": kind for kind in ("nominal", "numeric") if name in given.get(kind, ())}
    return form
