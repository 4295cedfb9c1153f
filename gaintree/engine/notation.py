"""Numbers and dates, written for people."""

from datetime import datetime, timedelta

from gaintree.engine.arrays import Floats
from gaintree.engine.model import Notation
from gaintree.formatting import amount, shortest

EPOCH = datetime(1970, 1, 1)


def holds_dates(notation: Notation | None) -> bool:
    return notation is not None and notation.kind != "number"


def show_number(number: float, notation: Notation | None) -> str:
    """A cut or a cell in its column's notation, never rounded: `0.3815`, `$12`, `85K`, `2024-03-01`."""
    notation = notation or Notation()
    if notation.kind == "date":
        return (EPOCH + timedelta(days=number)).date().isoformat()
    if notation.kind == "datetime":
        return (EPOCH + timedelta(seconds=number)).isoformat(" ")
    return f"{notation.prefix}{shortest(number)}{notation.suffix}"


def show_amount(number: float, notation: Notation | None) -> str:
    """A mean or a prediction, rounded."""
    return show_number(round(number) if holds_dates(notation) else float(amount(number)), notation)


def show_numbers(numbers: Floats, notation: Notation) -> list[str]:
    """`show_number` for each, quickly."""
    if notation.kind != "number":
        return [show_number(number, notation) for number in numbers.tolist()]
    # Python writes the shortest decimal too, but turns to exponents sooner.
    return [
        show_number(number, notation)
        if "e" in (text := repr(number))
        else f"{notation.prefix}{text.removesuffix('.0')}{notation.suffix}"
        for number in (numbers + 0.0).tolist()
    ]
