"""Export a tree as one SELECT for SQLite and PostgreSQL. Its CASE is flat: SQLite refuses deep nesting."""

import string
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from itertools import groupby

from gaintree.engine.model import Feature
from gaintree.engine.tree import Reason, Tree
from gaintree.errors import Refusal
from gaintree.formats import routing
from gaintree.formatting import shortest
from gaintree.i18n import _
from gaintree.tables.datasets.feature_encoding import codes_by_number
from gaintree.tables.values.spelling import Lookup, cased_key, key, narrow, tidy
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
        codes = taken(parent).get(node)
        return column.among(codes) if codes else ""

    for node, tests in routing.paths(tree, test):
        if not tree.is_leaf(node):
            column = columns[int(tree.feature[node])]
            if column.feature.numeric or not (rest := column.outside(taken(node).values())):
                continue
            tests.append(rest)
        elif not tree.split_feature(parent := int(tree.parent[node])).numeric and not taken(parent).get(node):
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


BOOLEANS = (("false", "f", "0", "0.0"), ("true", "t", "1", "1.0"))  # as the text of a database's cell


class SqlColumn:
    """A cell is `data.NAME` as it came, `tidy.NAME` as tidy text, and `cell.NAME` as it is tested."""

    def __init__(self, feature: Feature) -> None:
        self.feature, self.notation = feature, routing.notation(feature)
        self.name = '"' + feature.name.replace('"', '""') + '"'
        self.categorical = routing.categorical(feature)
        self.dated = not self.categorical and self.notation.kind != "number"
        self.values = [tidy(value) for value in feature.values or ()] if self.categorical else []
        self.lookup = Lookup(self.values)
        self.cased = self.lookup.cased or len(set(map(key, self.values))) < len(self.values)
        self.numbered = codes_by_number(feature) if self.values else {}
        self.spellings = [
            [value, *(text for text in (cased_key(value), key(value)) if self.lookup.find(text) == code)]
            for code, value in enumerate(self.values)
        ]
        for number, code in self.numbered.items():
            self.spellings[code] += [self._plain(number)] + [repr(number)] * (self.notation.kind == "number")
        for code, texts in zip(routing.booleans(feature), BOOLEANS, strict=False):
            self.spellings[code] += texts
        for text, code in routing.clock_times(feature).items():
            self.spellings[code].append(text)
        self._listed = cache(self._list)

    def tidied(self) -> str:
        return _tidy_text(f"data.{self.name}", self.feature)

    def read(self) -> str:
        """A number, a date, or a category that is known or is surely none of them."""
        text = f"tidy.{self.name}"
        if self.dated:
            return _read_date(text, self.feature)
        if not self.categorical:
            return _read_number(f"data.{self.name}", text, self.feature)
        compared = text if self.cased else f"LOWER({text})"
        known = self._listed(tuple(range(len(self.values))))
        unknown = AND.join(self._surely_unknown(text))
        cases = f"WHEN {compared} IN ({known})\n        OR {unknown}\n        THEN {compared}"
        if self.numbered and not routing.points_mark_thousands(self.feature):
            if self.notation.kind == "number":
                plain = _without_closing_zeros(text)
            else:
                plain = _read_date(text, self.feature)
            cases += (
                f"\n        WHEN {plain} IN ({listed(map(self._plain, self.numbered))})\n        THEN {plain}"
            )
        return f"CASE {cases} END"

    def _plain(self, number: float) -> str:
        found = routing.comparable(number, self.feature)
        return found if isinstance(found, str) else shortest(found)

    def _surely_unknown(self, text: str) -> list[str]:
        """Tests that leave no way for the text to be a missing value, a boolean or a spelling of a value."""
        marks = [
            *routing.missing_marks(self.feature),
            "false",
            "true",
            *([] if self.numbered else ["0", "1"]),
        ]
        if self.cased and not self.lookup.cased:
            marks += map(key, self.values)
        own = sorted(filter(_has_one_form, set("".join(self.values))))
        letters = " " + string.punctuation + string.ascii_letters + "".join(own)
        plain = f"LTRIM({text}, {literal(letters + ('' if self.numbered else string.digits))}) = ''"
        if self.numbered and self.notation.kind == "number":  # 01 and 1.00 are the category 1
            plain = f"({plain} OR LTRIM({text}, '{string.digits}') = '' AND {text} NOT LIKE '0%')"
        shapes = (f"{text} NOT LIKE {literal(shape)}" for shape in ("%.", "%。", "%  %", "'%", "%;'%"))
        return [plain, " AND ".join(shapes), f"LOWER({text}) NOT IN ({_lowered(marks)})"]

    def between(self, low: float | None, high: float | None) -> str:
        """Above one number and at most another."""
        bounds = [
            f"cell.{self.name} {sign} {literal(routing.comparable(bound, self.feature))}"
            for sign, bound in ((">", low), ("<=", high))
            if bound is not None
        ]
        return " AND ".join(bounds) or f"cell.{self.name} IS NOT NULL"

    def among(self, codes: list[int]) -> str:
        if self.feature.edges is None:
            return f"cell.{self.name} IN ({self._listed(tuple(codes))})"
        edges = [None, *self.feature.edges, None]
        runs = [
            [code for _at, code in run] for _key, run in groupby(enumerate(codes), lambda at: at[1] - at[0])
        ]
        return "(" + " OR ".join(self.between(edges[run[0]], edges[run[-1] + 1]) for run in runs) + ")"

    def outside(self, branches: Iterable[list[int]]) -> str | None:
        """The test for a value that takes none of these branches, if there can be one."""
        codes = {code for branch in branches for code in branch}
        if self.feature.edges is None:
            return f"cell.{self.name} NOT IN ({self._listed(tuple(sorted(codes)))})"
        rest = [code for code in range(len(self.feature.edges) + 1) if code not in codes]
        return self.among(rest) if rest else None

    def _list(self, codes: tuple[int, ...]) -> str:
        texts = [text for code in codes for text in self.spellings[code]]
        return listed(texts) if self.cased else _lowered(texts)


