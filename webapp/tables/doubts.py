"""Settle cells that can be read both ways, such as 1,234 and 01/02/2024, or else ask."""

from collections.abc import Set
from dataclasses import dataclass

import numpy as np

from webapp.engine.notation import show_number
from webapp.errors import Refusal
from webapp.i18n import _
from webapp.tables import notes
from webapp.tables.categories import Remarks
from webapp.tables.distinct import Distinct
from webapp.tables.grid import Grid
from webapp.tables.numerals import Figures
from webapp.tables.options import Reading


@dataclass(frozen=True)
class Doubts:
    grid: Grid
    reading: Reading
    proofs: Set[str | bool | None]  # what the other columns show: decimal marks, and whether days come first

    def settle(self, name: str, first: Figures, cells: Distinct, remarks: Remarks) -> Figures:
        """Choose between `first`, with a decimal point or the day first, and its other reading."""
        second = first.other
        if second is None:
            return first
        differs = np.abs(first.numbers - second.numbers) > 0
        at = int(np.argmax(differs))
        cell = cells.narrow[at].as_py()
        if first.notation.kind == "number":
            if "." in cell and self.grid.points:
                return first
            field, choice = "decimal", self._decimal(cell)
        else:
            field, choice = "dates", self._order()
        meanings = [show_number(figures.numbers[at], figures.notation) for figures in (first, second)]
        if choice is None:
            message = _("“{cell}” in “{column}”, on line {line}, can mean {one} or {other}.").format(
                cell=cell,
                column=name,
                line=self.grid.record(cells.first_row(differs)).line,
                one=meanings[0],
                other=meanings[1],
            )
            way_out = (
                _("Say whether the decimal mark is a point or a comma.")
                if field == "decimal"
                else _("Say whether dates are day-first or month-first.")
            )
            raise Refusal(f"{message} {way_out}", field)
        self.grid.decided[field] = choice
        usual = choice in ("point", "day-first")
        if not (choice == "point" and "." in cell):
            remarks.notes.append(notes.read_as(name, cell, meanings[not usual]))
        return first if usual else second

    def _decimal(self, cell: str) -> str | None:
        if self.reading.decimal:
            return self.reading.decimal
        shown = self.proofs & {".", ","}
        if shown:
            return None if len(shown) > 1 else "point" if "." in shown else "comma"
        # Programs that write decimal commas put semicolons between cells, never commas.
        separator = self.grid.decided.get("separator")
        return "point" if separator == "comma" or ("." in cell and separator != "semicolon") else None

    def _order(self) -> str | None:
        shown = self.proofs & {True, False}
        if self.reading.dates or len(shown) != 1:
            return self.reading.dates
        return "day-first" if True in shown else "month-first"
