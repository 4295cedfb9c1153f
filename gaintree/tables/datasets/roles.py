"""Decide each column's role (target, feature, identifier or ignored) and whether it is numeric."""

import re
import unicodedata
from collections.abc import Mapping, Set
from typing import Literal, NamedTuple

import numpy as np

from gaintree.engine.arrays import Floats
from gaintree.engine.model import MISSING
from gaintree.engine.recipe import Recipe
from gaintree.tables.datasets.counts import expand_counts
from gaintree.tables.table import Column, NominalColumn, NumericColumn, Table

DIGITS = frozenset(range(10))
MOST_DIGIT_VALUES = 4
MOST_NUMBERED_CLASSES = 20


class Role(NamedTuple):
    use: Literal["target", "feature", "identifier", "ignored"]
    numeric: bool
    identifier: bool  # whether it looks like one, whatever its use


def roles(table: Table, recipe: Recipe) -> list[Role]:
    """One for each column of the table."""
    target = table.columns[-1].name if recipe.target is None else recipe.target
    explicit = dict.fromkeys(recipe.nominal, False) | dict.fromkeys(recipe.numeric, True)
    chosen = next(column for column in table.columns if column.name == target)
    regression = explicit[target] if target in explicit else _is_continuous(chosen)
    id3 = recipe.preset == "id3" or (recipe.preset is None and not regression)
    ignore, keep = set(recipe.ignore), set(recipe.keep)

    def role(column: Column) -> Role:
        name, suspect = column.name, is_identifier(column, table)
        if name == target:
            return Role("target", regression, suspect)
        numeric = explicit[name] if name in explicit else _is_numeric(column, id3)
        if name in ignore:
            return Role("ignored", numeric, suspect)
        return Role("identifier" if suspect and name not in keep else "feature", numeric, suspect)

    assigned = [role(column) for column in table.columns]
    if not any(each.use == "feature" for each in assigned):  # the last remaining feature is never left out
        for at in [at for at, each in enumerate(assigned) if each.use == "identifier"][-1:]:
            assigned[at] = assigned[at]._replace(use="feature")
    return assigned


def with_features(table: Table, recipe: Recipe, features: Set[str]) -> Recipe:
    """The recipe, with whatever it must keep or ignore to use just these features."""
    rows = expand_counts(table, recipe)[0]
    assigned = {each.name: role for each, role in zip(rows.columns, roles(rows, recipe), strict=True)}
    now = [name for name, role in assigned.items() if role.use == "feature"]
    if set(now) == features:
        return recipe
    keep = [name for name, role in assigned.items() if name in features and role.identifier]
    ignore = [name for name in now if name not in features]
    return recipe.model_copy(
        update={"keep": list(dict.fromkeys(recipe.keep + keep)), "ignore": recipe.ignore + ignore}
    )


def with_kinds(table: Table, recipe: Recipe, numeric: Mapping[str, bool]) -> Recipe:
    """The recipe, with whatever it must say to use these columns, each as numbers or as categories."""
    for _pass in range(2):  # the target's kind bears on the others'
        assigned = {each.name: role for each, role in zip(table.columns, roles(table, recipe), strict=True)}
        other = [name for name, wanted in numeric.items() if assigned[name].numeric != wanted]
        lists = {
            "numeric": recipe.numeric + [name for name in other if numeric[name]],
            "nominal": recipe.nominal + [name for name in other if not numeric[name]],
            "keep": recipe.keep + [name for name in numeric if assigned[name].use == "identifier"],
        }
        recipe = recipe.model_copy(update=lists)
    return recipe


def _is_continuous(target: Column) -> bool:
    if not isinstance(target, NumericColumn):
        return False
    if (values := _few_whole_numbers(target, MOST_NUMBERED_CLASSES)) is None:
        return True
    return not values <= DIGITS and 2 * len(values) > int(np.count_nonzero(~np.isnan(target.numbers)))


def _is_numeric(column: Column, id3: bool) -> bool:
    if not isinstance(column, NumericColumn):
        return False
    values = _few_whole_numbers(column, MOST_DIGIT_VALUES) if id3 and not column.decimals else None
    return values is None or not values <= DIGITS


