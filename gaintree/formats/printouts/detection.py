"""Tell which program printed a text. Every table that is opened passes here, so this imports no reader."""

import re

from gaintree.formats.nested.parser import QUOTED, unquoted

NUMBER = r"[-+]?(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]{1,3})?"
SIGN = re.compile(r" (?:(!=|<=|>=|[=<>])(?= )|(in)(?= [{(]))")
_WEIGHT = r"<?[0-9][0-9,]*+(?:\.[0-9]++)?(?:E-?[0-9]{1,2})?"
ROWS = re.compile(rf" \(({_WEIGHT})(?:/({_WEIGHT}))?\)$")
WEKA_HEADING = r"J48 (?:un)?pruned tree|Id3"
RPART_HEADING = r"node\), split, n, (loss|deviance), yval"
_COMMAND = re.compile(r"\s*+(?:>>>|In ?\[\d*\]:|[$>](?: |$))")
_OUTPUT = re.compile(r"^ *+(?:Out ?\[\d*\]:|##|#>) ?", re.MULTILINE)  # Jupyter's, knitr's and reprex's
_STRING = re.compile(rf"""(?=['"](?:\|-|digraph Tree))(?:{QUOTED})""")
# A line that only one program prints, by the module that reads it.
_MARKS = {
    "sklearn_graphviz": r"digraph Tree \{\s*+node \[shape=box.*+",
    "sklearn_text": r"\|-++ (?:(?:class: |value: \[|weights: \[)[^|\n]*+|[^|\n]+ <= (?:-?[0-9.]++|inf) *+)",
    "rpart": rf"{RPART_HEADING}.*+|1\) root {NUMBER} ++[0-9].*+",
    "weka": r"=== (?:Run information|Classifier model \(full training set\)) === *+"
    r"|J48 (?:un)?pruned tree\s++-++ *+|Id3 *+\n *+\n *+\n.*[=:] .*+|Number of Leaves ++:\s*+[0-9]++ *+",
}


def lines_of(text: str) -> list[str]:
    """Without prompts and blank lines. A string that Python showed with its quotes is read as printed."""
    return [line for line in _unprompted(text).split("\n") if line.strip() and not _COMMAND.match(line)]


def _unprompted(text: str) -> str:
    text = _OUTPUT.sub("", text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " "))
    text = text.removeprefix("\ufeff")
    return "\n".join(
        unquoted(line.strip()) if _STRING.fullmatch(line.strip()) else line for line in text.split("\n")
    )


def reader_of(text: str) -> str | None:
    """The module of this package whose `read` takes the lines of this text."""
    shown = _unprompted(text)
    for reader, mark in _MARKS.items():
        found = re.search(rf"^[ \t]*+(?:{mark})$", shown, re.MULTILINE)
        if found and not _is_in_a_cell(shown[: found.start()]):
            return reader
    return "outline" if _starts_as_outline([line.strip() for line in lines_of(text)[:2]]) else None


def _is_in_a_cell(before: str) -> bool:
    """Whether a cell of a table has been opened with a quote, and not yet closed."""
    return before.count('"') % 2 == 1 and bool(re.search(r'[,;\t\n]"', before))


def _starts_as_outline(lines: list[str]) -> bool:
    if len(lines) == 1 and (rows := ROWS.search(lines[0])):
        return not re.search("[,;\t]", lines[0][: rows.start()])
    if len(lines) < 2 or "\t" in lines[0] or not (sign := SIGN.search(lines[0])) or not SIGN.search(lines[1]):
        return False
    is_leaf = ": " in lines[0][sign.end() :]
    return lines[1].startswith("| ") or (is_leaf and lines[1].startswith(lines[0][: sign.start() + 1]))
