"""Describe in one line how a table was read."""

from collections.abc import Iterable

from gaintree.i18n import N_, _, ngettext
from gaintree.notes import Note
from gaintree.tables.notes import listed
from gaintree.tables.options import Reading
from gaintree.tables.readers.encoding import encoding_name

_CHOICES = {
    "tab": N_("separated by tabs"),
    "semicolon": N_("separated by semicolons"),
    "bar": N_("separated by bars"),
    "comma": N_("separated by commas"),
    "wide-comma": N_("separated by full-width commas"),
    "wide-spaces": N_("separated by two or more spaces"),
    "spaces": N_("separated by spaces"),
    "day-first": N_("dates with the day first"),
    "month-first": N_("dates with the month first"),
    "year-first": N_("dates with the year first"),
}


def summary(decided: Reading, notes: Iterable[Note]) -> str:
    """From a table's `decided` and `notes`: `UTF-8 · separated by tabs · with a header`."""
    notes = list(notes)
    merged = sum(note.code == "values-merged" for note in notes)
    marks = [mark for note in notes if note.code == "marks-missing" for mark in note.args["marks"]]
    skip, header_rows = decided.skip or 0, decided.header_rows or 1
    header = ngettext("with a header", "with a header of {count} rows", header_rows).format(count=header_rows)
    parts = [
        decided.sheet and _("sheet “{sheet}”").format(sheet=decided.sheet),
        decided.encoding and encoding_name(decided.encoding),
        decided.separator and _(_CHOICES[decided.separator]),
        skip and ngettext("{count} line skipped", "{count} lines skipped", skip).format(count=skip),
        header if decided.header else _("no header"),
        decided.footer
        and ngettext("{count} line below left out", "{count} lines below left out", decided.footer).format(
            count=decided.footer
        ),
        decided.totals and _("row of totals left out"),
        decided.decimal == "comma" and _("decimal commas"),
        decided.dates and _(_CHOICES[decided.dates]),
        merged
        and ngettext(
            "spellings merged in {count} column", "spellings merged in {count} columns", merged
        ).format(count=merged),
        marks and _("missing marks: {marks}").format(marks=listed(marks)),
    ]
    return " · ".join(str(part) for part in parts if part)
