"""The code that classifies in a Python export. `python.py` puts a tree's data above it.

The export must run on Python 3.9 and import nothing, so this repeats in small how gaintree reads a cell, and
its annotations name only built-in types.
"""
# mypy: allow-any-generics

NODES: dict[int, dict] = {}
COLUMNS: dict[str, dict] = {}
NAMES: list[str] = []
CLASSES: list[str] = []
MISSING_MARKS: list[str] = []

# The export includes all that follows.
INVISIBLE = dict.fromkeys([*range(9), *range(14, 27), 0x7F, 0xAD, 0x200B, 0x200E, 0x200F, 0x2060, 0xFEFF])
# Escape codes, and what Unicode also writes in another way: accents apart, jamo, and half-width forms.
UNSURE = [
    ("\x1b", "\x1b"),
    ("\u0300", "\u036f"),
    ("\u1100", "\u11ff"),
    ("\u2126", "\u212b"),
    ("\u3099", "\u309a"),
    ("\uf900", "\ufaff"),
    ("\uff5f", "\uffee"),
]
FORMS = {
    "number": "a plain number",
    "date": "a date such as 2024-03-01",
    "datetime": "a time such as 2024-03-01 14:30:00, with no zone or in UTC",
}


def predict(row: dict) -> object:
    """A missing value blends the branches by their rows. A value with no branch stops at its question."""
    given: dict[str, object] = {}
    for key, value in row.items():
        if (name := _find(key, NAMES)) is None:
            raise ValueError(f"The table has no column {key!r}. Its columns are: {NAMES}.")
        if name in given and name in COLUMNS:
            raise ValueError(f"The column {name!r} is named twice.")
        given[name] = value
    cells = {name: _read(given.get(name), name) for name in COLUMNS}
    stops, waiting = [], [(NODES[0], 1.0)]
    while waiting:
        node, share = waiting.pop()
        if "ask" not in node or (not node["rows"] and cells[node["ask"]] is None):
            stops.append((node, share))
        elif (cell := cells[node["ask"]]) is None:
            below = [NODES[child] for child in node["to"]]
            waiting += [(child, share * child["rows"] / node["rows"]) for child in below if child["rows"]]
        elif "cut" in node:
            waiting.append((NODES[node["to"][cell > node["cut"]]], share))
        elif found := [child for child, values in node["to"].items() if cell in values]:
            waiting.append((NODES[found[0]], share))
        elif "otherwise" in node:
            waiting.append((NODES[node["otherwise"]], share))
        else:
            stops.append((node, share))
    if not CLASSES:
        return sum(share * node["answer"] for node, share in stops)
    if len(stops) == 1:
        return stops[0][0]["answer"]
    chances = dict.fromkeys(CLASSES, 0.0)
    for node, share in stops:
        for name, count in node["counts"].items():
            chances[name] += count / sum(node["counts"].values()) * share
    best = max(chances.values())
    return next(name for name in CLASSES if chances[name] >= best - 1e-10)


def _read(value: object, name: str) -> object:
    """A number, a date, a category or a bin; None if it is missing, and False for an unknown category."""
    column, text = COLUMNS[name], _tidy(value)
    categories = "values" in column and "edges" not in column
    if not isinstance(value, str):
        if value is None or text.lower() in MISSING_MARKS:  # NaN, NaT and pandas.NA, which cannot be compared
            return None
        if "booleans" in column and value in (0, 1):
            return column["booleans"][bool(value)]
        if text in ("False", "True") and text not in column.get("values", ()):
            if categories and "numbers" not in column:
                raise ValueError(f"{name}: cannot tell which category {text} is. Give its name.")
            text = "1" if text == "True" else "0"
    text = _unescaped(text)
    if not text or text.lower() in column.get("missing", ()):
        return None
    text = column.get("times", {}).get(text, text)
    if categories and (found := _find(text, column["values"], "cased" in column)) is not None:
        return found
    if text.lower() in MISSING_MARKS:
        return None
    if any(low <= c <= high for c in text for low, high in UNSURE):
        raise ValueError(f"{name}: cannot be sure of {text!r}. Normalise it to NFKC, without escape codes.")
    number = _date(text, column["dated"]) if "dated" in column else _number(value, text, column)
    if number is not None and str(number).removesuffix(".0") in column.get("missing", ()):
        return None
    if number is None and (not categories or ("numbers" in column and any(map(str.isdigit, text)))):
        raise ValueError(f"{name}: cannot read {text!r}. Give {FORMS[column.get('dated', 'number')]}.")
    if categories:
        return column.get("numbers", {}).get(number, False)
    return column["values"][sum(edge < number for edge in column["edges"])] if "edges" in column else number


def _tidy(value: object) -> str:
    return " ".join(str(value).translate(INVISIBLE).split())


def _unescaped(text: str) -> str:
    """Without the apostrophes that keep a spreadsheet from running a formula."""
    parts = text.split(";")
    for at, part in enumerate(parts):
        if part[:1] == "'" and part.lstrip("'\"" if at else "'").startswith(("=", "+", "-", "@")):
            parts[at] = part[1:]
    return ";".join(parts)


def _find(text: str, names: list[str], cased: bool = False) -> "str | None":
    """The one name that a text means, whatever its spaces, width, case and closing full stop."""
    if text in names:
        return text
    found = [name for name in names if _key(name, cased) == _key(text, cased)]
    return found[0] if len(found) == 1 else None


def _key(text: str, cased: bool) -> str:
    text = "".join(chr(ord(c) - 0xFEE0) if "！" <= c <= "～" else c for c in _tidy(text))
    if len(text) > 1 and text[-1] in ".。" and text[-2] not in ".。":
        text = text[:-1].rstrip()
    return text if cased else text.casefold()


def _number(value: object, text: str, column: dict) -> "float | None":
    text = text.removeprefix(column.get("prefix", "")).removesuffix(column.get("suffix", "")).strip()
    if isinstance(value, str) and column.get("points_mark_thousands") and text[-4:-3] == ".":
        return None
    try:
        return float(text)
    except ValueError:
        return None


def _date(text: str, kind: str) -> "str | None":
    """In ISO form, which sorts as the dates do. A column of days ignores the time."""
    day, time = text[:10], text[11:]
    if _shape(day) != "0000-00-00" or text[10:11] not in ("", " ", "T"):
        return None
    if kind == "date":
        return day if not time or "0:00" in _shape(time) else None
    time, _, fraction = time.removesuffix("Z").removesuffix("+00:00").removesuffix("+00").partition(".")
    if _shape(time) not in ("", "00:00", "00:00:00") or _shape(fraction).strip("0"):
        return None
    return f"{day} {time}{'00:00:00'[len(time) :]}" + f".{fraction}".rstrip("0.")


def _shape(text: str) -> str:
    return "".join("0" if c in "0123456789" else c for c in text)
