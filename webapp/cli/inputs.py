"""From a command's files and options to tables and trees."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from gaintree.engine.recipe import Recipe
from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.tables.options import Limits, Reading
from gaintree.wording.stderr import progress_bar, tell
from webapp.cli.options import C, build, given, options_of
from webapp.settings import Settings

if TYPE_CHECKING:
    from gaintree.attaching import Attached
    from gaintree.engine.tree import Tree
    from gaintree.growing import GrownTree, TrainingData
    from gaintree.tables.table import Table

FILE = click.File("rb")
reading_options = options_of(Reading, commas=("names", "missing", "not_missing"))
tree_option = click.option("--tree", type=FILE, help="Grow nothing, and attach TABLE to this tree.")
output_option = click.option("--output", "-o", type=click.Path(path_type=Path), help="Write to this file.")


def format_option(*choices: str) -> Callable[[C], C]:
    return click.option("--format", "form", type=click.Choice(choices), default=choices[0], show_default=True)


def table_and_recipe(command: C) -> C:
    """The TABLE argument, how to read it, and the recipe."""
    recipe_options = options_of(Recipe, repeated=("target",), files=("validation",))
    return click.argument("table", type=FILE)(recipe_options(reading_options(command)))


def limits() -> Limits:
    return build(Settings, {})


def content_of(file: BinaryIO) -> bytes:
    """No more than the reader needs to see that a file is too large."""
    return file.read(limits().max_megabytes * 10**6 + 1)


def read(file: BinaryIO, options: dict[str, Any]) -> "Table":
    from gaintree.tables.reader import read_table

    with naming(file), progress_bar(_("Reading")) as progress:
        table = read_table(content_of(file), build(Reading, options), limits(), progress.listener)
    tell(*table.notes)
    return table


@contextmanager
def naming(file: BinaryIO) -> Iterator[None]:
    """A refusal says which file it is about."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"{file.name}: {refusal.message}", refusal.field) from refusal


def saved_tree(options: dict[str, Any]) -> "Tree | None":
    """The tree that TABLE is, if it is one. A table is left in `options` to be read again."""
    from gaintree.formats.opening import is_tree

    file = options["table"]
    if not is_tree(content := content_of(file)) or options["tree"]:
        options["table"] = io.BytesIO(content)
        options["table"].name = file.name
        return None
    with naming(file):
        if needless := given(Recipe, options) | given(Reading, options):
            raise Refusal(_("This file is a tree already, and this option needs a table."), min(needless))
    return opened(file, content)


def opened(file: BinaryIO, start: bytes = b"") -> "Tree":
    """`start` has been read from the file already."""
    from gaintree.formats.opening import open_tree
    from gaintree.wording.sources import notes_on

    with naming(file):
        tree = open_tree(start + file.read())
    tell(*notes_on(tree) if tree.model.source else ())
    return tree


def attached(file: BinaryIO, table: "Table", target: str | None) -> "Attached":
    from gaintree.attaching import attach
    from gaintree.formats.opening import open_tree

    with naming(file):
        given = open_tree(file.read())
    with progress_bar(_("Attaching the table")) as progress:
        found = attach(given, table, limits(), target, progress)
    tell(*found.summary.notes)
    return found


def trees(options: dict[str, Any]) -> Iterator[tuple["TrainingData", "GrownTree"]]:
    """The tree of each target, or the one of `--tree` with the table attached."""
    from gaintree.engine.fit import Fitted
    from gaintree.growing import GrownTree, TrainingData

    if not options["tree"]:
        yield from ((made_from, grown_from(made_from)) for made_from in materials(options))
        return
    target, *others = options["target"] or [None]
    if needless := [name for name in given(Recipe, options) if name != "target" or others]:
        raise Refusal(_("The tree is given, so this option cannot change it."), min(needless))
    tree, dataset, _recipe, summary = attached(options["tree"], read(options["table"], options), target)
    yield TrainingData(dataset, None), GrownTree(Fitted(tree, dataset, tree), summary)


def materials(options: dict[str, Any]) -> list["TrainingData"]:
    """One for each target."""
    from gaintree.growing import each_target, training_data

    other = options["validation"]
    recipes = each_target(given(Recipe, options | {"validation": other and other.name}))
    table, validation = read(options["table"], options), other and read(other, options)
    return [training_data(table, recipe, limits(), validation) for recipe in recipes]


def grown_from(made_from: "TrainingData") -> "GrownTree":
    from gaintree.growing import grow_tree

    with progress_bar(_("Growing")) as progress:
        grown = grow_tree(made_from, progress)
    tell(*grown.summary.notes)
    return grown
