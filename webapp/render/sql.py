"""A tree as one SELECT for SQLite and PostgreSQL. Its CASE is flat, since SQLite refuses deep nesting."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby

from webapp.engine.model import Feature
from webapp.engine.tree import Reason, Tree
from webapp.errors import Refusal
from webapp.figures import shortest
from webapp.i18n import _
from webapp.render import routing
from webapp.tables.spelling import Lookup, tidy

LARGEST = 1e308  # SQLite sorts text above every number, and PostgreSQL NaN
HEAD = """\
-- A decision tree from gaintree, for SQLite and PostgreSQL. Give plain numbers, and dates as year-month-day.
-- The prediction is NULL for a row that lacks a value on its path.
"""


def sql(tree: Tree) -> str:
    if any(name.lower() == "prediction" for name in tree.model.columns):
        raise Refusal(_("The query adds the column “prediction”, which the table has already. Rename it."))
    if len(tree) == 1:
        query = f"SELECT data.*, {_answer(tree, 0)} AS prediction FROM data;\n"
    else:
        query = f"SELECT data.*,\n  CASE\n{routing.bounded(_cases(tree))}  END AS prediction\nFROM data;\n"
    if "\0" in query:
        raise Refusal(_("A name in this tree has the character NUL, which SQL cannot hold."))
    return HEAD + query


def _cases(tree: Tree) -> Iterator[str]:
    """One for each leaf, and one for each question at which a value may find no branch."""
    columns = {position: _Column(tree.model.features[position]) for position in tree.asked}
    taken = cache(lambda node: _branches(tree, node))

    @cache
    def test(node: int) -> str:
        parent = int(tree.parent[node])
        column, cut = columns[int(tree.feature[parent])], float(tree.threshold[parent])
        if column.feature.numeric:
            return column.between(None, cut) if node == parent + 1 else column.between(cut, None)
        return column.among(taken(parent)[node])

    for node in range(len(tree)):
        tests = []
        if not tree.is_leaf(node):
            column = columns[int(tree.feature[node])]
            if column.feature.numeric or not (rest := column.outside(taken(node).values())):
                continue
            tests.append(rest)
        elif not tree.asks(parent := int(tree.parent[node])).numeric and not taken(parent).get(node):
            continue
        conditions = "\n     AND ".join([*map(test, routing.steps(tree, node)), *tests])
        yield f"    WHEN {conditions}\n    THEN {_answer(tree, node)}\n"


def _branches(tree: Tree, node: int) -> dict[int, list[int]]:
    """Folded empty leaves answer as their parent does, so their many values need not be listed."""
    return {
        child: codes
        for child, codes in routing.taken(tree, node).items()
        if tree.reason[child] != Reason.OTHER or tree.answer(child) != tree.answer(node)
    }


def _answer(tree: Tree, node: int) -> str:
    return _literal(tree.answer(node))


def _literal(value: str | float) -> str:
    """The cast also makes SQLite compare a number that it holds as text by its value."""
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    return f"CAST({repr(value).removesuffix('.0')} AS FLOAT)"


class _Column:
    """The tests of one feature. None of them holds for a gap."""

    def __init__(self, feature: Feature) -> None:
        self.feature, self.notation = feature, routing.notation(feature)
        self.name = 'data."' + feature.name.replace('"', '""') + '"'
        self.text = f"TRIM(CAST({self.name} AS TEXT))"
        values = [tidy(value) for value in feature.values or ()] if feature.edges is None else []
        self.cased = Lookup(values).cased or len(set(map(str.lower, values))) < len(values)
        self.spellings = [[*pair] for pair in zip(feature.values or (), values, strict=False)]
        if values and self.notation.kind == "number":
            for number, code in routing.numbered(feature).items():
                self.spellings[code] += [shortest(number), repr(number)]
        truths = {"true": "1", "false": "0"}  # as SQLite holds them
        if set(map(str.lower, values)) <= truths.keys():
            for spellings, value in zip(self.spellings, values, strict=True):
                spellings.append(truths[value.lower()])

    def between(self, low: float | None, high: float | None) -> str:
        """Above one number and at most another."""
        cell, tests = self.name, []
        if self.notation.kind == "number":
            high = LARGEST if high is None else high
            tests += [f"{cell} <> {_literal(mark)}" for mark in _numbers(self.notation.missing)]
        else:
            cell, shape = self.text, "____-__-__"
            if self.notation.kind == "datetime":
                tests.append(f"LENGTH({cell}) IN (10, 16, 19)")
                cell = f"REPLACE({cell}, 'T', ' ')"
                cell = f"({cell} || SUBSTR('0000-00-00 00:00:00', LENGTH({cell}) + 1))"
                shape += " __:__:__"
            tests.append(f"{cell} LIKE '{shape}'")
            tests += [f"{self.text} <> {_literal(mark)}" for mark in self.notation.missing]
        bounds = [
            f"{cell} {sign} {_literal(routing.comparable(bound, self.feature))}"
            for sign, bound in ((">", low), ("<=", high))
            if bound is not None
        ]
        return " AND ".join(bounds + tests)

    def among(self, codes: list[int]) -> str:
        if self.feature.edges is None:
            return self._listed("IN", [text for code in codes for text in self.spellings[code]])
        edges = [None, *self.feature.edges, None]
        runs = [
            [code for _at, code in run] for _key, run in groupby(enumerate(codes), lambda at: at[1] - at[0])
        ]
        return "(" + " OR ".join(self.between(edges[run[0]], edges[run[-1] + 1]) for run in runs) + ")"

    def outside(self, branches: Iterable[list[int]]) -> str | None:
        """The test for a value that takes none of these branches, if there can be one."""
        codes = {code for branch in branches for code in branch}
        if self.feature.edges is not None:
            rest = [code for code in range(len(self.feature.edges) + 1) if code not in codes]
            return self.among(rest) if rest else None
        known = {text.lower() for spellings in self.spellings for text in spellings}
        gaps = [mark for mark in routing.gap_marks(self.feature) if mark not in known]
        listed = [text for code in sorted(codes) for text in self.spellings[code]]
        if self.cased:
            return f"{self._listed('NOT IN', listed)} AND LOWER({self.text}) NOT IN ({_lowered(gaps)})"
        return self._listed("NOT IN", listed + gaps)

    def _listed(self, sign: str, texts: list[str]) -> str:
        if self.cased:
            return f"{self.text} {sign} ({', '.join(map(_literal, dict.fromkeys(texts)))})"
        return f"LOWER({self.text}) {sign} ({_lowered(texts)})"


def _lowered(texts: list[str]) -> str:
    """Databases differ in which letters beyond ASCII they lower, so those are left to them."""
    literals = (
        _literal(text.lower()) if text.isascii() or text.lower() == text else f"LOWER({_literal(text)})"
        for text in texts
    )
    return ", ".join(dict.fromkeys(literals))


def _numbers(marks: Iterable[str]) -> list[float]:
    return [float(mark) for mark in marks if mark.removeprefix("-").replace(".", "", 1).isdecimal()]
