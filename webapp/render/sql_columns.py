"""How a query reads and tests the cells of one feature. A cell that it cannot be sure of counts as a gap."""

import string
import unicodedata
from collections.abc import Iterable
from functools import cache
from itertools import groupby

from webapp.engine.model import Feature
from webapp.figures import shortest
from webapp.render import routing
from webapp.tables.spelling import Lookup, cased_key, key, narrow, tidy

LARGEST = 1e308  # SQLite sorts text above every number, and PostgreSQL NaN
# The two databases share no function that names a character, so these stand in the query as they are.
SPACES = ("\n", "\r", "\t", "\xa0", "\u3000", "    ", "  ", "  ")


def literal(value: str | float) -> str:
    """The cast also makes SQLite compare a number that it holds as text by its value."""
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    return f"CAST({repr(value).removesuffix('.0')} AS FLOAT)"


class Column:
    """A cell is `data.NAME` as it came, `tidy.NAME` as tidy text, and `cell.NAME` as it is tested."""

    def __init__(self, feature: Feature) -> None:
        self.feature, self.notation = feature, routing.notation(feature)
        self.name = '"' + feature.name.replace('"', '""') + '"'
        self.categorical = not feature.numeric and feature.edges is None
        self.dated = not self.categorical and self.notation.kind != "number"
        self.values = [tidy(value) for value in feature.values or ()] if self.categorical else []
        self.lookup = Lookup(self.values)
        self.cased = self.lookup.cased or len(set(map(key, self.values))) < len(self.values)
        self.numbered = routing.numbered(feature) if self.values else {}
        self.spellings = [
            [value, *(text for text in (cased_key(value), key(value)) if self.lookup.find(text) == code)]
            for code, value in enumerate(self.values)
        ]
        if self.notation.kind == "number":
            for number, code in self.numbered.items():
                self.spellings[code] += [shortest(number), repr(number)]
        self._listed = cache(self._list)
        truths = {"true": "1", "false": "0"}  # as SQLite holds them
        if set(map(str.lower, self.values)) <= truths.keys():
            for spellings, value in zip(self.spellings, self.values, strict=True):
                spellings.append(truths[value.lower()])

    def tidied(self) -> str:
        text = f"CAST(data.{self.name} AS TEXT)"
        for space in SPACES:
            text = f"REPLACE({text}, '{space}', ' ')"
        return f"TRIM({text})"

    def read(self) -> str:
        """From tidy text: a category that is known or is surely none of them, or a date."""
        text = f"tidy.{self.name}"
        if self.dated:
            return text
        compared = text if self.cased else f"LOWER({text})"
        known = self._listed(tuple(range(len(self.values))))
        unknown = "\n        AND ".join(self._surely_unknown(text))
        return f"CASE WHEN {compared} IN ({known})\n        OR {unknown}\n        THEN {compared} END"

    def _surely_unknown(self, text: str) -> list[str]:
        """Tests that leave no way for gaintree to take the text as a gap or as a spelling of a value."""
        marks = routing.gap_marks(self.feature)
        if self.cased and not self.lookup.cased:
            marks += map(key, self.values)
        own = sorted(filter(_has_one_form, set("".join(self.values))))
        letters = " " + string.punctuation + string.ascii_letters + "".join(own)
        plain = f"LTRIM({text}, {literal(letters + ('' if self.numbered else string.digits))}) = ''"
        if self.numbered and self.notation.kind == "number":  # 01 and 1.00 are the category 1
            plain = f"({plain} OR LTRIM({text}, '{string.digits}') = '' AND {text} NOT LIKE '0%')"
        shapes = " AND ".join(f"{text} NOT LIKE {literal(shape)}" for shape in ("%.", "%。", "%  %", "'%"))
        return [plain, shapes, f"LOWER({text}) NOT IN ({_lowered(marks)})"]

    def between(self, low: float | None, high: float | None) -> str:
        """Above one number and at most another."""
        tests = []
        if self.dated:
            cell = text = f"cell.{self.name}"
            shape = "____-__-__"
            if self.notation.kind == "datetime":
                tests.append(f"LENGTH({cell}) IN (10, 16, 19)")
                cell = f"REPLACE({cell}, 'T', ' ')"
                cell = f"({cell} || SUBSTR('0000-00-00 00:00:00', LENGTH({cell}) + 1))"
                shape += " __:__:__"
            tests.append(f"{cell} LIKE '{shape}'")
            tests += [f"{text} <> {literal(mark)}" for mark in self.notation.missing]
        else:
            cell, high = f"data.{self.name}", LARGEST if high is None else high
            tests += [f"{cell} <> {literal(mark)}" for mark in _numbers(self.notation.missing)]
            if routing.points_mark_thousands(self.feature):
                tests.append(f"TRIM(CAST({cell} AS TEXT)) NOT LIKE '%.___'")
        bounds = [
            f"{cell} {sign} {literal(routing.comparable(bound, self.feature))}"
            for sign, bound in ((">", low), ("<=", high))
            if bound is not None
        ]
        return " AND ".join(bounds + tests)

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
        return ", ".join(map(literal, dict.fromkeys(texts))) if self.cased else _lowered(texts)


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


def _numbers(marks: Iterable[str]) -> list[float]:
    return [float(mark) for mark in marks if mark.removeprefix("-").replace(".", "", 1).isdecimal()]
