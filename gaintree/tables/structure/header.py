"""Tell header rows from data rows, and give each column a unique name."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain, islice

from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.notes import Note
from gaintree.tables import notes
from gaintree.tables.grid import Record
from gaintree.tables.values.dates import is_date
from gaintree.tables.values.numbers import is_number
from gaintree.tables.values.spelling import DASHES, are_codes, cased_key, is_missing_mark, key, tidy

Cells = list[str]
# Says whether a row names the columns, where their names are known beforehand.
HeaderTest = Callable[[Cells], bool]
ENOUGH_ROWS = 8  # in fewer, the cells of a row of data may all be unique by chance
_UNKNOWN = re.compile(
    r"unknown|unk|missing|none|tb[acd]|n\.[ad]|k\. ?a|unbekannt|fehlt"
    r"|未知|不详|缺失|待定|无"
)
_BRACKETED = re.compile(r"[(\[（【].*[)\]）】]")


@dataclass
class Votes:
    """What the cells of a row are, compared with the cells below them."""

    text_over_numbers: int = 0
    new: int = 0  # text that does not come again, in a column whose other values do
    again: int = 0
    number_over_numbers: int = 0

    @property
    def data(self) -> int:
        return self.again + self.number_over_numbers

    @property
    def header(self) -> bool:
        return 3 * self.text_over_numbers + self.new >= self.data + (self.number_over_numbers > 0)


def is_number_or_date(cell: str) -> bool:
    return is_number(cell) or is_date(cell)


def vote(row: Cells, below: list[Cells]) -> Votes:
    """Compare each cell of a row with its column below, to tell a header from data."""
    votes = Votes()
    labels = _numbered_labels(row)
    for position, cell in enumerate(row):
        if is_missing_mark(cell):
            continue
        column = [cells[position] for cells in below if position < len(cells)]
        different = dict.fromkeys(column)
        known = (text for text in map(tidy, different) if not is_missing_mark(text))
        first = list(islice(known, 10))
        numeric = 2 * sum(map(is_number_or_date, first[:9])) > len(first[:9])
        if numeric and is_number_or_date(cell):
            votes.number_over_numbers += cell not in labels or _is_among(cell, chain(first, known))
        elif numeric and not (len(first) < 10 and _is_among(cell, first)):
            votes.text_over_numbers += 1
        elif _is_among(cell, chain(first, known)):
            votes.again += 1
        else:
            votes.new += len(different) < len(column)
    return votes


def _is_among(cell: str, others: Iterable[str]) -> bool:
    same = cased_key if are_codes([cell]) else key
    return same(cell) in map(same, others)


def _numbered_labels(row: Cells) -> set[str]:
    """The numbers in a row if they run 0, 1, 2 as pandas names columns, or from year to year."""
    numbers = [int(cell) for cell in row if re.fullmatch(r"[0-9]{1,4}", cell)]
    if len(numbers) < 2 or numbers != list(range(numbers[0], numbers[0] + len(numbers))):
        return set()
    return (
        set(map(str, numbers))
        if (numbers[0] == 0 and len(numbers) > 2) or 1900 < numbers[0] < 2100
        else set()
    )


def continues_header(first: Cells, second: Cells, below: list[Cells]) -> bool:
    """Whether the second row holds units, or the names that the first row groups."""
    filled = [cell for cell in second if not is_missing_mark(cell)]
    if not below or any(map(is_number_or_date, filled)):
        return False
    if not filled:
        return not DASHES.isdisjoint(second)  # a row of units, where no column has one
    votes = vote(second, below)
    if votes.data or any(_UNKNOWN.fullmatch(key(cell)) for cell in filled):
        return False
    if _groups(first):
        names = 2 * votes.new > len(filled)
        if names and not votes.text_over_numbers and len(below) < ENOUGH_ROWS:
            message = _(
                "“{text}” may be a second row of names or the first of data. "
                "Say how many rows the header has."
            )
            raise Refusal(message.format(text=Record(0, second).text), "header_rows")
        return names or votes.text_over_numbers > 0
    if all(_BRACKETED.fullmatch(cell) for cell in filled):
        return not any(_BRACKETED.fullmatch(tidy(cell)) for cell in below[0])
    units = all(len(cell) <= 12 and not re.match(r"[#\d]", cell) for cell in filled)
    return units and (votes.text_over_numbers == len(filled) or votes.text_over_numbers > 1)


def is_unlike(row: Cells, below: list[Cells]) -> bool:
    """Whether no cell of a row comes again, although other values do in every column."""
    return (
        len(row) > 2 and len(below) > 3 and vote(row[:3], below).new == 3 and vote(row, below).new == len(row)
    )


def _groups(row: Cells) -> bool:
    """Whether a row leaves columns without a name of their own, as a cell merged over several does."""
    named = [cell for cell in row[1:] if cell]
    return len(named) < len(row) - 1 or len({*named, *row[:1]}) < len(row)


def join_header(rows: list[Cells]) -> tuple[Cells, list[Note]]:
    """One title for each column, from a header whose rows have the same length."""
    if len(rows) == 1:
        return rows[0], []
    texts = [Record(0, row).text for row in rows]
    if not _groups(rows[0]):
        return rows[0], [notes.units_skipped(texts[1], texts[2:])]
    lowest = [next((cell for cell in reversed(cells) if cell), "") for cells in zip(*rows, strict=True)]
    uses = Counter(lowest)
    titles, group = [], ""
    for above, title in zip(rows[0], lowest, strict=True):
        group = above or group
        titles.append(f"{group} {title}".strip() if title and uses[title] > 1 and group != title else title)
    return titles, [notes.header_joined(len(rows), texts)]


def name_columns(titles: Cells, given: list[str] | None) -> tuple[list[tuple[str, bool]], list[Note]]:
    """A different name for each column, and whether it is the file's or the user's rather than made up."""
    if given:
        if len(given) != len(titles):
            message = _("{names} names were given, but the table has {columns} columns.")
            raise Refusal(message.format(names=len(given), columns=len(titles)), "names")
        titles = [tidy(name) or title for name, title in zip(given, titles, strict=True)]
    taken, seen = set(titles), set()
    names, renamed = [], []
    for position, title in enumerate(titles, 1):
        name = stem = title or _("column {number}").format(number=position)
        if not title or title in seen:
            copy = 1
            while name in taken:
                copy += 1
                name = f"{stem} ({copy})"
            renamed += [name] if title else []
        taken.add(name)
        seen.add(title)
        names.append((name, bool(title)))
    return names, [notes.columns_renamed(renamed[: notes.MOST_LISTED + 1])] if renamed else []
