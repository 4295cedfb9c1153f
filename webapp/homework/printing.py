"""Worksheets and answer keys for a class list."""

import json
from typing import NamedTuple

from pydantic import TypeAdapter

from gaintree.engine.progress import Progress
from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.tables.values.spelling import tidy
from webapp.actions import tables
from webapp.actions.site import Site
from webapp.actions.tasks import Task, run_or_enqueue
from webapp.homework import exercises, sheets
from webapp.homework.attempts import student_name
from webapp.homework.exercises import Exercise
from webapp.homework.marking.nodes import Node, solution
from webapp.jobs.execution import JobOutput
from webapp.storage.jobs import Job

MOST_NAMES = 1000
FEWEST_LINES, SPARE_LINES = 12, 3  # of a worksheet's grid
QUICK_CELLS = 3000  # in all the students' tables


class Sheet(NamedTuple):
    student: str
    rows: list[list[str]]
    key: list[sheets.Worked]  # empty on a worksheet
    nodes: int = 0  # of the right tree


SHEETS = TypeAdapter(list[Sheet])


def grid_lines(made: list[Sheet]) -> int:
    """A few more than the largest tree needs. All get as many, so nobody learns their tree's size."""
    return max(FEWEST_LINES, SPARE_LINES * (max(sheet.nodes for sheet in made) // SPARE_LINES + 2))


def start(site: Site, exercise: Exercise, class_list: str, keys: bool) -> tuple[Job, bytes]:
    """Makes `SHEETS` as JSON, for a page. Without variants, an empty list gives one sheet with no name."""
    names = [student_name(line) for line in class_list.splitlines() if tidy(line)]
    if len(names) > MOST_NAMES or (exercise.setup.variants and not names):
        raise Refusal(
            _("Give from 1 to {limit:,} names, one on each line.").format(limit=MOST_NAMES), "names"
        )
    task = PrintSheets(exercise=exercise.record.id, keys=keys)
    upload = tables.find(site, exercise.record.table_id).upload
    return run_or_enqueue(site, task, upload.id, json.dumps(names or [""]).encode())


class PrintSheets(Task):
    """Its content is the students' names, as JSON."""

    name = "print_sheets"

    exercise: str
    keys: bool  # answer keys in place of worksheets

    def run(self, site: Site, content: bytes, progress: Progress) -> JobOutput:
        exercise, names = exercises.find(site, id=self.exercise), json.loads(content)
        different = len(names) if exercise.setup.variants else 1
        progress.require_small(different * sum(map(len, exercise.record.cells)) <= QUICK_CELLS)
        made: list[Sheet] = []
        written: sheets.Written = {}
        for name in names[:different]:
            progress.report(len(made) / different)
            dataset = exercises.table_for(site, exercise, name)
            key = sheets.answer_key(dataset, exercise.setup.decimals, written) if self.keys else []
            nodes = len(key or list(solution(Node.root(dataset))))
            made.append(Sheet(name, sheets.text_rows(dataset), key, nodes))
        made += [made[0]._replace(student=name) for name in names[different:]]
        return JobOutput({}, SHEETS.dump_json(made))