def _has_one_form(letter: str) -> bool:
    """Whether a character beyond ASCII has no other case or width, and joins no other."""
    caseless = letter.lower() == letter.upper() and narrow(letter) == letter
    return not letter.isascii() and caseless and not unicodedata.category(letter).startswith("M")


def _lowered(texts: list[str]) -> str:
    """Databases differ in which letters beyond ASCII they lower, so those are left to them."""
    literals = (
        literal(text.lower()) if text.isascii() or text.lower() == text else f"LOWER({literal(text)})"
        for text in texts
    )
    return ", ".join(dict.fromkeys(literals))


# The two databases share no function that names a character, so these stand in the query as they are.
SPACES = ("\n", "\r", "\t", "\xa0", "\u3000", "    ", "  ", "  ")
UTC = ("+00:00", "+0000", "+00", "Z")
AND = "\n        AND "


def literal(value: str | float) -> str:
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    return f"CAST({repr(value).removesuffix('.0')} AS FLOAT)"


def _tidy_text(cell: str, feature: Feature) -> str:
    """With single spaces, and a time without the zone UTC."""
    kind = routing.notation(feature).kind
    text = f"CAST({cell} AS TEXT)"
    for space in SPACES if kind != "number" or routing.categorical(feature) else ():
        text = f"REPLACE({text}, '{space}', ' ')"
    for zone in UTC if kind == "datetime" else ():
        text = f"REPLACE({text}, '{zone}', '')"
    return f"TRIM({text})"


def _read_number(cell: str, text: str, feature: Feature) -> str:
    """The number that a cell shows: a `real` of 0.6 is 0.6, though a plain cast makes it 0.60000002.

    PostgreSQL's type NAME is text, so there the number is read from its digits. SQLite would keep only 15
    of them, but it takes a type that it does not know, such as NAME, as NUMERIC, and so changes nothing.
    """
    notation, tests = routing.notation(feature), _is_number(text)
    if routing.points_mark_thousands(feature):
        tests += f" AND {text} NOT LIKE '%.___'"
    cases = [
        f"WHEN {tests}\n        THEN CAST(CAST({cell} AS NAME) AS FLOAT)",
        f"WHEN {text} = 'true' THEN 1 WHEN {text} = 'false' THEN 0",
    ]
    if (notation.prefix, notation.suffix) == ("$", ""):  # PostgreSQL writes `money` as -$1,234.50
        amount = f"REPLACE(REPLACE({text}, '$', ''), ',', '')"
        cases.append(f"WHEN {text} LIKE '%$%.__' AND {_is_number(amount)} THEN CAST({amount} AS FLOAT)")
    found = "CASE " + "\n        ".join(cases) + " END"
    for mark in notation.missing:
        if mark.removeprefix("-").replace(".", "", 1).isdecimal():
            found = f"NULLIF({found}, {literal(float(mark))})"
    return found


def _is_number(text: str) -> str:
    """The last test is for SQLite, which would cast 5-10 to 5."""
    return (
        f"{_made_of(text, string.digits + '+-.eE')} AND NOT {_made_of(text, '+-.eE')}"
        f"{AND}CAST({text} AS NAME) = {text}"
    )


def _without_closing_zeros(text: str) -> str:
    """A `numeric(5, 2)` writes 1.5 as 1.50."""
    return f"CASE WHEN {text} LIKE '%.%0' THEN RTRIM(RTRIM({text}, '0'), '.') END"


def _read_date(text: str, feature: Feature) -> str:
    """In ISO form. A feature of days ignores the time. One of times takes no zone but UTC."""
    notation, day, time = routing.notation(feature), f"SUBSTR({text}, 1, 10)", f"SUBSTR({text}, 12)"
    tests = [_made_of(day, string.digits + "-")]
    if notation.kind == "date":
        found, times = day, ["", "_%:__%"]
    else:
        whole_seconds = f"SUBSTR({time} || SUBSTR('00:00:00', LENGTH({time}) + 1), 1, 8)"
        found = f"{day} || ' ' || {whole_seconds}\n          || RTRIM(SUBSTR({text}, 20), '0.')"
        times = ["", "___:__", "___:__:__%"]
        tests.append(_made_of(time, string.digits + ":."))
    tests.append("(" + " OR ".join(f"{text} LIKE '____-__-__{shape}'" for shape in times) + ")")
    if notation.missing:
        tests += [f"{part} NOT IN ({listed(notation.missing)})" for part in (text, day)]
    return f"CASE WHEN {AND.join(tests)}\n        THEN {found} END"


def listed(texts: Iterable[str]) -> str:
    return ", ".join(map(literal, dict.fromkeys(texts)))


def _made_of(text: str, characters: str) -> str:
    return f"LTRIM({text}, '{characters}') = ''"
