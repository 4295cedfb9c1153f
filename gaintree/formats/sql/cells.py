"""SQL expressions that read a cell of any column type, the same in SQLite and PostgreSQL.

Every type can be cast to text, so each reading starts from there. It is NULL where it is uncertain.
"""

from collections.abc import Iterable
from string import digits

from gaintree.engine.model import Feature
from gaintree.formats import routing

# The two databases share no function that names a character, so these stand in the query as they are.
SPACES = ("\n", "\r", "\t", "\xa0", "\u3000", "    ", "  ", "  ")
UTC = ("+00:00", "+0000", "+00", "Z")
AND = "\n        AND "


def literal(value: str | float) -> str:
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    return f"CAST({repr(value).removesuffix('.0')} AS FLOAT)"


def tidy_text(cell: str, feature: Feature) -> str:
    """With single spaces, and a time without the zone UTC."""
    kind = routing.notation(feature).kind
    text = f"CAST({cell} AS TEXT)"
    for space in SPACES if kind != "number" or routing.categorical(feature) else ():
        text = f"REPLACE({text}, '{space}', ' ')"
    for zone in UTC if kind == "datetime" else ():
        text = f"REPLACE({text}, '{zone}', '')"
    return f"TRIM({text})"


def number(cell: str, text: str, feature: Feature) -> str:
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
        f"{_made_of(text, digits + '+-.eE')} AND NOT {_made_of(text, '+-.eE')}"
        f"{AND}CAST({text} AS NAME) = {text}"
    )


def without_closing_zeros(text: str) -> str:
    """A `numeric(5, 2)` writes 1.5 as 1.50."""
    return f"CASE WHEN {text} LIKE '%.%0' THEN RTRIM(RTRIM({text}, '0'), '.') END"


def date(text: str, feature: Feature) -> str:
    """In ISO form. A feature of days ignores the time. One of times takes no zone but UTC."""
    notation, day, time = routing.notation(feature), f"SUBSTR({text}, 1, 10)", f"SUBSTR({text}, 12)"
    tests = [_made_of(day, digits + "-")]
    if notation.kind == "date":
        found, times = day, ["", "_%:__%"]
    else:
        whole_seconds = f"SUBSTR({time} || SUBSTR('00:00:00', LENGTH({time}) + 1), 1, 8)"
        found = f"{day} || ' ' || {whole_seconds}\n          || RTRIM(SUBSTR({text}, 20), '0.')"
        times = ["", "___:__", "___:__:__%"]
        tests.append(_made_of(time, digits + ":."))
    tests.append("(" + " OR ".join(f"{text} LIKE '____-__-__{shape}'" for shape in times) + ")")
    if notation.missing:
        tests += [f"{part} NOT IN ({listed(notation.missing)})" for part in (text, day)]
    return f"CASE WHEN {AND.join(tests)}\n        THEN {found} END"


def listed(texts: Iterable[str]) -> str:
    return ", ".join(map(literal, dict.fromkeys(texts)))


def _made_of(text: str, characters: str) -> str:
    return f"LTRIM({text}, '{characters}') = ''"
