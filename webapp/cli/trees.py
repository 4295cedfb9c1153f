"""The commands that grow, show, evaluate and use the tree of a file. They store nothing."""

import re
import sys
from pathlib import Path
from typing import Any, BinaryIO

import click
from pydantic import BaseModel

from gaintree.engine.presets import PRESETS
from gaintree.errors import Refusal
from gaintree.formats.registry import FORMATS, find_format
from gaintree.i18n import _
from gaintree.tables.options import Reading
from gaintree.wording.stderr import progress_bar, tell
from webapp.cli import inputs
from webapp.cli.console import emit, emit_each
from webapp.cli.inputs import FILE, format_option, output_option, reading_options, table_and_recipe
from webapp.cli.options import build

ROW_FORMATS = ("tsv", "csv", "xlsx", "json")


@click.command()
@click.option(
    "--format", "form", type=click.Choice(list(FORMATS)), help="By default, the output's ending or txt."
)
@output_option
@click.option("--node", default=0, help="The node at which a picture starts.")
@click.option("--depth", type=click.IntRange(0), help="How many levels a picture shows.")
@inputs.tree_option
@table_and_recipe
def grow(form: str | None, output: Path | None, node: int, depth: int | None, **options: Any) -> None:
    """Grow the tree of TABLE, which is a file or - for standard input.

    TABLE may also be a saved tree, a nested dict, PMML or a printout, to draw or export it.

    With several targets, each tree goes to a file of its own, named after the output and the target.
    """
    from gaintree.growing import check_node
    from gaintree.pictures.visible_nodes import PICTURE_BUDGET, View
    from gaintree.wording.evaluation import in_brief

    chosen = find_format(form or (output and output.suffix.lower()[1:]) or "txt")
    several = len(options["target"]) > 1
    if not output and ((chosen.picture and several) or (chosen.binary and sys.stdout.isatty())):
        raise Refusal(_("This format needs a file to go to."), "output")
    view = View(node, depth, budget=PICTURE_BUDGET)
    if (saved := inputs.saved_tree(options)) is not None:
        check_node(saved, node)
        emit(chosen.write(saved, view), output)
        return
    printed = {}
    for _made_from, (fitted, summary) in inputs.trees(options):
        check_node(fitted.tree, node)
        content = chosen.write(fitted.tree, view)
        if not several:
            emit(content, output)
        elif output:
            emit(content, output.with_stem(output.stem + "-" + re.sub(r"\W", "_", summary.target)))
        else:
            printed[summary.target] = content.decode()
        tell(in_brief(summary))
    if printed:
        emit_each(printed, chosen.media_type == "application/json")


@click.command()
@click.option("--node", default=0, help="The node's number in preorder; the root is 0.")
@format_option("text", "json")
@inputs.tree_option
@table_and_recipe
def gains(node: int, form: str, **options: Any) -> None:
    """Print the gain table of one node of TABLE's tree."""
    from gaintree.growing import gains_at
    from gaintree.wording.gain_text import as_text

    results = {}
    for _made_from, (fitted, _summary) in inputs.trees(options):
        found = gains_at(fitted.tree, fitted.training, node)
        results[fitted.tree.model.target] = found if form == "json" else as_text(fitted.tree.model, found)
    emit_each(results, form == "json")


