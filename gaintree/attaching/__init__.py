"""Attach a table to a given tree, which then has counts, gain tables and evaluations like a grown one."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from gaintree.attaching.alignment import Aligner, Alignment, columns_beyond_cuts
from gaintree.attaching.columns import Match
from gaintree.attaching.counting import Counted, RowCounter
from gaintree.attaching.questions import Question, features_for, questions_of
from gaintree.engine.dataset import Dataset
from gaintree.engine.evaluation.summary import Summary, summarise
from gaintree.engine.model import Source
from gaintree.engine.presets import resolve
from gaintree.engine.progress import NO_DEADLINE, Progress
from gaintree.engine.recipe import Recipe
from gaintree.engine.tree import NONE, Tree
from gaintree.formats.json_reader import assemble
from gaintree.notes import Note
from gaintree.tables.datasets.aligned import dataset_of
from gaintree.tables.datasets.counts import expand_counts
from gaintree.tables.datasets.prepare import prepare
from gaintree.tables.datasets.roles import with_kinds
from gaintree.tables.options import Limits
from gaintree.tables.table import Table
from gaintree.wording import labels, sources

FEW_ROWS = 50  # so few may all lie on one side of a cut by chance
SCORING_FIELDS = ("criterion", "average_gain", "branching")


class Attached(NamedTuple):
    tree: Tree
    dataset: Dataset
    recipe: Recipe  # names its columns, and scores its gain tables as its maker would
    summary: Summary


def attach(
    given: Tree, table: Table, limits: Limits, target: str | None = None, progress: Progress = NO_DEADLINE
) -> Attached:
    own, names = given.model.recipe, {column.name for column in table.columns}
    counts: dict[str, Any] = {"weight": own.weight} if own.weight in names else {}
    if own.class_counts and names.issuperset(own.class_counts):
        counts = {"class_counts": own.class_counts, "target": own.target}
    rows = expand_counts(table, Recipe(**counts), limits)[0]
    alignment = Aligner(given, rows, progress).align(target)
    matches, column, answers = alignment.matches, alignment.target, list(alignment.answers)
    questions = questions_of(given, matches, progress)
    numeric = {column.name: given.model.regression} | {
        match.column.name: given.model.unbinned.features[at].numeric and not match.encoding
        for at, match in matches.items()
    }
    fields = counts | _scoring(given, matches, questions) | {"target": column.name}
    recipe = with_kinds(rows, Recipe(**fields), numeric)
    prepared = prepare(table, recipe, limits)

    model = replace(
        prepared.model,
        features=features_for(given, matches, questions, prepared.model.features),
        classes=tuple(dict.fromkeys([*prepared.model.classes, *answers])),
    )
    dataset = dataset_of(table, model)
    counted = RowCounter(given, questions, answers, dataset).count(progress)
    tree = assemble(counted.root, replace(model, source=_source(given, matches, counted)))
    other_rows = labels.counted(given) and not _same_rows(given, tree)
    if other_rows and tree.model.source:  # other weights blend otherwise
        tree = replace(tree, model=replace(tree.model, source=replace(tree.model.source, blends=False)))

    notes = [*prepared.notes, *_notes(given, alignment, counted)]
    if lacking := [name for name in model.classes if name not in prepared.model.classes]:
        notes.append(sources.classes_not_in_table(lacking))
    if other_rows:
        notes.append(sources.other_rows())
    dataset = replace(dataset, model=tree.model, notes=(*notes, *sources.notes_on(tree)))
    return Attached(tree, dataset, recipe, summarise(tree, dataset))


def _scoring(given: Tree, matches: dict[int, Match], questions: dict[int, Question]) -> dict[str, Any]:
    """The maker's preset, and where the maker or the shape of the tree departs from it."""
    own, regression = given.model.recipe, given.model.regression
    preset = "cart" if regression else own.preset or "id3"
    usual = resolve(Recipe(preset=preset), "", regression)
    wanted = {name: getattr(own, name) for name in SCORING_FIELDS if own.preset == preset}
    sides = [question.values for question in questions.values() if question.cut is None]
    one_hot = {match.encoding for match in matches.values()} - {None} == {"one-hot"}
    if all(len(one) == 2 and len(one[0]) == 1 for one in sides) and (
        one_hot or own.branching == "one-vs-rest"
    ):
        wanted["branching"] = "one-vs-rest"
    elif any(len(one) != 2 for one in sides):
        wanted["branching"] = "values"
    elif own.branching == "one-vs-rest" or any(len(values) > 1 for one in sides for values in one):
        wanted["branching"] = "subsets"
    if regression:
        wanted.pop("criterion", None)
    return {"preset": preset} | {
        name: value for name, value in wanted.items() if value not in (None, getattr(usual, name))
    }


def _source(given: Tree, matches: dict[int, Match], counted: Counted) -> Source:
    source = given.model.source or Source("gaintree" if labels.counted(given) else "nested")
    encodings = sorted(match.encoding for match in matches.values() if match.encoding)
    return replace(
        source,
        counted=True,
        encoding=encodings[0] if encodings else source.encoding,
        moved_cuts=source.moved_cuts or counted.moved_cuts > 0,
    )


def _same_rows(given: Tree, tree: Tree) -> bool:
    """Whether the leaves have as many rows as the file said. A printout rounds them to two decimals."""
    theirs, ours = (np.sort(t.weight[(t.feature == NONE) & (t.weight > 0.01)]) for t in (given, tree))
    return len(theirs) == len(ours) and np.allclose(theirs, ours, atol=0.02)


def _notes(given: Tree, alignment: Alignment, counted: Counted) -> list[Note]:
    """On all that was guessed or changed."""
    matches = alignment.matches.values()
    numberings = [
        f"{match.column.name} {number} = {value}"
        for match in matches
        if match.encoding == "ordinal"
        for number, value in enumerate(match.values)
    ]
    renamings = [f"{own} = {name}" for own, name in zip(given.model.classes, alignment.answers, strict=True)]
    beyond = (
        [] if counted.root["rows"] < FEW_ROWS else columns_beyond_cuts(given, alignment.matches, given.height)
    )
    found = [
        (sources.columns_taken_in_order, [match.column.name for match in matches if match.by_position]),
        (sources.taken_as_unscaled, [m.column.name for m in matches if m.transformed and not m.encoding]),
        (sources.cuts_beyond_the_rows, beyond),
        (sources.one_hot_columns, [match.column.name for match in matches if match.encoding == "one-hot"]),
        (sources.ordinal_columns, numberings),
        (sources.classes_renamed, renamings * alignment.renamed),
        (sources.leaves_added, counted.added_to),
    ]
    notes = [note(list(dict.fromkeys(names))) for note, names in found if names]
    return notes + ([sources.cuts_moved(counted.moved_cuts)] if counted.moved_cuts else [])
