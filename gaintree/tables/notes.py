"""The notes that tell the user what the reader skipped, merged or took as missing."""

from gaintree.i18n import _, ngettext
from gaintree.notes import note

MOST_LISTED = 5
MOST_QUOTED = 20  # of the lines or cells that were left out


def listed(texts: list[str], most: int = MOST_LISTED) -> str:
    """The first few texts, in quotes."""
    return joined([_("“{text}”").format(text=text) for text in texts[: most + 1]], most)


def joined(texts: list[str], most: int = MOST_LISTED) -> str:
    """The first few texts, saying so if there are more."""
    shown = _(", ").join(texts[:most])
    return _("{list} and more").format(list=shown) if len(texts) > most else shown


def _with_rest(sentence: str, rest: list[str] | None) -> str:
    """A sentence that quotes the first thing left out, and then the others."""
    return (
        sentence + " " + _("Also left out: {texts}.").format(texts=listed(rest, MOST_QUOTED))
        if rest
        else sentence
    )


def _with_rows(sentence: str, rows: list[str] | None) -> str:
    return (
        sentence + " " + _("The header is {texts}.").format(texts=listed(rows, MOST_QUOTED))
        if rows
        else sentence
    )


@note
def encoding_guessed(encoding: str) -> str:
    return _("The text was taken to be {encoding}. If it looks wrong, choose another encoding.").format(
        encoding=encoding
    )


@note
def sheet_chosen(sheet: str, sheets: int) -> str:
    return _("The workbook has {sheets} sheets, and “{sheet}” was read.").format(sheet=sheet, sheets=sheets)


@note
def lines_skipped(count: int, text: str, rest: list[str] | None = None) -> str:
    sentence = ngettext(
        "{count} line above the table was skipped: “{text}”.",
        "{count} lines above the table were skipped, starting with “{text}”.",
        count,
    )
    return _with_rest(sentence.format(count=count, text=text), rest)


@note
def no_header() -> str:
    return _("The first row looks like data, so the columns have no names of their own.")


@note
def header_joined(rows: int, texts: list[str] | None = None) -> str:
    sentence = _("The names of the columns were taken from a header of {rows} rows.")
    return _with_rows(sentence.format(rows=rows), texts)


@note
def units_skipped(text: str, rest: list[str] | None = None) -> str:
    sentence = _("The row below the names was taken as units, and skipped: “{text}”.")
    return _with_rest(sentence.format(text=text), rest)


@note
def row_names() -> str:
    return _("The header is one name short, so the first column was taken as row names, as R writes them.")


@note
def columns_renamed(names: list[str]) -> str:
    return _("Repeated column names were numbered: {names}.").format(names=listed(names))


@note
def totals_skipped(text: str) -> str:
    return _("The last row was taken as totals, and left out: “{text}”.").format(text=text)


@note
def values_merged(column: str, value: str, spellings: list[str], others: int) -> str:
    merged = ngettext(
        "In “{column}”, {spellings} was read as “{value}”.",
        "In “{column}”, {spellings} were read as “{value}”.",
        len(spellings),
    ).format(column=column, value=value, spellings=listed(spellings))
    more = ngettext(
        "{count} more value had several spellings.", "{count} more values had several spellings.", others
    )
    return f"{merged} {more.format(count=others)}" if others else merged


@note
def codes_kept_apart(column: str, codes: list[str]) -> str:
    return _("In “{column}”, {codes} differ only by case, and were kept apart as short codes.").format(
        column=column, codes=listed(codes)
    )


@note
def marks_missing(marks: list[str], columns: list[str]) -> str:
    return ngettext(
        "{marks} was taken as missing in {columns}.",
        "{marks} were taken as missing in {columns}.",
        len(marks),
    ).format(marks=listed(marks), columns=listed(columns))


@note
def marks_kept(marks: list[str], columns: list[str]) -> str:
    return _(
        "{marks} was kept as a value in {columns}. If it stands for a missing value, make it a missing mark."
    ).format(marks=listed(marks), columns=listed(columns))


@note
def read_as(column: str, cell: str, meaning: str) -> str:
    return _("The cells of “{column}” can be read in two ways; “{cell}” was read as {meaning}.").format(
        column=column, cell=cell, meaning=meaning
    )