def _few_whole_numbers(column: NumericColumn, most: int) -> set[float] | None:
    """The different numbers of a column, if they could stand for categories."""
    if column.declared or column.notation.kind != "number":
        return None

    def few(numbers: Floats) -> set[float] | None:
        values = {number for number in numbers.tolist() if number == number}
        return values if len(values) <= most and not any(value % 1 for value in values) else None

    if few(column.numbers[: 2 * most + 10]) is None:  # the first rows usually settle it
        return None
    return few(np.unique(column.numbers)[: most + 1])


ENOUGH_ROWS = 8  # in fewer, all cells may differ by chance
MANY_VALUES = 20
_WORDS = (
    r"id|no|nr|idx|key|#|№|序号|序號|编号|編號|学号|學號|工号|考号|准考证号|座号|座號|(?:学籍|学生|出席|受験)?番号"
    r"|학번|(?:학생|출석|수험|일련)?번호|номер|matrikel(?:nummer|nr)|matricule|matr[ií]cula|matricola"
    r"|studentnummer|(?:nr|numer)[ _](?:albumu|indeksu)"
)
# A heat index is no identifier.
_THINGS = r"row|serial|case|sample|record|patient|student|roll|matriculation|customer|code|id"
_NAME = re.compile(
    rf"(?i:(?:.*[\W_])?(?:{_WORDS})\.?|(?:(?:{_THINGS})[\W_]?)*(?:number|num|index|row)\.?|unnamed: ?\d+)"
    r"|.*[a-z0-9](?:Id|ID|No)|.*[^\x00-\x7f](?:编号|編號|序号|(?i:id))"
)
_COUNTED = re.compile(r"(\D+)(\d{1,9})(\D*)")


def is_identifier(column: Column, table: Table) -> bool:
    first = column is table.columns[0]
    # R and pandas write their row names first, under a blank in the header.
    by_name = _names_rows(column.name) if column.named else first and _has_header(table)
    if isinstance(column, NumericColumn):
        return (first and _numbers_count_rows(column)) or (by_name and _whole_numbers_mostly_differ(column))
    codes = column.codes[column.codes != MISSING]
    if not _mostly_differ(len(column.values), len(codes)):
        return False
    different = len(np.unique(codes))  # a file may declare values that no row has
    if different == len(codes) and (different >= ENOUGH_ROWS or (first and _texts_count_rows(column))):
        return True
    return (by_name or different > MANY_VALUES) and _mostly_differ(different, len(codes))


def _has_header(table: Table) -> bool:
    return table.decided.header is not False and any(column.named for column in table.columns)


def _names_rows(name: str) -> bool:
    return bool(_NAME.fullmatch(unicodedata.normalize("NFKC", name)))


def _mostly_differ(different: int, known: int) -> bool:
    return different > 1 and 2 * different > known


def _whole_numbers_mostly_differ(column: NumericColumn) -> bool:
    """Fractions are measurements whatever their name, as under NO for nitric oxide."""
    known = column.numbers[~np.isnan(column.numbers)]
    return bool((known % 1 == 0).all()) and _mostly_differ(len(np.unique(known)), len(known))


def _numbers_count_rows(column: NumericColumn) -> bool:
    """1, 2, 3… or 0, 1, 2…"""
    rows = np.flatnonzero(~np.isnan(column.numbers))
    if column.notation.kind != "number" or len(rows) < ENOUGH_ROWS:
        return False
    starts = column.numbers[rows] - rows
    return bool(starts[0] in (0, 1) and (starts == starts[0]).all())


def _texts_count_rows(column: NominalColumn) -> bool:
    """D1, D2, D3…"""
    rows = np.flatnonzero(column.codes != MISSING).tolist()
    parts = {row: _COUNTED.fullmatch(column.values[column.codes[row]]) for row in rows}
    starts = {(part[1], int(part[2]) - row, part[3]) if part else None for row, part in parts.items()}
    return len(parts) > 1 and len(starts) == 1 and None not in starts
