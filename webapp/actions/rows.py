"""A table's contents, for display: its columns' summaries, a page of its rows, or the rows at a node.

The caller has checked who may see them.
"""

from dataclasses import dataclass

import numpy as np

from gaintree.engine.arrays import Floats, Ints
from gaintree.engine.dataset import is_missing
from gaintree.engine.notation import show_number
from gaintree.engine.splits.samples import branches_taken, sample_at
from gaintree.tables.cells import cells
from gaintree.tables.table import Column, NumericColumn, Table
from webapp.actions import tables, trees
from webapp.actions.site import Site
from webapp.storage.tables import TableRecord
from webapp.storage.trees import TreeRecord

MOST_ROWS = 50
MOST_CELLS = 5000
MOST_GROUPS = 30
MOST_VALUES = 6


@dataclass(frozen=True)
class RowGroup:
    node: int | None  # the child that its rows go to; None for those with a missing value, and at a leaf
    start: int
    size: int
    weight: float


@dataclass(frozen=True, eq=False)
class RowPage:
    names: list[str]
    numeric: list[bool]
    numbers: list[int]  # of the rows in the table, from 1
    cells: list[tuple[str, ...]]
    start: int
    size: int  # of a full page
    total: int


@dataclass(frozen=True, eq=False)
class NodeRows:
    page: RowPage
    weights: list[float] | None  # None when every row counts once
    group_of: list[RowGroup]  # for each row of the page
    groups: list[RowGroup]  # the first few


def table_rows(table: Table, start: int, rows: Ints | None = None) -> RowPage:
    """One page of these rows, or of all."""
    size = min(max(MOST_CELLS // len(table.columns), 5), MOST_ROWS)
    total = table.rows if rows is None else len(rows)
    start = max(min(start, total - 1), 0)
    shown = np.arange(start, min(start + size, total)) if rows is None else rows[start : start + size]
    return RowPage(
        names=[column.name for column in table.columns],
        numeric=[isinstance(column, NumericColumn) for column in table.columns],
        numbers=(shown + 1).tolist(),
        cells=list(zip(*(cells(column, shown) for column in table.columns), strict=True)),
        start=start,
        size=size,
        total=total,
    )


def node_rows(site: Site, record: TreeRecord, node: int, start: int) -> NodeRows:
    def by_branch() -> tuple[Ints, Floats, Ints]:
        tree, dataset = trees.load(site, record), trees.dataset(site, record)
        sample = sample_at(dataset, tree, node)
        taken = branches_taken(dataset, tree, sample, node)
        rows = dataset.origin[sample.rows]
        first = np.flatnonzero(np.diff(rows, prepend=-1))  # a row of a table of counts occurs many times
        weights, taken = np.add.reduceat(sample.weights, first), taken[first]
        order = np.argsort(np.where(taken == node, len(tree), taken), kind="stable")
        return rows[first][order], weights[order], taken[order]

    def page() -> NodeRows:
        grouped = site.cache.get((record.id, node), by_branch)
        return _node_rows(tables.load(site, record.table), node, start, *grouped)

    return site.cache.get((record.id, node, start), page)


def _node_rows(table: Table, node: int, start: int, rows: Ints, weights: Floats, taken: Ints) -> NodeRows:
    page = table_rows(table, start, rows)
    shown = np.arange(page.start, page.start + len(page.cells))
    bounds = np.append(np.flatnonzero(np.diff(taken, prepend=-1)), len(taken)).tolist()

    def group(number: int) -> RowGroup:
        child, start, end = int(taken[bounds[number]]), bounds[number], bounds[number + 1]
        return RowGroup(None if child == node else child, start, end - start, float(weights[start:end].sum()))

    return NodeRows(
        page=page,
        weights=None if (weights == 1).all() else weights[shown].tolist(),
        group_of=[group(number) for number in (np.searchsorted(bounds, shown, "right") - 1).tolist()],
        groups=[group(number) for number in range(min(len(bounds) - 1, MOST_GROUPS))],
    )


@dataclass(frozen=True)
class ColumnSummary:
    name: str
    kind: str
    missing: int
    values: list[tuple[str, int]]  # the commonest, with their counts; none for many different numbers
    more: int  # how many other values there are
    span: tuple[str, str] | None  # the least and the greatest number


def describe(site: Site, record: TableRecord) -> list[ColumnSummary]:
    return site.cache.get(
        (record.id, "columns"), lambda: [*map(_summarize, tables.load(site, record).columns)]
    )


def _summarize(column: Column) -> ColumnSummary:
    cells = column.numbers if isinstance(column, NumericColumn) else column.codes
    missing = int(np.count_nonzero(mask := is_missing(cells)))
    known = cells[~mask] if missing else cells
    if not isinstance(column, NumericColumn):
        counts = np.bincount(known, minlength=len(column.values))
        shown = np.sort(
            np.argsort(-counts, kind="stable")[: MOST_VALUES if len(counts) <= 2 * MOST_VALUES else 2]
        )
        values = [(column.values[code], int(counts[code])) for code in shown]
        return ColumnSummary(column.name, "nominal", missing, values, len(counts) - len(shown), None)
    if len(np.unique(known[:1000])) <= MOST_VALUES:
        numbers, counts = np.unique(known, return_counts=True)
        if len(numbers) <= MOST_VALUES:
            values = [(show_number(n, column.notation), int(c)) for n, c in zip(numbers, counts, strict=True)]
            return ColumnSummary(column.name, "numeric", missing, values, 0, None)
    span = show_number(known.min(), column.notation), show_number(known.max(), column.notation)
    return ColumnSummary(column.name, "numeric", missing, [], 0, span)
