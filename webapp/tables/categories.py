"""Cells as categories: gaps found, and the spellings of one value merged."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from webapp.engine.arrays import Ints
from webapp.engine.model import MISSING
from webapp.errors import Refusal
from webapp.i18n import _
from webapp.notes import Note
from webapp.tables import notes
from webapp.tables.distinct import Distinct, values_named
from webapp.tables.options import Reading
from webapp.tables.spelling import DASHES, GAPS, NOT_AVAILABLE, are_codes, cased_key, excerpt, key


@dataclass
class Remarks:
    """What there is to tell about a column."""

    notes: list[Note] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)  # marks other than ? that were taken as gaps
    kept: list[str] = field(default_factory=list)  # marks such as NA that were taken as values


def categories(name: str, cells: Distinct, reading: Reading) -> tuple[Ints, tuple[str, ...], Remarks]:
    """The code of each row, and the values."""
    texts: list[str] = cells.texts.to_pylist()
    uses: Counter[str] = Counter()
    for text, count, gap in zip(texts, cells.counts.tolist(), cells.gaps(reading).tolist(), strict=True):
        if not gap:
            uses[text] += count
    dashes = (DASHES & uses.keys()) - values_named(reading)
    if dashes and len({key(text) for text in uses.keys() - dashes}) > 1 and not uses.keys() & {"+", "＋"}:
        for dash in dashes:
            del uses[dash]

    remarks = Remarks(
        missing=sorted(set(texts) - uses.keys() - GAPS),
        kept=[text for text in uses if len(text) < 5 and text.lower() in NOT_AVAILABLE],
    )
    groups = _spellings(name, list(uses), reading, remarks)
    if reading.merge is None and len(groups) == 1 and sum(map(_oddly_cased, groups[0])) > 1:
        message = _(
            "All the values of “{column}” differ only by case: {values}. Say whether to merge spellings."
        )
        raise Refusal(message.format(column=name, values=notes.listed(groups[0])), "merge")
    values = tuple(group[0] if len(group) == 1 else max(group, key=uses.__getitem__) for group in groups)
    if merged := [(value, group) for value, group in zip(values, groups, strict=True) if len(group) > 1]:
        value, group = merged[0]
        others = [excerpt(text) for text in group if text != value][: notes.MOST_LISTED + 1]
        remarks.notes.append(notes.values_merged(name, excerpt(value), others, len(merged) - 1))
    code = {text: position for position, group in enumerate(groups) for text in group}
    return np.array([code.get(text, MISSING) for text in texts], np.int32)[cells.index], values, remarks


def _oddly_cased(text: str) -> bool:
    """As a genotype is: AaBb."""
    return text not in (text.lower(), text.upper(), text.title(), text.capitalize())


def _spellings(name: str, texts: list[str], reading: Reading, remarks: Remarks) -> list[list[str]]:
    """The spellings of each value."""
    if reading.merge == "none":
        return [[text] for text in texts]
    codes = reading.merge != "all" and are_codes(texts)
    same = cased_key if codes else key
    groups: dict[str, list[str]] = {}
    for text in texts:
        groups.setdefault(same(text), []).append(text)
    if codes:
        cases = Counter(map(key, groups))
        if twins := [text for text in groups if cases[key(text)] > 1]:
            remarks.notes.append(notes.codes_kept_apart(name, twins[: notes.MOST_LISTED + 1]))
    return list(groups.values())
