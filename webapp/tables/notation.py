"""Numbers and dates, written for people."""

from datetime import datetime, timedelta

from webapp.engine.model import Notation
from webapp.figures import shortest

EPOCH = datetime(1970, 1, 1)


def show_number(number: float, notation: Notation | None) -> str:
    """A cut or a cell in its column's notation, never rounded: `0.3815`, `$12`, `85K`, `2024-03-01`."""
    notation = notation or Notation()
    if notation.kind == "date":
        return (EPOCH + timedelta(days=number)).date().isoformat()
    if notation.kind == "datetime":
        return (EPOCH + timedelta(seconds=number)).isoformat(" ")
    return f"{notation.prefix}{shortest(number)}{notation.suffix}"
