"""The commands that say how good a tree is, and how it was pruned. They store nothing."""

from typing import Any, BinaryIO

import click
from pydantic import BaseModel

from gaintree.i18n import _
from webapp.cli import inputs
from webapp.cli.console import emit_each, progress_bar, tell
from webapp.cli.inputs import FILE, format_option, table_and_recipe
from webapp.cli.options import build


@click.command()
@click.option("--folds", metavar="K", help="Cross-validate, stratified. The default is 10 folds.")
@click.option("--leave-one-out", is_flag=True, help="A fold for each row.")
@click.option("--holdout", metavar="X", help="Test on this share of the rows.")
@click.option("--test", type=FILE, help="Test on this table.")
@format_option("text", "json")
@table_and_recipe
def evaluate(test: BinaryIO | None, form: str, **options: Any) -> None:
    """Try TABLE's tree on rows that it has not seen."""
    from gaintree.engine.evaluation.cross_validation import Trial, check
    from gaintree.growing import evaluate_tree
    from gaintree.wording.evaluation import as_text, report

    check(trial := build(Trial, options | {"table": test and test.name}))
    table = inputs.read(test, options) if test else None
    results = {}
    for made_from in inputs.materials(options):
        tree = inputs.grown_from(made_from).tree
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


COMMANDS = evaluate, pruning
