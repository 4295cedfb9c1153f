"""The SQL that reads and tests one feature. A cell that it cannot read for certain counts as missing."""

import string
import unicodedata
from collections.abc import Iterable
from functools import cache
from itertools import groupby

from gaintree.engine.model import Feature
from gaintree.formats import routing
from gaintree.formats.sql import cells
from gaintree.formats.sql.cells import AND, listed, literal
from gaintree.formatting import shortest
from gaintree.tables.datasets.feature_encoding import codes_by_number
from gaintree.tables.values.spelling import Lookup, cased_key, key, narrow, tidy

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
        return cells.tidy_text(f"data.{self.name}", self.feature)

    def read(self) -> str:
        """A number, a date, or a category that is known or is surely none of them."""
        text = f"tidy.{self.name}"
        if self.dated:
            return cells.date(text, self.feature)
        if not self.categorical:
            return cells.number(f"data.{self.name}", text, self.feature)
        compared = text if self.cased else f"LOWER({text})"
        known = self._listed(tuple(range(len(self.values))))
        unknown = AND.join(self._surely_unknown(text))
        cases = f"WHEN {compared} IN ({known})\n        OR {unknown}\n        THEN {compared}"
        if self.numbered and not routing.points_mark_thousands(self.feature):
            if self.notation.kind == "number":
                plain = cells.without_closing_zeros(text)
            else:
                plain = cells.date(text, self.feature)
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
