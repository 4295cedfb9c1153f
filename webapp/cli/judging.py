"""The commands that say how good a tree is, and how it was pruned. They store nothing."""

from typing import Any, BinaryIO

import click

from webapp.cli import inputs
from webapp.cli.console import emit, progress_bar, tell
from webapp.cli.inputs import FILE, format_option, table_and_recipe
from webapp.cli.options import build
from webapp.i18n import _


@click.command()
@click.option("--folds", metavar="K", help="Cross-validate, stratified. The default is 10 folds.")
@click.option("--leave-one-out", is_flag=True, help="A fold for each row.")
@click.option("--holdout", metavar="X", help="Test on this share of the rows.")
@click.option("--test", type=FILE, help="Test on this table.")
@format_option("text", "json")
@table_and_recipe
def evaluate(test: BinaryIO | None, form: str, **options: Any) -> None:
    """Try TABLE's tree on rows that it has not seen."""
    from webapp.actions.growing import try_table
    from webapp.engine.evaluate import Trial, check, cross_validate
    from webapp.render.evaluation import as_text, report

    check(trial := build(Trial, options | {"table": test and test.name}))
    table = inputs.read(test, options) if test else None
    for made_from in inputs.materials(options):
        tree = inputs.grown_from(made_from).tree
        with progress_bar(_("Evaluating")) as pace:
            if table:
                outcomes = try_table(tree, table, inputs.limits())
            else:
                outcomes = cross_validate(made_from.dataset, trial, made_from.validation, pace)
        tell(*outcomes.notes)
        found = report(tree, outcomes)
        emit(found if form == "json" else as_text(found))


@click.command()
@click.option("--curve", is_flag=True, help="Print the training and held-out error against size instead.")
@format_option("text", "json")
@table_and_recipe
def pruning(curve: bool, form: str, **options: Any) -> None:
    """Print each decision that prunes TABLE's tree."""
    from webapp.engine.fit import overfitting
    from webapp.render.pruning import as_text, curve_as_text, curve_points, report

    for made_from in inputs.materials(options):
        if curve:
            with progress_bar(_("Trying trees of every size")) as pace:
                points = curve_points(overfitting(*made_from, pace))
            emit(points if form == "json" else curve_as_text(points))
        else:
            fitted = inputs.grown_from(made_from).fitted
            found = report(fitted.unpruned, fitted.decisions, 0, 2**62)
            emit(found if form == "json" else as_text(fitted.unpruned, found))
