"""Random tables, written in random forms, are read back as they were; damaged ones are read or refused."""

import csv
import io
import random
from contextlib import suppress
from datetime import date, timedelta

import pytest

from gaintree.errors import Refusal
from gaintree.tables.options import Limits, Reading
from gaintree.tables.reader import read_table
from gaintree.tables.writer import to_csv, to_tsv
from tests.tables.reading import contents, read

WORDS = {
    "utf-8": ["sun", "light rain", "a, b", '5" disk', "x;y", "<=30", "Zoë", "晴", "$$$", "=1+1", "a|b"],
    "utf-8-sig": ["晴", "雨", "多云", "fog"],
    "utf-16": ["晴", "雨", "多云", "fog"],
    "gbk": ["青年", "中年", "老年", "一般", "非常好"],
}
DATES = ["%Y-%m-%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%Y/%m/%d", "%d %b %Y"]
PIECES = [*"\t,;|\"'\n\r -?.%{}#0\0", "，", "```", "|---|", "sep=;\n", "Total", "1e999", "1/2/24", "@data\n"]


def random_column(rng, rows, words, comma):
    """What the cells mean, and how they are written. The first shows the column's notation."""
    kind = rng.choice(["words", "whole", "decimal", "date"])
    if kind == "words":
        meant = rng.choices(words, k=rows)
        written = [rng.choice(["{}", "{}", " {} "]).format(word) for word in meant]
    elif kind == "date":
        days = [
            date(2024, 1, 31),
            *(date(2020, 1, 1) + timedelta(rng.randrange(2000)) for _ in range(rows - 1)),
        ]
        spelling = rng.choice(DATES)
        meant, written = [day.isoformat() for day in days], [day.strftime(spelling) for day in days]
    else:
        meant = [rng.randint(-99_999, 999_999) / (100 if kind == "decimal" else 1) for _ in range(rows)]
        spelling = rng.choice(["{}", "{}", "${}", "{} kg", "{}%"])
        digits = rng.choice([".2f", ",.2f"]) if kind == "decimal" else ".0f"
        marks = str.maketrans(".,", ",." if comma else ".,")
        written = [spelling.format(format(number, digits).translate(marks)) for number in meant]
    for row in range(2, rows):
        if rng.random() < 0.1:
            meant[row], written[row] = (
                None,
                rng.choice(["", "?"] if kind == "words" else ["", "?", "NA", "-"]),
            )
    return meant, written


def random_file(rng):
    encoding, sign, rows = rng.choice(list(WORDS)), rng.choice("\t,;|"), rng.choice([4, 9, 30, 200])
    comma = sign != "," and rng.random() < 0.5
    columns = {
        f"Feature {at}": random_column(rng, rows, WORDS[encoding], comma) for at in range(rng.randint(1, 5))
    }
    columns["class"] = ([*WORDS[encoding][:2], *rng.choices(WORDS[encoding][:2], k=rows - 2)],) * 2
    lines = [list(columns), *map(list, zip(*(written for _, written in columns.values()), strict=True))]
    if rng.random() < 0.3:
        lines.insert(rng.randrange(1, len(lines)), rng.choice([[], [""] * len(columns)]))
    if rng.random() < 0.3:
        lines[:0] = [
            ["Results of lab 3"] + [""] * rng.choice([0, len(columns) - 1]),
            *[[]] * rng.randint(0, 1),
        ]
    if rng.random() < 0.2:
        lines = [[*line, ""] for line in lines]
    text = io.StringIO()
    quoting, end = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), rng.choice(["\n", "\r\n", "\r"])
    csv.writer(text, delimiter=sign, quoting=quoting, lineterminator=end).writerows(lines)
    return text.getvalue().encode(encoding), {name: meant for name, (meant, _) in columns.items()}


def damage(rng, content):
    for _ in range(rng.randint(1, 6)):
        at = rng.randrange(min(len(content), rng.choice([40, 400, 40_000])) + 1)
        content = content[:at] + rng.choice(PIECES).encode() + content[at + rng.choice([0, 0, 1, 9, 9999]) :]
    return content


@pytest.mark.parametrize("seed", range(4))
def test_random_tables_are_read_back(seed):
    rng = random.Random(seed)
    for _ in range(15):
        content, meant = random_file(rng)
        table = read(content)
        assert contents(table) == meant, content
        again = rng.choice([to_csv(table), to_tsv(table).encode()])
        assert contents(read_table(again, Reading(), Limits())) == meant, content


def test_damaged_files_are_read_or_refused():
    rng, tables = random.Random(0), 0
    for _ in range(200):
        with suppress(Refusal):
            table = read_table(damage(rng, random_file(rng)[0]), Reading(), Limits())
            assert {len(cells) for cells in contents(table).values()} == {table.rows}
            tables += 1
    assert 0 < tables < 200
