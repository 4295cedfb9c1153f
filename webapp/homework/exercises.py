"""Set an exercise, and look after it. Its id is for students, and its teacher's key for the teacher alone."""

import time
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from pydantic import TypeAdapter

from gaintree.engine.dataset import Dataset
from gaintree.engine.growing.bins import with_bins
from gaintree.engine.model import Model
from gaintree.engine.progress import NO_DEADLINE
from gaintree.engine.recipe import Recipe
from gaintree.errors import NotFound
from gaintree.fields import parse
from gaintree.formatting import rounded
from gaintree.i18n import _
from gaintree.tables.datasets.prepare import prepare
from gaintree.tables.options import Reading
from gaintree.tables.table import NominalColumn, Table
from gaintree.tables.writer import to_csv
from webapp.actions import tables
from webapp.actions.site import Site
from webapp.homework import setup as setting
from webapp.homework import sheets
from webapp.homework.results import slips_of
from webapp.homework.setup import Setup
from webapp.homework.variants import VariantGenerator, name_key
from webapp.homework.work import Score
from webapp.ids import random_id
from webapp.storage import exercises as stored
from webapp.storage.exercises import ExerciseRecord
from webapp.storage.tables import TableRecord

MODEL = TypeAdapter(Model)


@dataclass(frozen=True, eq=False)
class Exercise:
    record: ExerciseRecord

    @cached_property
    def setup(self) -> Setup:
        return Setup(**self.record.setup)

    @cached_property
    def model(self) -> Model:
        return MODEL.validate_python(self.record.model)

    @cached_property
    def variants(self) -> VariantGenerator:
        return VariantGenerator(sheets.dataset_from(self.model, self.record.cells), self.record.seed)

    @property
    def title(self) -> str:
        return self.setup.title.strip() or _("Decision tree homework")

    @property
    def open(self) -> bool:
        return self.record.state == "open"

    @property
    def released(self) -> bool:
        return self.record.state == "released"

    @property
    def gives_feedback(self) -> bool:
        return self.setup.mode == "practice" or self.released


class Result(NamedTuple):
    attempt: str
    student: str
    number: int  # among the attempts under this name, from 1
    updated: float
    tally: Score


def no_exercise() -> NotFound:
    return NotFound(_("There is no exercise at this link. It was deleted, or a part of the link was lost."))


def create(
    site: Site, table: TableRecord, recipe: Mapping[str, Any], setup: Setup, browser: str | None = None
) -> Exercise:
    setting.check_size(table.rows)
    whole = prepare(tables.load(site, table), parse(Recipe, recipe), site.settings)
    setting.check_size(len(whole))  # a table of counts stands for more rows than it has
    dataset, seed = setting.as_exercise(with_bins(whole, NO_DEADLINE), setup.depth), random_id()
    if setup.variants:
        VariantGenerator(dataset, seed).check()
    contents = setup.model_dump(), MODEL.dump_python(dataset.model, mode="json"), sheets.cells_of(dataset)
    record = ExerciseRecord(random_id(), table.id, random_id(), seed, browser, "open", time.time(), *contents)
    stored.add_exercise(site.database, record)
    return Exercise(record)


def find(site: Site, **key: str) -> Exercise:
    """By its `id` or its `teacher_key`."""
    for record in stored.find_exercises(site.database, **key):
        return Exercise(record)
    raise no_exercise()


def set_by(site: Site, browser: str | None) -> list[Exercise]:
    return [*map(Exercise, stored.find_exercises(site.database, browser=browser))] if browser else []


def table_for(site: Site, exercise: Exercise, student: str) -> Dataset:
    """Once a student has begun, their table is the stored one."""
    if not exercise.setup.variants:
        return exercise.variants.original
    begun = stored.find_attempts(site.database, exercise_id=exercise.record.id, name_key=name_key(student))
    return sheets.dataset_from(exercise.model, begun[0].cells) if begun else exercise.variants.deal(student)


def results(site: Site, exercise: Exercise) -> list[Result]:
    found, counts = [], Counter[str]()
    for attempt, student, key, updated, tally in stored.tallies(site.database, exercise.record.id):
        counts[key] += 1
        found.append(Result(attempt, student, counts[key], updated, Score(**tally)))
    return sorted(found, key=lambda result: (name_key(result.student), result.number))


def gradebook(found: list[Result]) -> bytes:
    columns: dict[str, list[object]] = {
        _("Student"): [r.student for r in found],
        _("Attempt"): [r.number for r in found],
        _("First-try score (%)"): [rounded(100 * r.tally.share, 1) for r in found],
        _("Steps right"): [r.tally.points for r in found],
        _("Steps in all"): [r.tally.out_of for r in found],
        _("Nodes done"): [r.tally.done for r in found],
        _("Nodes in all"): [r.tally.nodes for r in found],
        _("Worked answers shown"): [r.tally.shown for r in found],
        _("Slips"): ["; ".join(title for title, _count in slips_of([r.tally])) for r in found],
        _("Last change"): [datetime.fromtimestamp(r.updated, UTC).isoformat(" ", "seconds") for r in found],
    }
    rows = np.arange(len(found))
    texts = tuple(NominalColumn(name, rows, tuple(map(str, cells))) for name, cells in columns.items())
    return to_csv(Table(len(found), texts, Reading()))