@note
def typos_missing(column: str, count: int, cells: list[str]) -> str:
    return ngettext(
        "In “{column}”, {count} cell could not be read and was taken as missing: {cells}.",
        "In “{column}”, {count} cells could not be read and were taken as missing: {cells}.",
        count,
    ).format(column=column, count=count, cells=listed(cells))


@note
def numbers_as_text(column: str, cells: list[str]) -> str:
    return _("“{column}” holds mostly numbers or dates, but was read as text because of {cells}.").format(
        column=column, cells=listed(cells)
    )


@note
def columns_by_position(names: list[str]) -> str:
    return _("The rows have no header, so their cells were taken in this order: {names}.").format(
        names=listed(names)
    )


@note
def unit_assumed(column: str, unit: str) -> str:
    return _(
        "Every cell of “{column}” was read as a number with the unit “{unit}”. "
        "If they are labels, make the column nominal."
    ).format(column=column, unit=unit)


@note
def footer_skipped(count: int, text: str, rest: list[str] | None = None) -> str:
    sentence = ngettext(
        "{count} line below the table was skipped: “{text}”.",
        "{count} lines below the table were skipped, starting with “{text}”.",
        count,
    )
    return _with_rest(sentence.format(count=count, text=text), rest)


@note
def summaries_skipped(count: int, text: str, rest: list[str] | None = None) -> str:
    sentence = _("The last {count} rows were taken as totals, and left out, starting with “{text}”.")
    return _with_rest(sentence.format(count=count, text=text), rest)


@note
def remarks_skipped(text: str, rest: list[str] | None = None) -> str:
    sentence = _("A few cells to the right of the table were left out, starting with “{text}”.")
    return _with_rest(sentence.format(text=text), rest)


@note
def header_repeated(line: int, texts: list[str] | None = None) -> str:
    sentence = _("The header comes again, first on line {line}. Such rows were left out.")
    return _with_rows(sentence.format(line=line), texts)


@note
def kinds_declared(texts: list[str]) -> str:
    return _(
        "Below the names, {texts} was taken as the kinds and roles of the columns, as in Orange."
    ).format(texts=listed(texts, MOST_QUOTED))


@note
def class_moved(column: str) -> str:
    return _("The file declares “{column}” as its class, so that column was placed last.").format(
        column=column
    )


@note
def columns_left_out(names: list[str]) -> str:
    return _("Columns that the file declares as neither feature nor class were left out: {names}.").format(
        names=listed(names, MOST_QUOTED)
    )


@note
def names_listed(line: int) -> str:
    return _("The names of the columns were taken from the list on line {line}.").format(line=line)


@note
def names_commented(line: int) -> str:
    return _("The names of the columns were taken from the comment on line {line}.").format(line=line)


@note
def classes_listed(line: int) -> str:
    return _("The list on line {line} has a value for each row, and became the last column.").format(
        line=line
    )


@note
def leading_zeros(column: str, cell: str) -> str:
    return _(
        "“{column}” was read as categories because of leading zeros, as in “{cell}”. "
        "If these are amounts, make the column numeric."
    ).format(column=column, cell=cell)


@note
def rows_hidden(count: int, row: int) -> str:
    return ngettext(
        "Row {row} of the sheet is hidden or filtered out, and was read like the others.",
        "{count} rows of the sheet, starting with row {row}, are hidden or filtered out, "
        "and were read like the others.",
        count,
    ).format(count=count, row=row)


@note
def durations_as_text(row: int, cell: str) -> str:
    return _(
        "Durations, such as “{cell}” in row {row}, were read as text. "
        "To use them as numbers, give their cells a number format."
    ).format(row=row, cell=cell)


@note
def formulas_without_result(count: int, row: int) -> str:
    found = ngettext(
        "A formula in row {row} has no stored result, and was taken as missing.",
        "{count} formulas, starting in row {row}, have no stored result, and were taken as missing.",
        count,
    ).format(count=count, row=row)
    return found + " " + _("Open the workbook in a spreadsheet program and save it again.")


@note
def first_row_unlike(line: int, text: str) -> str:
    return _(
        "Line {line} was read as data, but none of its cells comes again: “{text}”. "
        "If it names the columns, skip the lines above it or give the header two rows."
    ).format(line=line, text=text)
