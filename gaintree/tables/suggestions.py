"""What a misspelt name of a column may have meant."""

from collections.abc import Iterable
from difflib import get_close_matches

from gaintree.i18n import _
from gaintree.tables.notes import MOST_LISTED, joined
from gaintree.tables.spelling import excerpt, key, tidy


def closest(name: str, names: Iterable[str]) -> str | None:
    folded = {known.casefold(): known for known in names}
    close = get_close_matches(name[:200].casefold(), folded, 1)
    return folded[close[0]] if close else None


def no_such_column(name: str, names: list[str]) -> str:
    wanted = key(tidy(name))
    if len(alike := [known for known in names if key(known) == wanted]) > 1:
        message = _("“{name}” could mean any of the columns {names}. Write it exactly as one of them.")
        return message.format(name=excerpt(name), names=joined(alike))
    if close := closest(name, names):
        message = _("The table has no column “{name}”. Did you mean “{close}”?")
        return message.format(name=excerpt(name), close=close)
    message = _("The table has no column “{name}”. Its columns are: {names}.")
    return message.format(name=excerpt(name), names=joined(names, most=20))


def near_misses(lacking: list[str], spare: list[str]) -> str:
    """A sentence to follow one on the columns that a file lacks, or "". `spare` are its unknown ones."""
    for name in lacking[:MOST_LISTED]:
        if close := closest(name, spare):
            return " " + _("It has “{close}”. Did you mean “{name}”?").format(close=excerpt(close), name=name)
    return ""
