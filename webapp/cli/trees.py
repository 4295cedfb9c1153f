"""The commands that work on files, and store nothing."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from webapp import figures
from webapp.cli.console import emit, progress_bar, tell
from webapp.cli.options import C, build, options_of
from webapp.engine.recipe import Recipe
from webapp.errors import Refusal
from webapp.i18n import _
from webapp.render.formats import FORMATS
from webapp.render.outline import PICTURE_BUDGET, View
from webapp.settings import Settings
from webapp.tables.options import Limits, Reading

if TYPE_CHECKING:
    from webapp.actions.growing import Grown

FILE = click.File("rb")
reading_options = options_of(Reading, commas=("names", "missing", "not_missing"))
output_option = click.option("--output", "-o", type=click.Path(path_type=Path), help="Write to this file.")


def format_option(*choices: str) -> Callable[[C], C]:
    return click.option("--format", "form", type=click.Choice(choices), default=choices[0], show_default=True)


def content_of(file: BinaryIO, limits: Limits) -> bytes:
    """No more than the reader needs to see that a file is too large."""
    return file.read(limits.max_megabytes * 2**20 + 1)


def grown_from(file: BinaryIO, options: dict[str, Any]) -> "Grown":
    from webapp.actions.growing import grow_tree
    from webapp.tables.reader import read_table

    recipe, reading, limits = build(Recipe, options), build(Reading, options), build(Settings, {})
    with progress_bar(_("Reading")) as progress:
        table = read_table(content_of(file, limits), reading, limits, progress)
    tell(*table.notes)
    with progress_bar(_("Growing")) as progress:
        grown = grow_tree(table, recipe, limits, progress)
    tell(*grown.summary.notes)
    return grown


@click.command()
@click.argument("table", type=FILE)
@click.option(
    "--format", "form", type=click.Choice(list(FORMATS)), help="By default, the output's ending or txt."
)
@output_option
@click.option("--node", default=0, help="The node at which a picture starts.")
@click.option("--depth", type=click.IntRange(0), help="How many levels a picture shows.")
@options_of(Recipe)
@reading_options
def grow(
    table: BinaryIO, form: str | None, output: Path | None, node: int, depth: int | None, **options: Any
) -> None:
    """Grow the tree of TABLE, which is a file or - for standard input."""
    from webapp.actions.growing import check_node

    ending = output.suffix.lower().lstrip(".") if output else ""
    if ending and not form and ending not in FORMATS:
        raise Refusal(_("A tree comes in these formats: {names}.").format(names=", ".join(FORMATS)), "format")
    chosen = FORMATS[form or ending or "txt"]
    if chosen.binary and not output and sys.stdout.isatty():
        raise Refusal(_("A terminal cannot show this format. Name a file for it."), "output")
    tree, _dataset, summary = grown_from(table, options)
    check_node(tree, node)
    emit(chosen.write(tree, View(node, depth, budget=PICTURE_BUDGET)), output)
    message = _("Leaves: {leaves:,}. Depth: {depth}. Training accuracy: {accuracy}.")
    tell(
        message.format(
            leaves=summary.leaves, depth=summary.depth, accuracy=figures.percent(summary.training_accuracy)
        )
    )


@click.command()
@click.argument("table", type=FILE)
@click.option("--node", default=0, help="The node's number in preorder; the root is 0.")
@format_option("text", "json")
@options_of(Recipe)
@reading_options
def gains(table: BinaryIO, node: int, form: str, **options: Any) -> None:
    """Print the gain table of one node of TABLE's tree."""
    from webapp.actions.growing import gains_at
    from webapp.render.gains import as_text

    grown = grown_from(table, options)
    found = gains_at(grown.tree, grown.dataset, node)
    emit(found.model_dump_json() + "\n" if form == "json" else as_text(found))


@click.command()
@click.argument("saved", metavar="TREE.json", type=FILE)
@click.argument("rows", type=FILE)
@format_option("tsv", "json")
@output_option
@reading_options
def classify(saved: BinaryIO, rows: BinaryIO, form: str, output: Path | None, **options: Any) -> None:
    """Classify the file ROWS with a tree that was saved as JSON."""
    from webapp.actions.classifying import prediction_columns, results_json
    from webapp.render.saved import read_tree
    from webapp.tables.matching import read_rows
    from webapp.tables.writer import to_tsv

    tree, limits = read_tree(saved.read()), build(Settings, {})
    found = read_rows(content_of(rows, limits), tree.model, tree.asked, build(Reading, options), limits)
    tell(*found.notes)
    with progress_bar(_("Classifying")) as progress:
        if form == "json":
            result = results_json(tree, found.matrix, progress)
        else:
            result = to_tsv(found.table, prediction_columns(tree, found.matrix, progress)).encode()
    emit(result, output)
