"""Export a tree as one SELECT for SQLite and PostgreSQL. Its CASE is flat: SQLite refuses deep nesting."""

from collections.abc import Collection, Iterator
from functools import cache

from gaintree.engine.tree import Reason, Tree
from gaintree.errors import Refusal
from gaintree.formats import routing
from gaintree.formats.sql.cells import literal
from gaintree.formats.sql.columns import SqlColumn
from gaintree.i18n import _
from gaintree.wording import labels
from gaintree.wording.terminal import one_line

HEAD = """\
-- A decision tree from gaintree, for SQLite and PostgreSQL. The prediction is NULL for a row that lacks a
-- value on its path, or has one there that the query cannot be sure to read as gaintree does.
"""
ONCE = "LIMIT 1 OFFSET 0"  # keeps a database from copying a subquery's expressions into every test


def sql(tree: Tree) -> str:
    if any(name.lower() == "prediction" for name in tree.model.columns):
        raise Refusal(_("The query adds the column “prediction”, which the table has already. Rename it."))
    columns = {position: SqlColumn(tree.model.features[position]) for position in tree.used_features}
    if len(tree) == 1:
        query = f"SELECT data.*, {literal(tree.answer(0))} AS prediction FROM data;\n"
    else:
        needs = "".join(f"--   {one_line(_need(column))}\n" for column in columns.values())
        query = (
            f"-- The table data needs these columns, under exactly these names:\n{needs}"
            f"SELECT data.*, (\n  SELECT CASE\n{routing.bounded(_cases(tree, columns))}  END\n"
            f"{_cells(columns.values())}) AS prediction\nFROM data;\n"
        )
    if "\0" in query:
        raise Refusal(_("A name in this tree has the character NUL, which SQL cannot hold."))
    return HEAD + query


def _need(column: SqlColumn) -> str:
    notation = column.notation
    if column.categorical:
        return f"{column.name}: a category"
    if notation.kind == "date":
        return f"{column.name}: a date such as 2024-03-01"
    if notation.kind == "datetime":
        return (
            f"{column.name}: a time such as 2024-03-01 14:30:00, with no zone or in UTC "
            "(for a timestamptz, first run SET TIME ZONE 'UTC')"
        )
    need = f"{column.name}: a plain number such as 1234.5"
    if notation.prefix or notation.suffix:
        need += f", without its unit: {notation.prefix}12{notation.suffix} must be given as 12"
    return need


def _cells(columns: Collection[SqlColumn]) -> str:
    """The subquery that reads a row's cells."""
    read = ",\n".join(f"      {column.read()} AS {column.name}" for column in columns)
    tidied = ",\n".join(f"      {column.tidied()} AS {column.name}" for column in columns)
    return (
        "  FROM (\n    SELECT -- each cell as gaintree reads it, whatever the type of its column\n"
        f"{read}\n    FROM (SELECT -- each cell as text, with single spaces between its words\n"
        f"{tidied}\n    {ONCE}) AS tidy\n  {ONCE}) AS cell\n"
    )


def _cases(tree: Tree, columns: dict[int, SqlColumn]) -> Iterator[str]:
    """One for each leaf, and one for each question at which a value may find no branch."""
    taken = cache(lambda node: _branches(tree, node))

    def test(node: int) -> str:
        parent = int(tree.parent[node])
        column, cut = columns[int(tree.feature[parent])], float(tree.threshold[parent])
        if column.feature.numeric:
            return column.between(None, cut) if node == parent + 1 else column.between(cut, None)
        if labels.takes_any_other(tree, node):
            return column.outside([tree.codes(parent + 1)]) or ""
        codes = taken(parent).get(node)
        return column.among(codes) if codes else ""

    for node, tests in routing.paths(tree, test):
        if not tree.is_leaf(node):
            column = columns[int(tree.feature[node])]
            covered = column.feature.numeric or labels.takes_any_other(tree, tree.children(node)[-1])
            if covered or not (rest := column.outside(taken(node).values())):
                continue
            tests.append(rest)
        elif not tests[-1]:  # no value takes this branch
            continue
        conditions = "\n     AND ".join(tests)
        yield f"    WHEN {conditions}\n    THEN {literal(tree.answer(node))}\n"


def _branches(tree: Tree, node: int) -> dict[int, list[int]]:
    """Folded empty leaves answer as their parent does, so their many values need not be listed."""
    return {
        child: codes
        for child, codes in routing.taken(tree, node).items()
        if int(tree.reason[child]) != Reason.OTHER or tree.answer(child) != tree.answer(node)
    }