@click.command()
@click.argument("saved", metavar="TREE", type=FILE)
@click.argument("rows", type=FILE)
@click.option(
    "--format", "form", type=click.Choice(ROW_FORMATS), help="By default, the output's ending or tsv."
)
@output_option
@reading_options
def classify(saved: BinaryIO, rows: BinaryIO, form: str | None, output: Path | None, **options: Any) -> None:
    """Classify the file ROWS with TREE: a saved tree, a nested dict, PMML or a printout."""
    from gaintree.classifying import doubts, prediction_columns, results_json, rows_of
    from gaintree.tables.writer import to_csv, to_tsv, to_xlsx

    ending = output.suffix.lower()[1:] if output else ""
    form = form or (ending if ending in ROW_FORMATS else "tsv")
    if form == "xlsx" and not output and sys.stdout.isatty():
        raise Refusal(_("This format needs a file to go to."), "output")
    tree = inputs.opened(saved)
    with inputs.naming(rows):
        found = rows_of(tree, inputs.content_of(rows), build(Reading, options), inputs.limits())
    tell(*found.notes, *doubts(tree, found.matrix))
    with progress_bar(_("Classifying")) as progress:
        result: str | bytes
        if form == "json":
            result = results_json(tree, found.matrix, progress)
        else:
            write = to_xlsx if form == "xlsx" else to_csv if form == "csv" else to_tsv
            result = write(found.table, prediction_columns(tree, found.matrix, progress))
    emit(result, output)


@click.command()
@click.option("--folds", metavar="K", help="Cross-validate, stratified. The default is 10 folds.")
@click.option("--leave-one-out", is_flag=True, help="A fold for each row.")
@click.option("--holdout", metavar="X", help="Test on this share of the rows.")
@click.option("--test", type=FILE, help="Test on this table.")
@format_option("text", "json")
@inputs.tree_option
@table_and_recipe
def evaluate(test: BinaryIO | None, form: str, **options: Any) -> None:
    """Try TABLE's tree on rows that it has not seen."""
    from gaintree.engine.evaluation.cross_validation import Trial, check
    from gaintree.growing import evaluate_tree
    from gaintree.wording.evaluation import as_text, report

    check(trial := build(Trial, options | {"table": test and test.name}))
    table = inputs.read(test, options) if test else None
    results = {}
    for made_from, (fitted, _summary) in inputs.trees(options):
        tree = fitted.tree
        with progress_bar(_("Evaluating")) as progress:
            found = report(tree, evaluate_tree(tree, made_from, trial, table, inputs.limits(), progress))
        tell(*(note.message for note in found.notes))
        results[found.target] = found if form == "json" else as_text(found)
    emit_each(results, form == "json")


@click.command()
@click.option("--curve", is_flag=True, help="Print the training and held-out error against size instead.")
@format_option("text", "json")
@table_and_recipe
def pruning(curve: bool, form: str, **options: Any) -> None:
    """Print each decision that prunes TABLE's tree."""
    from gaintree.engine.fit import overfitting
    from gaintree.wording.pruning import as_text, curve_as_text, curve_points, report

    results: dict[str, str | BaseModel] = {}
    for made_from in inputs.materials(options):
        target = made_from.dataset.model.target
        if curve:
            with progress_bar(_("Trying trees of every size")) as progress:
                points = curve_points(overfitting(*made_from, progress))
            results[target] = points if form == "json" else curve_as_text(points)
        else:
            fitted = inputs.grown_from(made_from).fitted
            found = report(fitted.unpruned, fitted.decisions, 0, 2**62)
            results[target] = found if form == "json" else as_text(fitted.unpruned, found)
    emit_each(results, form == "json")


@click.command()
@click.argument("tree", type=FILE)
@click.argument("table", type=FILE)
@click.option("--preset", type=click.Choice(list(PRESETS)), help="By default, the nearest to TREE's maker.")
@click.option("--target", help="TABLE's target, if TREE does not tell.")
@format_option("text", "json")
@reading_options
def why(
    tree: BinaryIO, table: BinaryIO, preset: str | None, target: str | None, form: str, **options: Any
) -> None:
    """Say where and why TREE differs from the tree that gaintree grows from TABLE."""
    from gaintree.differences import explain

    rows = inputs.read(table, options)
    given = inputs.attached(tree, rows, target)
    with progress_bar(_("Trying recipes")) as progress:
        found = explain(given.tree, rows, given.recipe, inputs.limits(), preset, progress)
    emit_each({"": found if form == "json" else found.text}, form == "json")


COMMANDS = grow, gains, classify, evaluate, pruning, why
