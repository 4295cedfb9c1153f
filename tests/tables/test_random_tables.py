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


def random_column(dice, rows, words, comma):
    """What the cells mean, and how they are written. The first shows the column's notation."""
    kind = dice.choice(["words", "whole", "decimal", "date"])
    if kind == "words":
        meant = dice.choices(words, k=rows)
        written = [dice.choice(["{}", "{}", " {} "]).format(word) for word in meant]
    elif kind == "date":
        days = [
            date(2024, 1, 31),
            *(date(2020, 1, 1) + timedelta(dice.randrange(2000)) for _ in range(rows - 1)),
        ]
        spelling = dice.choice(DATES)
        meant, written = [day.isoformat() for day in days], [day.strftime(spelling) for day in days]
    else:
        meant = [dice.randint(-99_999, 999_999) / (100 if kind == "decimal" else 1) for _ in range(rows)]
        spelling = dice.choice(["{}", "{}", "${}", "{} kg", "{}%"])
        digits = dice.choice([".2f", ",.2f"]) if kind == "decimal" else ".0f"
        marks = str.maketrans(".,", ",." if comma else ".,")
        written = [spelling.format(format(number, digits).translate(marks)) for number in meant]
    for row in range(2, rows):
        if dice.random() < 0.1:
            meant[row], written[row] = (
                None,
                dice.choice(["", "?"] if kind == "words" else ["", "?", "NA", "-"]),
            )
    return meant, written


def random_file(dice):
    encoding, sign, rows = dice.choice(list(WORDS)), dice.choice("\t,;|"), dice.choice([4, 9, 30, 200])
    comma = sign != "," and dice.random() < 0.5
    columns = {
        f"Feature {at}": random_column(dice, rows, WORDS[encoding], comma) for at in range(dice.randint(1, 5))
    }
    columns["class"] = ([*WORDS[encoding][:2], *dice.choices(WORDS[encoding][:2], k=rows - 2)],) * 2
    lines = [list(columns), *map(list, zip(*(written for _, written in columns.values()), strict=True))]
    if dice.random() < 0.3:
        lines.insert(dice.randrange(1, len(lines)), dice.choice([[], [""] * len(columns)]))
    if dice.random() < 0.3:
        lines[:0] = [
            ["Results of lab 3"] + [""] * dice.choice([0, len(columns) - 1]),
            *[[]] * dice.randint(0, 1),
        ]
    if dice.random() < 0.2:
        lines = [[*line, ""] for line in lines]
    text = io.StringIO()
    quoting, end = dice.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), dice.choice(["\n", "\r\n", "\r"])
    csv.writer(text, delimiter=sign, quoting=quoting, lineterminator=end).writerows(lines)
    return text.getvalue().encode(encoding), {name: meant for name, (meant, _) in columns.items()}


def damage(dice, content):
    for _ in range(dice.randint(1, 6)):
        at = dice.randrange(min(len(content), dice.choice([40, 400, 40_000])) + 1)
        content = (
            content[:at] + dice.choice(PIECES).encode() + content[at + dice.choice([0, 0, 1, 9, 9999]) :]
        )
    return content


@pytest.mark.parametrize("seed", range(4))
def test_random_tables_are_read_back(seed):
    dice = random.Random(seed)
    for _ in range(15):
        content, meant = random_file(dice)
        table = read(content)
        assert contents(table) == meant, content
        again = dice.choice([to_csv(table), to_tsv(table).encode()])
        assert contents(read_table(again, Reading(), Limits())) == meant, content


def test_damaged_files_are_read_or_refused():
    dice, tables = random.Random(0), 0
    for _ in range(200):
        with suppress(Refusal):
            table = read_table(damage(dice, random_file(dice)[0]), Reading(), Limits())
            assert {len(cells) for cells in contents(table).values()} == {table.rows}
            tables += 1
    assert 0 < tables < 200
