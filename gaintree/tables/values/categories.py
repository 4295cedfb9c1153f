"""Encode a column as categories: find its missing values, and merge the spellings of one value."""

from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from gaintree.engine.arrays import Ints
from gaintree.engine.model import MISSING
from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.notes import Note
from gaintree.tables import notes
from gaintree.tables.options import Reading
from gaintree.tables.values.distinct import Distinct, values_named
from gaintree.tables.values.spelling import (
    DASHES,
    MISSING_MARKS,
    NOT_AVAILABLE,
    are_codes,
    cased_key,
    excerpt,
    key,
)


@dataclass
class ColumnNotes:
    """What to tell the user about one column."""

    notes: list[Note] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)  # marks other than ? that were taken as missing
    kept: list[str] = field(default_factory=list)  # marks such as NA that were taken as values


def categories(name: str, cells: Distinct, reading: Reading) -> tuple[Ints, tuple[str, ...], ColumnNotes]:
    """The code of each row, and the values."""
    texts: list[str] = cells.texts.to_pylist()
    missing = cells.missing(reading)
    spellings = dict.fromkeys(compress(texts, (~missing).tolist()))
    for dash in (dashes := _missing_dashes(spellings.keys(), reading)):
        del spellings[dash]
    column_notes = ColumnNotes(
        missing=sorted({*compress(texts, missing.tolist()), *dashes} - MISSING_MARKS),
        kept=[text for text in spellings if len(text) < 5 and text.lower() in NOT_AVAILABLE],
    )
    values = tuple(spellings)
    shared = _shared(name, values, reading, column_notes)
    if shared is not values and len(set(shared)) < len(values):
        values, code = _merged(name, _groups(values, shared), cells, reading, column_notes)
    elif len(values) < len(texts):
        code = {text: position for position, text in enumerate(values)}
    else:
        return cells.index, values, column_notes
    return (
        np.array([code.get(text, MISSING) for text in texts], np.int32).take(cells.index),
        values,
        column_notes,
    )


def _missing_dashes(spellings: Set[str], reading: Reading) -> Set[str]:
    """A dash marks a missing value beside two or more other values, none of them a plus."""
    dashes = {dash for dash in DASHES if dash in spellings} - values_named(reading)
    if not dashes or "+" in spellings or "＋" in spellings:
        return set()
    return dashes if len(set(map(key, spellings - dashes))) > 1 else set()


def _shared(
    name: str, spellings: Sequence[str], reading: Reading, column_notes: ColumnNotes
) -> Sequence[str]:
    """For each spelling, what it shares with the others of its value."""
    if reading.merge == "none":
        return spellings
    if reading.merge == "all" or not are_codes(spellings):
        return list(map(key, spellings))
    cased = list(map(cased_key, spellings))
    codes = {code: key(code) for code in cased}
    cases = Counter(codes.values())
    if twins := [code for code, folded in codes.items() if cases[folded] > 1]:
        column_notes.notes.append(notes.codes_kept_apart(name, twins[: notes.MOST_LISTED + 1]))
    return cased


def _groups(spellings: Sequence[str], shared: Sequence[str]) -> list[list[str]]:
    groups: dict[str, list[str]] = {}
    for text, same in zip(spellings, shared, strict=True):
        groups.setdefault(same, []).append(text)
    return list(groups.values())


def _merged(
    name: str, groups: list[list[str]], cells: Distinct, reading: Reading, column_notes: ColumnNotes
) -> tuple[tuple[str, ...], dict[str, int]]:
    """The commonest spelling of each group, and the code of every spelling."""
    if reading.merge is None and len(groups) == 1 and sum(map(_oddly_cased, groups[0])) > 1:
        message = _(
            "All the values of “{column}” differ only by case: {values}. Say whether to merge spellings."
        )
        raise Refusal(message.format(column=name, values=notes.listed(groups[0])), "merge")
    uses: Counter[str] = Counter()
    for text, count in zip(cells.texts.to_pylist(), cells.counts.tolist(), strict=True):
        uses[text] += count
    values = tuple(group[0] if len(group) == 1 else max(group, key=uses.__getitem__) for group in groups)
    merged = [(value, group) for value, group in zip(values, groups, strict=True) if len(group) > 1]
    value, group = merged[0]
    others = [excerpt(text) for text in group if text != value][: notes.MOST_LISTED + 1]
    column_notes.notes.append(notes.values_merged(name, excerpt(value), others, len(merged) - 1))
    return values, {text: position for position, group in enumerate(groups) for text in group}


def _oddly_cased(text: str) -> bool:
    """As a genotype is: AaBb."""
    return text not in (text.lower(), text.upper(), text.title(), text.capitalize())
